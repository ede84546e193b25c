import { contains } from "../geometry";
import type { Point } from "../protocol";
import { visibleText } from "./describe/text";
import { isRendered, lineage } from "./tree";
import { viewer } from "./viewer";

const LARGEST_ICON = 48;
const CONTROL = "button, a, summary, [role=button], [role=link], [role=tab], [role=menuitem]";
/** Things that a person sees and points at, though the pointer passes through them. */
const UNTOUCHABLE = "iframe, embed, object, :disabled, [aria-disabled=true]";

/** Finds what a person means by pointing. One is good for one moment of the page. */
export class Picker {
  readonly #ours: Element;
  /** By the element that they are in. A drawing asks about the same few elements many times. */
  readonly #untouchables = new Map<Element, Element[]>();

  constructor(ours: Element) {
    this.#ours = ours;
  }

  at(point: Point): Element | null {
    const part = viewer()?.at(point);
    if (part) return part;
    let hit = this.#topmost(document, point);
    if (!hit) return null;
    while (hit.shadowRoot) {
      const inner = this.#topmost(hit.shadowRoot, point);
      if (!inner || !hit.shadowRoot.contains(inner)) break;
      hit = inner;
    }
    return this.#passedThrough(hit, point) ?? wholeOfIcon(hit) ?? hit;
  }

  #topmost(root: DocumentOrShadowRoot, { x, y }: Point): Element | undefined {
    const hit = root.elementFromPoint(x, y) ?? undefined;
    return hit === this.#ours ? root.elementsFromPoint(x, y).find((each) => each !== this.#ours) : hit;
  }

  #passedThrough(hit: Element, point: Point): Element | undefined {
    const untouchables = this.#untouchables.get(hit) ?? [...hit.querySelectorAll(UNTOUCHABLE)];
    this.#untouchables.set(hit, untouchables);
    return untouchables.findLast(
      (element) =>
        contains(element.getBoundingClientRect(), point) &&
        getComputedStyle(element).pointerEvents === "none" &&
        isRendered(element),
    );
  }
}

/** For a part of an icon the icon, and for the icon of a control that says nothing else, the control. */
function wholeOfIcon(element: Element): Element | undefined {
  const icon = element.closest("svg, img, i");
  if (!icon) return undefined;
  const { width, height } = icon.getBoundingClientRect();
  if (Math.max(width, height) > LARGEST_ICON) return undefined;
  const control = lineage(icon).find((around) => around.matches(CONTROL));
  return control && !visibleText(control) ? control : icon;
}
