// Where elements are painted, for a redaction. Whatever is in doubt counts as painted.
import type { Box } from "../protocol";
import { clipsOf, containersOf } from "./clipping";
import { extent } from "./scrolling";
import { boxOf, childrenShown, holds, surroundings } from "./sight";

/** Generated content that says something, as against a blank or an icon's glyph. */
const WORDS = /[\p{L}\p{N}]/u;

/** One for all, because a document keeps every range up to date. */
const textRange = new Range();

/** A box around each match and what spills out of it, and one for each part that is positioned apart. */
export function paintedBoxes(matches: Element[]): Box[] {
  return matches.flatMap((match) => {
    const parts: Box[][] = [];
    const visit = (element: Element, around?: Box[], mayBeClipped = false): void => {
      const style = getComputedStyle(element);
      if (style.display === "none") return;
      const part = around && !isPositioned(style) ? around : [];
      if (part !== around) parts.push(part);
      const clips = clipsOf(element).every(Boolean);
      const generated = generatedWords(element);
      if (style.visibility === "visible" && !(mayBeClipped && isKeptWithin(match, element))) {
        const boxes = [boxOf(element), ...(clips ? [] : textBoxesOf(element))];
        // Scripts cannot measure generated content, or see into a closed shadow root.
        if (!clips && (generated.length || mayBeClosedHost(element))) boxes.push(overflowAround(element));
        const reach = shadowReach(style);
        for (const box of boxes) if (box.width && box.height) part.push(grown(box, reach));
      }
      if (generated.some(isPositioned)) part.push(everywhere());
      for (const child of childrenShown(element)) {
        if (child instanceof Element) visit(child, part, mayBeClipped || clips);
      }
    };
    visit(match);
    return parts.filter((part) => part.length).map((part) => part.reduce(joined));
  });
}

function* textBoxesOf(element: Element): Generator<Box> {
  for (const child of childrenShown(element)) {
    if (!(child instanceof Text)) continue;
    textRange.selectNodeContents(child);
    yield boxOf(textRange);
  }
}

/** By a box of the match's own, which is covered already. */
function isKeptWithin(match: Element, element: Element): boolean {
  const clipper = containersOf(element).find((each) => clipsOf(each).every(Boolean));
  return clipper !== undefined && holds(match, clipper) && getComputedStyle(clipper).visibility === "visible";
}

function mayBeClosedHost(element: Element): boolean {
  return element.localName.includes("-") && !element.shadowRoot && !element.childElementCount;
}

/** Its box with what overflows it, to either side, because the amount does not tell which. */
function overflowAround(element: Element): Box {
  const isBoxed = (each: Element) => !/^(inline|contents)$/.test(getComputedStyle(each).display);
  const hasOwnBox = isBoxed(element) || element.getClientRects().length > 0;
  const block = hasOwnBox ? element : (surroundings(element).find(isBoxed) ?? element);
  return grown(boxOf(block), block.scrollWidth - block.clientWidth, block.scrollHeight - block.clientHeight);
}

function generatedWords(element: Element): CSSStyleDeclaration[] {
  return ["::before", "::after"]
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ content }) => !/^(none|normal)$/.test(content) && WORDS.test(content))
    .filter(
      ({ display, visibility, opacity }) => display !== "none" && visibility === "visible" && opacity !== "0",
    );
}

function isPositioned({ position }: CSSStyleDeclaration): boolean {
  return position === "absolute" || position === "fixed";
}

/** A text shadow is a readable copy. */
function shadowReach({ textShadow }: CSSStyleDeclaration): number {
  const lengths = textShadow.match(/[\d.]+(?=px)/g) ?? [];
  return 2 * Math.max(0, ...lengths.map(Number));
}

/** The whole document, however it is scrolled. */
function everywhere(): Box {
  const [width, height] = extent();
  return grown({ x: 0, y: 0, width: innerWidth, height: innerHeight }, width, height);
}

function grown({ x, y, width, height }: Box, across: number, down = across): Box {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

function joined(one: Box, other: Box): Box {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  const right = Math.max(one.x + one.width, other.x + other.width);
  const bottom = Math.max(one.y + one.height, other.y + other.height);
  return { x, y, width: right - x, height: bottom - y };
}
