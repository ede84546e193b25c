import { centre, contains } from "../../geometry";
import type { Anchor, Box } from "../../protocol";
import { rawText } from "../describe/text";
import { isRendered, lineage } from "../tree";
import { find } from "./anchor";
import { positionIn, recordAround } from "./record";
import { Survey } from "./survey";

/** Holds on to a mark's element while the page changes. */
export class Tether {
  element: Element | null = null;
  /** Whether the element stayed where it is when the document scrolled, as of the last `box`. */
  isFixed = false;
  readonly #anchor: Anchor;
  #said = "";
  /** The nodes of the words that tell its row or card from the others. */
  #witnesses: Text[] = [];
  #scrollers: Element[] = [];
  #isInFixed = false;
  /** What is sticky around it, and how far from the top of the viewport that sticks. */
  #sticky: { element: Element; top: number } | undefined;

  constructor(anchor: Anchor, known?: Element) {
    this.#anchor = anchor;
    this.#hold(known ?? find(anchor, null));
    this.#readLayout();
  }

  /** Keeps the node while it says the same, because lists reuse nodes. Otherwise looks again. */
  verify(): void {
    const { element } = this;
    if (!element?.isConnected || this.#says(element) !== this.#said) this.#hold(find(this.#anchor, element));
    this.#readLayout();
  }

  /** The element's box in the viewport, or null if it is not rendered. */
  box(): Box | null {
    const sticky = this.#sticky;
    const isStuck = !!sticky && Math.abs(sticky.element.getBoundingClientRect().top - sticky.top) < 1;
    this.isFixed = this.#isInFixed || isStuck;
    return this.element && isRendered(this.element) ? this.element.getBoundingClientRect() : null;
  }

  clips(mark: Box): boolean {
    return this.#scrollers.some((scroller) => !contains(scroller.getBoundingClientRect(), centre(mark)));
  }

  #says(element: Element): string {
    return [rawText(element), ...this.#witnesses.map((text) => text.isConnected && text.data)].join("\n");
  }

  #hold(element: Element | null): void {
    this.element = element;
    this.#witnesses = element ? witnessesOf(element, this.#anchor) : [];
    this.#said = element ? this.#says(element) : "";
  }

  #readLayout(): void {
    const { element } = this;
    this.#isInFixed = false;
    this.#sticky = undefined;
    this.#scrollers = [];
    for (const each of element ? lineage(element) : []) {
      const style = getComputedStyle(each);
      if (each !== element && /auto|scroll/.test(style.overflow) && overflows(each)) {
        this.#scrollers.push(each);
        // What is sticky in here sticks to this, and scrolls with the document.
        this.#sticky = undefined;
      }
      const { position } = style;
      if (position === "sticky") this.#sticky = { element: each, top: Number.parseFloat(style.top) };
      this.#isInFixed = position === "fixed";
      if (this.#isInFixed) break;
    }
  }
}

function overflows(element: Element): boolean {
  return element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
}

function witnessesOf(element: Element, anchor: Anchor): Text[] {
  const survey = Survey.now();
  const spot = survey.spotOf(element);
  if (!spot) return [];
  const record = recordAround(spot, anchor);
  return anchor.within.flatMap((word) => survey.texts[positionIn(record, spot, word, survey) ?? -1] ?? []);
}
