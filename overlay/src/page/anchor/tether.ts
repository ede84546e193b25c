import type { Anchor, Box, Shape } from "../../protocol";
import { rootAt } from "../describe/selector";
import { rawText } from "../describe/text";
import { figureOf } from "../placement";
import { isRendered, rootOf } from "../tree";
import { find, markBox } from "./anchor";
import type { Changes } from "./changes";
import { neighboursOf } from "./likeness";
import { rangeOf, underlines } from "./passage";
import { positionIn, recordAround } from "./record";
import { Scrolling } from "./scrolling";
import { Survey } from "./survey";
import type { Geometry, Tie } from "./tie";
import { labelOf, namesakesOf } from "./traits";

/** Holds on to a mark's element while the page changes, and knows when it takes a search to do so. */
export class Tether implements Tie {
  element: Element | null = null;
  isFixed = false;
  needsSearch = false;
  readonly #anchor: Anchor;
  #scrolling = new Scrolling(null);
  #said = "";
  /** The nodes of the words that tell its row or card from the others. */
  #witnesses: Text[] = [];
  /** While it is detached: the text in and around it that the page no longer has. */
  #missing: string[] = [];

  constructor(anchor: Anchor, known?: Element) {
    this.#anchor = anchor;
    if (known) this.#hold(known);
    else this.search();
  }

  /** The trees that the element and its scrollers are in, or the one that it is expected in. */
  get roots(): Node[] {
    if (this.element?.isConnected) return [this.element, ...this.#scrolling.scrollers].map(rootOf);
    return [rootAt(this.#anchor.path) ?? document];
  }

  /** Keeps the node only while it says the same, because lists reuse nodes. */
  notice(changes: Changes): void {
    const { element } = this;
    if (!element) {
      this.needsSearch ||= this.#missing.some((phrase) => changes.bring(phrase));
      return;
    }
    const isTouched = (node: Node): boolean => !node.isConnected || changes.areIn(node);
    if ([element, ...this.#witnesses].some(isTouched))
      this.needsSearch = !element.isConnected || this.#says(element) !== this.#said;
    if (changes.areAround(element)) this.#scrolling = new Scrolling(element);
  }

  search(): void {
    this.needsSearch = false;
    // One that has no path stands for a mark whose frame is gone.
    if (this.#anchor.path.length) this.#hold(find(this.#anchor, this.element));
  }

  box(): Box | null {
    this.isFixed = this.#scrolling.isFixed();
    return this.element && isRendered(this.element) ? this.element.getBoundingClientRect() : null;
  }

  get reach(): number {
    return Math.hypot(this.#anchor.beyond.x, this.#anchor.beyond.y);
  }

  place({ box, strokes }: Shape): Geometry | null {
    const [anchor, node] = [this.#anchor, this.element];
    if (!node || !isRendered(node)) return null;
    const range = anchor.passage && rangeOf(anchor.passage, node);
    const lines = range ? underlines(range) : [];
    return lines.length ? figureOf(lines) : { box: markBox(anchor, node, box), strokes };
  }

  bringIntoView(): void {
    if (this.box()) this.element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }

  clips(mark: Box): boolean {
    return this.#scrolling.clips(mark);
  }

  #says(element: Element): string {
    const own = [rawText(element), labelOf(element), element.getAttribute("src")];
    return [...own, ...this.#witnesses.map((text) => text.isConnected && text.data)].join("\n");
  }

  #hold(element: Element | null): void {
    this.element = element;
    this.#scrolling = new Scrolling(element);
    this.#witnesses = element ? witnessesOf(element, this.#anchor) : [];
    this.#said = element ? this.#says(element) : "";
    this.#missing = element ? [] : missingOf(this.#anchor);
  }
}

function witnessesOf(element: Element, anchor: Anchor): Text[] {
  const survey = Survey.now();
  const spot = survey.spotOf(element);
  if (!spot) return [];
  const record = recordAround(spot, anchor.within_size);
  // A twin beside it vouches for nothing.
  const words = anchor.within.filter((word) => word !== anchor.traits.text);
  return words.flatMap((word) => survey.texts[positionIn(record, spot, word, survey) ?? -1] ?? []);
}

function missingOf({ traits, within }: Anchor): string[] {
  const survey = Survey.now();
  const around = [...within, ...neighboursOf(traits)].filter((phrase) => !survey.positionsOf(phrase).length);
  return traits.text && !namesakesOf(traits, survey).all.length ? [traits.text, ...around] : around;
}
