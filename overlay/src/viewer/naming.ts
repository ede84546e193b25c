// What plotting tools and editors call things, and where they keep their words.
import { tidy } from "../page/describe/text";
import { MAX_LABEL_LENGTH } from "../protocol";

export const SVG = "http://www.w3.org/2000/svg";
const INKSCAPE = "http://www.inkscape.org/namespaces/inkscape";
/** A hash, or Graphviz's wrapper of a link. */
const MEANINGLESS_ID = /[\da-f]{8}|^a_(node|edge|clust|graph)/;
/** An editor gives each element one, and keeps it. */
const EDITORS_ID = /^(g|path|rect|circle|ellipse|line|polyline|polygon|text|use|image)\d[\d-]*$/;
export const MATPLOTLIB = '[id^="figure_"], [id^="axes_"], [id^="text_"]';

/** Pointed at as a whole, whatever is in it. */
export const WHOLE = 'g:is(.node, .edge, .edgeLabel, [id^="text_"])';

/** A tick with its label and grid line. */
export const TICK =
  '[id^="xtick_"], [id^="ytick_"], .role-axis-tick, .role-axis-label, .role-axis-grid, .tick';

export const label = (text: string | null): string => tidy(text, MAX_LABEL_LENGTH);

export function idOf(element: Element): string {
  return MEANINGLESS_ID.test(element.id) ? "" : element.id;
}

/** Whether the same thing has this id in the next drawing. Plotting tools count as they draw. */
export function isLasting(id: string): boolean {
  return EDITORS_ID.test(id) || /\D$/.test(id);
}

export function titleOf(element: Element): string {
  const first = element.firstElementChild;
  const title = first?.localName === "title" ? first.textContent : null;
  const own = element.getAttribute("aria-label") ?? element.getAttributeNS(INKSCAPE, "label");
  // Mermaid keeps the name from the diagram's source here, or for a message only its number.
  const named = element.getAttribute("data-id")?.replace(/^i\d+$/, "") ?? null;
  return label(own ?? title ?? named);
}

/** Whether a group was made to mean something, and not only to move or clip what is in it. */
export function isNamedGroup(element: Element): boolean {
  return !!(idOf(element) || element.classList.length || titleOf(element));
}

/** Whether a shape is a thing by itself, even in a group. */
export function isNamedShape(element: Element): boolean {
  return !!(idOf(element) && !EDITORS_ID.test(element.id)) || !!titleOf(element);
}

export function isLayer(element: Element): boolean {
  return element.getAttributeNS(INKSCAPE, "groupmode") === "layer";
}

/** Vega's first class is the kind of shape, and its role says what that is for, so that comes first here. */
export function classesOf(element: Element): string[] {
  const isRole = (name: string): number => Number(name.startsWith("role-"));
  return [...element.classList].sort((a, b) => isRole(b) - isRole(a));
}

export function shortNameOf(element: Element): string {
  const [role] = classesOf(element);
  const title = EDITORS_ID.test(element.id) && titleOf(element);
  return tidy(title || idOf(element) || (role ? `${element.localName}.${role}` : element.localName), 60);
}

/** The words that an element draws, or null if it is not a run of text. */
export function wordsOf(element: Element): string | null {
  if (element.localName === "g") return commentedWords(element);
  if (element.localName === "text") return label(linesOf(element));
  if (element.localName !== "foreignObject") return null;
  // biome-ignore lint/performance/useDomNodeTextContent: a `<br>` must part words, and hidden ones are not said.
  return label([...element.children].map((child) => (child as HTMLElement).innerText ?? "").join(" "));
}

/** matplotlib draws glyphs as paths, after a comment that it escapes as if it were text. */
function commentedWords(group: Element): string | null {
  let before = group.previousSibling;
  if (before instanceof Text) before = before.previousSibling;
  if (!(before instanceof Comment) || group.id || !group.closest(MATPLOTLIB)) return null;
  const words = before.data.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  // It also parts hyphens, which a comment may not have in a row. Then there are fewer glyphs than letters.
  const isParted = group.querySelectorAll("use").length < [...words.trim()].length;
  return label(isParted ? words.replaceAll(/- (?=-)/g, "-") : words);
}

/** A span with a place of its own begins a line, unless letters are placed one by one. */
function linesOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof SVGTextContentElement || node instanceof SVGAElement)) return "";
  const text = [...node.childNodes].map(linesOf).join("");
  return node.hasAttribute("x") && text.length > 1 ? ` ${text}` : text;
}
