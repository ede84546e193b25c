import { area, grown } from "../geometry";
import type { Box } from "../protocol";
import { around, overlap, transformed } from "./boxes";
import { isPainted, Leaf } from "./leaf";
import { isLayer, isNamedGroup, isNamedShape, MATPLOTLIB, TICK, WHOLE, wordsOf } from "./naming";
import type { Sheet } from "./sheet";

const CONTAINERS = new Set(["g", "a", "svg", "switch"]);
const NEVER_DRAWN = new Set(["defs", "symbol", "clipPath"]);
/** A shape and its caption, or a legend's entry. With more leaves, the text is a thing by itself. */
const MOST_IN_A_CAPTIONED = 4;
/** How much of the figure a background fills, and of its group a frame. */
const FILLING = 0.85;
const MATPLOTLIB_BACKGROUND =
  ':is([id^="figure_"], [id^="subfigure_"], [id^="axes_"]) > [id^="patch_"]:first-child > :not([clip-path])';

interface Group {
  /** Its leaves are those from `start` up to `end`. */
  start: number;
  end: number;
  hasGroups: boolean;
  textCount: number;
}

/** The figure as a person sees it: leaves, each of which belongs to a part, in named groups. */
export class Parts {
  readonly sheet: Sheet;
  /** In the order of painting. */
  readonly leaves: Leaf[] = [];
  /** Leaves that are only the paper, and those that are the box around their group. */
  readonly backgrounds = new Set<Leaf>();
  readonly frames = new Map<Leaf, Element>();
  readonly #groups = new Map<Element, Group>();
  readonly #byElement = new Map<Element, Leaf>();
  readonly #boxes = new Map<Element, Box>();
  readonly #clips = new Map<string, Box | null>();
  readonly #shown: Box;

  constructor(sheet: Sheet) {
    this.sheet = sheet;
    this.#shown = sheet.shown;
    // Nothing in a picture has a name.
    if (sheet.unit === "viewBox") this.#gather(sheet.root, { x: 0, y: 0, ...sheet.size }, []);
    this.#findBackgrounds();
  }

  /** Every named group, and every leaf that is a part by itself. */
  all(): Element[] {
    return [...new Set([...this.#groups.keys(), ...this.leaves.map((leaf) => this.partOf(leaf))])];
  }

  /** The smallest meaningful thing that a leaf belongs to. */
  partOf(leaf: Leaf): Element {
    const { element } = leaf;
    const groups = this.groupsAround(element);
    const whole = this.frames.get(leaf) ?? groups.find((group) => group.matches(WHOLE));
    const [nearest] = groups;
    return whole ?? (nearest && this.#isOneThing(nearest) && !isNamedShape(element) ? nearest : element);
  }

  /** Innermost first. */
  groupsAround(element: Element): Element[] {
    const groups = [];
    for (let each = element.parentElement; each; each = each.parentElement)
      if (this.#groups.has(each)) groups.push(each);
    return groups;
  }

  leavesOf(element: Element): Leaf[] {
    const [group, leaf] = [this.#groups.get(element), this.#byElement.get(element)];
    if (group) return this.leaves.slice(group.start, group.end);
    return leaf ? [leaf] : this.leaves.filter((each) => element.contains(each.element));
  }

  isComposite(element: Element): boolean {
    return this.#groups.has(element) && !this.#isOneThing(element) && !element.matches(WHOLE);
  }

  boxOf(element: Element): Box {
    return this.#boxes.getOrInsertComputed(element, () => {
      if (element === this.sheet.root) return this.sheet.frame;
      const leaves = this.leavesOf(element);
      return leaves.length
        ? around(leaves.map(({ box }) => box))
        : this.sheet.boxFromScreen(element.getBoundingClientRect());
    });
  }

  /** An axis's title comes before its ticks' labels. */
  textsOf(element: Element): string[] {
    const runs = this.leavesOf(element).filter(({ words }) => words);
    const isTick = (leaf: Leaf): number => Number(!!leaf.element.closest(TICK));
    return [...new Set(runs.sort((a, b) => isTick(a) - isTick(b)).map(({ words }) => `${words}`))];
  }

  #isOneThing(element: Element): boolean {
    const { start, end, hasGroups, textCount } = this.#groups.get(element) as Group;
    const isCaptioned = textCount === 1 && end - start <= MOST_IN_A_CAPTIONED;
    // One of matplotlib's labels has a leaf for each line, and may have an id of the script's choosing.
    const isLabel = textCount === end - start && !!element.closest(MATPLOTLIB);
    return !hasGroups && (!textCount || isCaptioned || isLabel) && !isLayer(element);
  }

  #gather(container: Element, clip: Box, outer: Group[]): void {
    for (let element = container.firstElementChild; element; element = element.nextElementSibling) {
      if (!(element instanceof SVGGraphicsElement) || NEVER_DRAWN.has(element.localName)) continue;
      const inView = this.#clipped(element, clip);
      if (!inView) continue;
      const words = wordsOf(element);
      if (words !== null || !CONTAINERS.has(element.localName)) this.#addLeaf(element, words, inView, outer);
      else if (isNamedGroup(element)) this.#addGroup(element, inView, outer);
      else this.#gather(element, inView, outer);
    }
  }

  #addGroup(element: Element, clip: Box, outer: Group[]): void {
    const group = { start: this.leaves.length, end: 0, hasGroups: false, textCount: 0 };
    this.#groups.set(element, group);
    this.#gather(element, clip, [...outer, group]);
    group.end = this.leaves.length;
    if (group.end === group.start) this.#groups.delete(element);
    else for (const each of outer) each.hasGroups = true;
  }

  #addLeaf(element: SVGGraphicsElement, words: string | null, clip: Box, outer: Group[]): void {
    if (words === "" || !isPainted(element)) return;
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return;
    const drawn =
      element instanceof SVGForeignObjectElement ? wordsBox(element) : element.getBoundingClientRect();
    const box = drawn.width + drawn.height > 0 && overlap(this.sheet.boxFromScreen(drawn, this.#shown), clip);
    if (!box) return;
    const leaf = new Leaf(element, box, words, this.sheet);
    this.leaves.push(leaf);
    this.#byElement.set(element, leaf);
    if (words) for (const group of outer) group.textCount++;
  }

  /** A plot's lines go on beyond its axes, unseen. */
  #clipped(element: SVGGraphicsElement, clip: Box): Box | null {
    const reference = element.getAttribute("clip-path") ?? element.style.clipPath;
    const id = reference && /#([^"')]+)/.exec(reference)?.[1];
    if (!id) return clip;
    const own = this.#clips.getOrInsertComputed(id, () => clipBox(this.sheet.root.getElementById(id)));
    // A line along the edge is half inside.
    return own ? overlap(grown(transformed(own, this.sheet.matrixOf(element)), 0.5), clip) : clip;
  }

  #findBackgrounds(): void {
    const fills = (leaf: Leaf, box: Box): boolean => area(leaf.box) >= FILLING * area(box);
    for (const leaf of this.leaves) {
      const isLikely =
        leaf.isSurface && (fills(leaf, this.sheet.frame) || leaf.element.matches(MATPLOTLIB_BACKGROUND));
      if (isLikely && leaf.isRectangle) this.backgrounds.add(leaf);
    }
    for (const [element, { start }] of this.#groups) {
      const first = this.leaves[start] as Leaf;
      const isFrame = this.isComposite(element) && first.isSurface && fills(first, this.boxOf(element));
      // Not a thing of its own that happens to be the group's largest. matplotlib wraps every shape.
      const [owner = element] = this.groupsAround(first.element);
      const isLoose = !isNamedShape(first.element) && (owner === element || owner.id.startsWith("patch_"));
      if (isFrame && isLoose && !isLayer(element) && !this.backgrounds.has(first))
        this.frames.set(first, element);
    }
  }
}

function clipBox(path: Element | null): Box | null {
  if (!(path instanceof SVGClipPathElement) || path.getAttribute("clipPathUnits") === "objectBoundingBox")
    return null;
  const shapes = [...path.children].filter((shape) => shape instanceof SVGGraphicsElement);
  const isPlain = shapes.length && [path, ...shapes].every((each) => !each.hasAttribute("transform"));
  return isPlain ? around(shapes.map((shape) => shape.getBBox())) : null;
}

/** Diagram editors make the element as large as the figure, and place the words in it. */
function wordsBox(element: Element): Box {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const [range, boxes] = [new Range(), [] as Box[]];
  while (walker.nextNode()) {
    range.selectNode(walker.currentNode);
    boxes.push(...range.getClientRects());
  }
  return around(boxes);
}
