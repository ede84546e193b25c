import { contains } from "../geometry";
import type { Point } from "../protocol";
import { isRendered } from "./tree";

const LARGEST_ICON = 48;
/** Things that a person sees and points at, though the pointer passes through them. */
const UNTOUCHABLE = "iframe, embed, object, :disabled, [aria-disabled=true]";

/** Finds what a person means by pointing. One is good for one moment of the page. */
export class Picker {
  readonly #ours: Element;
  readonly #untouchable = [...document.querySelectorAll(UNTOUCHABLE)];

  constructor(ours: Element) {
    this.#ours = ours;
  }

  at(point: Point): Element | null {
    let hit = document.elementFromPoint(point.x, point.y);
    if (!hit || hit === this.#ours) return null;
    while (hit.shadowRoot) {
      const inner: Element | null = hit.shadowRoot.elementFromPoint(point.x, point.y);
      if (!inner || inner === hit || !hit.shadowRoot.contains(inner)) break;
      hit = inner;
    }
    return this.#passedThrough(hit, point) ?? iconAround(hit) ?? hit;
  }

  #passedThrough(hit: Element, point: Point): Element | undefined {
    return this.#untouchable.findLast(
      (element) =>
        hit.contains(element) &&
        contains(element.getBoundingClientRect(), point) &&
        getComputedStyle(element).pointerEvents === "none" &&
        isRendered(element),
    );
  }
}

function iconAround(element: Element): Element | undefined {
  const icon = element.closest("svg");
  if (!icon) return undefined;
  const { width, height } = icon.getBoundingClientRect();
  return Math.max(width, height) <= LARGEST_ICON ? icon : undefined;
}
