import { centre, contains } from "../../geometry";
import type { Anchor, Box } from "../../protocol";
import { wordsAround } from "../describe/container";
import { rawText } from "../describe/text";
import { isRendered, lineage } from "../tree";
import { find } from "./anchor";

/** Holds on to a mark's element while the page changes. */
export class Tether {
  element: Element | null = null;
  /** Whether the element stays where it is when the document scrolls. */
  isFixed = false;
  readonly #anchor: Anchor;
  #said = "";
  #scrollers: Element[] = [];

  constructor(anchor: Anchor, known?: Element) {
    this.#anchor = anchor;
    this.#hold(known ?? find(anchor, null));
  }

  /** Keeps the node while it says the same, because lists reuse nodes. Otherwise looks again. */
  verify(): void {
    const { element } = this;
    const isSame = element?.isConnected && this.#says(element) === this.#said;
    this.#hold(isSame ? element : find(this.#anchor, element));
  }

  /** The element's box in the viewport, or null if it is not rendered. */
  box(): Box | null {
    return this.element && isRendered(this.element) ? this.element.getBoundingClientRect() : null;
  }

  clips(mark: Box): boolean {
    return this.#scrollers.some((scroller) => !contains(scroller.getBoundingClientRect(), centre(mark)));
  }

  #says(element: Element): string {
    return `${wordsAround(element, this.#anchor.within, this.#anchor.within_levels)} ${rawText(element)}`;
  }

  #hold(element: Element | null): void {
    this.element = element;
    this.#said = element ? this.#says(element) : "";
    this.isFixed = false;
    this.#scrollers = [];
    for (const each of element ? lineage(element) : []) {
      const { position, overflow } = getComputedStyle(each);
      const overflows = each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth;
      if (each !== element && /auto|scroll/.test(overflow) && overflows) this.#scrollers.push(each);
      this.isFixed = position === "fixed";
      if (this.isFixed) break;
    }
  }
}
