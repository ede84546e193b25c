// Marked text: which stretch of an element it is, and where its lines now lie.
import { MAX_QUOTE_LENGTH, type Passage, type Point } from "../../protocol";
import { tidy } from "../describe/text";
import { isRendered } from "../tree";

const OPENING_LENGTH = 60;
const BELOW_THE_LINE = 1;

export function passageOf(range: Range, element: Element): Passage {
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const text = range.toString();
  const opening = text.slice(0, OPENING_LENGTH).replace(/\p{Cs}$/u, "");
  return { start: before.toString().length, length: text.length, opening };
}

/** The passage where its opening words are nearest to where they were, if they are still there. */
export function rangeOf({ start, length, opening }: Passage, element: Element): Range | null {
  const text = element.textContent ?? "";
  const [found] = [text.indexOf(opening, start), text.lastIndexOf(opening, start)]
    .filter((index) => index >= 0)
    .sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
  if (found === undefined) return null;
  const range = new Range();
  let offset = 0;
  for (const node of textNodesIn(element)) {
    if (offset <= found) range.setStart(node, Math.min(node.length, found - offset));
    range.setEnd(node, Math.min(node.length, found + length - offset));
    offset += node.length;
    if (offset >= found + length) break;
  }
  return range;
}

/** The words that the reviewer could see in a range. */
export function quoteOf(range: Range): string {
  const parts = visibleParts(range);
  const spaced = parts.map((part, index) => {
    const [previous, own] = [parts[index - 1]?.getClientRects(), part.getClientRects()[0]];
    const last = previous?.[previous.length - 1];
    const touches = last && own && Math.abs(own.left - last.right) < 1;
    return touches ? `${part}` : ` ${part}`;
  });
  return tidy(spaced.join(""), MAX_QUOTE_LENGTH);
}

/** One stroke in the viewport under each line of a range. */
export function underlines(range: Range): Point[][] {
  const lines: [Point, Point][] = [];
  for (const { left, right, bottom, width } of visibleParts(range).flatMap((part) => [
    ...part.getClientRects(),
  ])) {
    const [y, last] = [bottom + BELOW_THE_LINE, lines.at(-1)?.[1]];
    if (!width) continue;
    if (last && Math.abs(last.y - y) < 4 && Math.abs(last.x - left) < 12) last.x = right;
    else
      lines.push([
        { x: left, y },
        { x: right, y },
      ]);
  }
  return lines;
}

function visibleParts(range: Range): Range[] {
  return textNodesIn(range.commonAncestorContainer)
    .filter(
      (node) =>
        range.intersectsNode(node) &&
        node.data.trim() &&
        node.parentElement &&
        isRendered(node.parentElement),
    )
    .map((node) => {
      const part = new Range();
      part.setStart(node, node === range.startContainer ? range.startOffset : 0);
      part.setEnd(node, node === range.endContainer ? range.endOffset : node.length);
      return part;
    })
    .toArray();
}

function* textNodesIn(root: Node): Generator<Text> {
  const nodes = document.createNodeIterator(root, NodeFilter.SHOW_TEXT);
  for (let node = nodes.nextNode(); node; node = nodes.nextNode()) yield node as Text;
}
