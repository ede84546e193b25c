import { ROW } from "../page/describe/container";
import { phrases } from "../page/describe/text";

/** Row numbers, ticks and initials do not say which row it is. */
const SHORTEST_ROW_NAME = 3;

/** Numbers elements. A number is given once, so it never comes to mean another element. */
export class Ids {
  next = 0;
  #numbering = 0;
  #ids = new WeakMap<Element, number>();
  readonly #known = new Map<number, { element: WeakRef<Element>; row: string | undefined }>();

  /** The server counts for all documents, and starts a new numbering for a flow and after it. */
  follow(numbering: number, next: number): void {
    if (numbering === this.#numbering) this.next = Math.max(this.next, next);
    // A question from before the change may arrive after it.
    if (numbering <= this.#numbering) return;
    [this.#numbering, this.next, this.#ids] = [numbering, next, new WeakMap()];
    this.#known.clear();
  }

  of(element: Element): number {
    const earlier = this.#ids.get(element);
    if (earlier !== undefined && this.element(earlier)) return earlier;
    this.#ids.set(element, this.next);
    this.#known.set(this.next, { element: new WeakRef(element), row: rowNameOf(element) });
    return this.next++;
  }

  /** Lists reuse their nodes, so one that has come to be in another row counts as gone. */
  element(id: number, numbering = this.#numbering): Element | undefined {
    const known = numbering === this.#numbering ? this.#known.get(id) : undefined;
    const element = known?.element.deref();
    return element?.isConnected && rowNameOf(element) === known?.row ? element : undefined;
  }
}

function rowNameOf(element: Element): string | undefined {
  const row = element.closest(ROW);
  return row ? phrases(row).find((phrase) => phrase.length >= SHORTEST_ROW_NAME) : undefined;
}
