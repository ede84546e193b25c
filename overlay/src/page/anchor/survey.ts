import { MAX_TEXT_LENGTH } from "../../protocol";
import { TEST_ID_SELECTOR, testIdOf } from "../describe/selector";
import { MUTE, tidy } from "../describe/text";

/** Most text is, and testing is far cheaper than tidying. */
const IS_TIDY = /^[!-~]+( [!-~]+)*$/;
const soon = queueMicrotask.bind(window);

/** An element's place in the page. Ranges leave out their end. */
export interface Spot {
  element: Element;
  tag: string;
  parent: Spot | null;
  /** How many siblings come before it. */
  seat: number;
  childCount: number;
  /** It and its descendants are `spots` from `index` to `next`. */
  index: number;
  next: number;
  /** Its text is `phrases` from `start` to `end`. */
  start: number;
  end: number;
}

/** The page read once, through open shadow roots, as its elements and its runs of text. All marks share it. */
export class Survey {
  static #current: Survey | undefined;

  readonly root: Spot;
  readonly spots: Spot[] = [];
  readonly phrases: string[] = [];
  /** The node of each phrase. */
  readonly texts: Text[] = [];
  readonly #elements: Element[] = [];
  readonly #roots: ParentNode[] = [document];
  readonly #positions = new Map<string, number[]>();
  readonly #byTag = new Map<string, Spot[]>();
  readonly #memory = new Map<string, unknown>();

  /** Good until the running script ends, which is the first moment at which the page can change. */
  static now(): Survey {
    if (!Survey.#current) {
      Survey.#current = new Survey();
      soon(() => {
        Survey.#current = undefined;
      });
    }
    return Survey.#current;
  }

  private constructor() {
    this.root = this.#readElement(document.documentElement, null, false);
  }

  spotOf(element: Element | null | undefined): Spot | undefined {
    return element ? this.spots[this.#elements.indexOf(element)] : undefined;
  }

  positionsOf(phrase: string): number[] {
    return this.#positions.get(phrase) ?? [];
  }

  withTag(tag: string): Spot[] {
    return this.#byTag.get(tag) ?? [];
  }

  withTestId(testid: string): Element[] {
    if (!testid) return [];
    const all = (): Element[] => this.#roots.flatMap((root) => [...root.querySelectorAll(TEST_ID_SELECTOR)]);
    const byTestId = this.remembered("test ids", () => Map.groupBy(all(), (each) => tidy(testIdOf(each))));
    return byTestId.get(testid) ?? [];
  }

  /** Works something out once for all marks. */
  remembered<Value>(key: string, work: () => Value): Value {
    if (!this.#memory.has(key)) this.#memory.set(key, work());
    return this.#memory.get(key) as Value;
  }

  /** The elements whose text starts at a position from `first` to `last`. */
  startingIn(first: number, last: number): Spot[] {
    const from = (position: number): number => countWhile(this.spots, ({ start }) => start < position);
    return this.spots.slice(from(first), from(last + 1));
  }

  textOf({ start, end }: Spot): string {
    if (end - start === 1) return this.phrases[start] ?? "";
    let text = "";
    for (let at = start; at < end && text.length <= MAX_TEXT_LENGTH; at++) text += ` ${this.phrases[at]}`;
    return text && tidy(text);
  }

  #readElement(element: Element, parent: Spot | null, isMuted: boolean): Spot {
    const { localName: tag, shadowRoot } = element;
    const spot = {
      element,
      tag,
      parent,
      seat: parent ? parent.childCount++ : 0,
      childCount: 0,
      index: this.spots.length,
      next: 0,
      start: this.phrases.length,
      end: 0,
    };
    this.spots.push(spot);
    this.#elements.push(element);
    addTo(this.#byTag, tag, spot);
    if (shadowRoot) this.#roots.push(shadowRoot);

    const mutes = isMuted || MUTE.has(tag);
    const assigned = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    if (assigned?.length) for (const node of assigned) this.#read(node, spot, mutes);
    else
      for (let node = (shadowRoot ?? element).firstChild; node; node = node.nextSibling)
        this.#read(node, spot, mutes);
    spot.next = this.spots.length;
    spot.end = this.phrases.length;
    return spot;
  }

  #read(node: Node, parent: Spot, isMuted: boolean): void {
    const type = node.nodeType;
    if (type === Node.ELEMENT_NODE) this.#readElement(node as Element, parent, isMuted);
    if (type !== Node.TEXT_NODE || isMuted) return;
    const words = (node as Text).data.trim();
    if (!words) return;
    const phrase = words.length <= MAX_TEXT_LENGTH && IS_TIDY.test(words) ? words : tidy(words);
    addTo(this.#positions, phrase, this.phrases.length);
    this.phrases.push(phrase);
    this.texts.push(node as Text);
  }
}

/** An element counts as inside itself. */
export function isInside(inner: Spot, outer: Spot): boolean {
  return inner.index >= outer.index && inner.index < outer.next;
}

/** How many items pass a test that all those pass which come before the first to fail it. */
export function countWhile<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function addTo<Item>(groups: Map<string, Item[]>, key: string, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
