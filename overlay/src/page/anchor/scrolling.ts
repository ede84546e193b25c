import { centre, contains } from "../../geometry";
import type { Box } from "../../protocol";
import { isPageItself } from "../tree";

/** What an element scrolls with, as its styles stood when this was made. */
export class Scrolling {
  readonly scrollers: Element[] = [];
  readonly #isInFixed: boolean = false;
  /** What is sticky around it, and how far from the top of the viewport that sticks. */
  readonly #sticky: { element: Element; top: number } | undefined;

  constructor(element: Element | null) {
    let isOutOfFlow = false;
    for (let each = element; each && !isPageItself(each) && !this.#isInFixed; each = boxAround(each)) {
      const { position, overflow, top, transform } = getComputedStyle(each);
      // An absolute box escapes the scrollers between it and its containing block.
      if (isOutOfFlow && position === "static" && transform === "none") continue;
      if (each !== element && /auto|scroll/.test(overflow)) {
        this.scrollers.push(each);
        // What is sticky in here sticks to this, and scrolls with the document.
        this.#sticky = undefined;
      }
      if (position === "sticky") this.#sticky = { element: each, top: Number.parseFloat(top) };
      isOutOfFlow = position === "absolute";
      this.#isInFixed = position === "fixed";
    }
  }

  /** Whether the element stays where it is when the document scrolls. */
  isFixed(): boolean {
    const sticky = this.#sticky;
    const isStuck = !!sticky && Math.abs(sticky.element.getBoundingClientRect().top - sticky.top) < 1;
    return this.#isInFixed || isStuck;
  }

  clips(mark: Box): boolean {
    return this.scrollers.some(
      (scroller) => !contains(scroller.getBoundingClientRect(), centre(mark)) && overflows(scroller),
    );
  }
}

/** The parent as it is laid out, through slots and shadow hosts. */
function boxAround({ assignedSlot, parentNode, parentElement }: Element): Element | null {
  return assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : parentElement);
}

function overflows(element: Element): boolean {
  return element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
}
