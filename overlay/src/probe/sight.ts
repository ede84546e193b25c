import { stableClassesOf } from "../page/describe/selector";
import { tidy, visibleText } from "../page/describe/text";
import { isRendered } from "../page/tree";
import type { Box, Point } from "../protocol";

const LONGEST_COVER_TEXT = 60;

export function boxOf(shape: Element | Range): Box {
  const { x, y, width, height } = shape.getBoundingClientRect();
  return { x, y, width, height };
}

export function isVisible(element: Element): boolean {
  if (!isRendered(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

/** In a menu or an accordion that is closed by having no height. */
export function isFoldedAway(element: Element): boolean {
  for (let each: Element | null = element; each && each !== document.body; each = each.parentElement) {
    const style = getComputedStyle(each);
    if (style.overflowY !== "visible" && style.height === "0px") return true;
    if (/absolute|fixed/.test(style.position)) break;
  }
  return false;
}

/** The element and those that it is drawn in, through slots and shadow roots, innermost first. */
export function* surroundings(element: Element): Generator<Element> {
  for (let each: Element | null | undefined = element; each;) {
    yield each;
    each = each.assignedSlot ?? each.parentElement ?? (each.parentNode as ShadowRoot | null)?.host;
  }
}

/** What is drawn directly in the element, through slots and shadow roots. */
export function childrenShown(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

export function holds(outer: Element, inner: Element): boolean {
  return surroundings(inner).some((each) => each === outer);
}

/** What a person sees and presses: a styled checkbox or file field is hidden behind its label. */
export function faceOf(element: Element): Element | undefined {
  if (!element.matches("input:is([type=checkbox], [type=radio], [type=file])")) {
    return isVisible(element) ? element : undefined;
  }
  const label = labelsOf(element).find(isVisible);
  if (!isVisible(element)) return label;
  return label && hitAt(centreOf(element)) !== element ? label : element;
}

/** What would take a press on the middle of the element. One that is scrolled out of sight has no cover. */
export function coverOf(element: Element): Element | undefined {
  const centre = centreOf(element);
  const hit = hitAt(centre);
  if (!hit || [element, ...labelsOf(element)].some((part) => holds(part, hit))) return undefined;
  if (isClippedAt(element, centre)) return undefined;
  // A press passes through a disabled control to what is around it, and slotted text counts as its host.
  const isPassedThrough = hit.shadowRoot || getComputedStyle(element).pointerEvents === "none";
  if (isPassedThrough && holds(hit, element)) return undefined;
  return surroundings(hit).find((each) => floats(each) && !holds(each, element)) ?? hit;
}

export function floats(element: Element): boolean {
  return getComputedStyle(element).position === "fixed" || element.matches(":modal, :popover-open");
}

export function hitAt({ x, y }: Point): Element | undefined {
  // In the review window, the overlay is no part of the page.
  const topmost = (root: DocumentOrShadowRoot): Element | undefined => {
    const hit = root.elementFromPoint(x, y) ?? undefined;
    return hit && isOverlay(hit) ? root.elementsFromPoint(x, y).find((each) => each !== hit) : hit;
  };
  let hit = topmost(document);
  while (hit?.shadowRoot) {
    const inner = topmost(hit.shadowRoot);
    if (!inner || !hit.shadowRoot.contains(inner)) break;
    hit = inner;
  }
  return hit;
}

export function isOverlay(element: Element): boolean {
  return element.matches("div[popover=manual]:empty:not([class], [id])") && !element.shadowRoot;
}

/** Such as `div#consent`. */
export function shortNameOf(element: Element): string {
  const id = element.getAttribute("id");
  const [name] = stableClassesOf(element);
  return tidy(element.localName + (id ? `#${id}` : name ? `.${name}` : ""));
}

export function mentionOf(element: Element) {
  return { tag: shortNameOf(element), text: tidy(visibleText(element), LONGEST_COVER_TEXT) };
}

export function labelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

/** Of its first line, because the middle of a link that wraps may be outside it. */
function centreOf(element: Element): Point {
  const { x, y, width, height } = element.getClientRects()[0] ?? element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function isClippedAt(element: Element, { x, y }: Point): boolean {
  for (const around of surroundings(element)) {
    if (around === document.body) break;
    const { left, top, right, bottom } = around.getBoundingClientRect();
    const isOutside = x < left || x > right || y < top || y > bottom;
    if (isOutside && getComputedStyle(around).overflow !== "visible") return true;
    if (floats(around)) break;
  }
  return false;
}
