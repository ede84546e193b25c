import { ROW } from "../page/describe/container";
import { phrases } from "../page/describe/text";

/** Row numbers, ticks and initials do not say which row it is. */
const SHORTEST_ROW_NAME = 3;

/** Numbers elements. A number is given once, so it never comes to mean another element. */
export class Ids {
  /** The server counts for all documents. */
  next = 0;
  readonly #ids = new WeakMap<Element, number>();
  readonly #known = new Map<number, { element: WeakRef<Element>; row: string | undefined }>();

  of(element: Element): number {
    const earlier = this.#ids.get(element);
    if (earlier !== undefined && this.element(earlier)) return earlier;
    this.#ids.set(element, this.next);
    this.#known.set(this.next, { element: new WeakRef(element), row: rowNameOf(element) });
    return this.next++;
  }

  /** Lists reuse their nodes, so one that has come to be in another row counts as gone. */
  element(id: number): Element | undefined {
    const known = this.#known.get(id);
    const element = known?.element.deref();
    return element?.isConnected && rowNameOf(element) === known?.row ? element : undefined;
  }
}

function rowNameOf(element: Element): string | undefined {
  const row = element.closest(ROW);
  return row ? phrases(row).find((phrase) => phrase.length >= SHORTEST_ROW_NAME) : undefined;
}
