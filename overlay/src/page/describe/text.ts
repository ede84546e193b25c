import { type Box, MAX_TEXT_LENGTH } from "../../protocol";

/** Holds no text that a person reads as content, or holds what they typed. */
export const MUTE = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "textarea",
  "select",
  "title",
  "desc",
]);
const MOST_NODES = 400;

/** One line of whole characters, no longer than `longest`. */
export function tidy(text: string | null, longest = MAX_TEXT_LENGTH): string {
  const line = (text ?? "")
    .slice(0, 20 * longest)
    .replace(/\s+/g, " ")
    .trim();
  const cut = line.length > longest ? `${line.slice(0, longest - 1).replace(/\p{Cs}$/u, "")}…` : line;
  return cut.toWellFormed();
}

export function hasOwnText(element: Element): boolean {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

/** A heading's box spans the page, but what a person sees and marks is its words. */
export function wordsBox(element: Element): Box {
  const words = new Range();
  words.selectNodeContents(element);
  const box = words.getBoundingClientRect();
  return box.width ? box : element.getBoundingClientRect();
}

/** The runs of text in a node, whatever their style, as far as a bounded walk gets. */
export function* phrases(node: Node, without?: Element): Generator<string> {
  for (const piece of walk(node, (element) => element !== without)) {
    const phrase = piece instanceof Text && tidy(piece.data);
    if (phrase) yield phrase;
  }
}

/** A node's text, which is the same whether or not it is rendered. */
export function rawText(node: Node): string {
  let text = "";
  for (const phrase of phrases(node)) {
    text += ` ${phrase}`;
    if (text.length > MAX_TEXT_LENGTH) break;
  }
  return tidy(text);
}

/** The text that the reviewer could see. */
export function visibleText(element: Element): string {
  const isShown = (each: Element): boolean => {
    const { display, visibility } = getComputedStyle(each);
    return display !== "none" && visibility === "visible";
  };
  let text = "";
  for (const piece of walk(element, isShown)) {
    if (piece instanceof Text) text += piece.data.slice(0, 20 * MAX_TEXT_LENGTH).replace(/\s+/g, " ");
    else if (piece.localName === "br" || getComputedStyle(piece).display !== "inline") text += " ";
  }
  return tidy(text);
}

/** Yields text in the order it is shown, through shadow roots and slots, and each element on entry and exit. */
function* walk(
  node: Node,
  enters: (element: Element) => boolean,
  budget = { nodes: MOST_NODES },
): Generator<Text | Element> {
  if (node instanceof Text) yield node;
  if (!(node instanceof Element) || MUTE.has(node.localName) || !enters(node)) return;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  yield node;
  for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
    if (budget.nodes-- <= 0) return;
    yield* walk(child, enters, budget);
  }
  yield node;
}
