import { tidy } from "../describe/text";

/** A hidden tab draws no frames, and would gather nodes for ever. */
const MOST_NODES = 5000;
const STYLE = "style, link";

/** What has happened to the page since the last frame. */
export class Changes {
  #isEverything = false;
  readonly #targets = new Set<Node>();
  /** The nodes that were added, and the text that was rewritten. */
  readonly #arrivals = new Set<Node>();
  #aroundTargets: Set<Node> | undefined;
  #newPhrases: Set<string> | undefined;

  add(records: MutationRecord[]): void {
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (this.#targets.size + this.#arrivals.size > MOST_NODES) {
        this.addEverything();
        return;
      }
      this.#targets.add(target);
      if (type === "characterData") this.#arrivals.add(target);
      for (const node of addedNodes) this.#arrivals.add(node);
      if ([target, target.parentNode, ...addedNodes, ...removedNodes].some(isStyle)) this.addEverything();
    }
  }

  addResized(entries: ResizeObserverEntry[]): void {
    for (const { target } of entries) this.#targets.add(target);
  }

  /** For a change whose reach is not known, such as a new style sheet. */
  addEverything(): void {
    this.#isEverything = true;
  }

  /** Whether the node, or anything in it, has changed. */
  areIn(node: Node): boolean {
    this.#aroundTargets ??= withAncestors(this.#targets);
    return this.#isEverything || this.#aroundTargets.has(node);
  }

  /** Whether the attributes or the children of the node, or of anything around it, have changed. */
  areAround(node: Node): boolean {
    return this.#isEverything || withAncestors([node]).intersection(this.#targets).size > 0;
  }

  bring(phrase: string): boolean {
    this.#newPhrases ??= new Set(this.#arrivals.values().flatMap(phrasesIn));
    return this.#newPhrases.has(phrase);
  }
}

function isStyle(node: Node | null): boolean {
  return node instanceof Element && node.matches(STYLE);
}

function withAncestors(nodes: Iterable<Node>): Set<Node> {
  const found = new Set<Node>();
  const parentOf = (node: Node): Node | null => (node instanceof ShadowRoot ? node.host : node.parentNode);
  for (const node of nodes)
    for (let each: Node | null = node; each && !found.has(each); each = parentOf(each)) found.add(each);
  return found;
}

function* phrasesIn(root: Node): Generator<string> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node: Node | null = root; node; node = walker.nextNode())
    if (node instanceof Text) yield tidy(node.data);
}
