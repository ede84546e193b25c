import { area, overlaps } from "../geometry";
import { sheetOf } from "../sheet";
import { isContent } from "./coverage";
import { isSeen } from "./tree";

const MOST_UNTOUCHABLE = 300;
/** Anything larger than this share of the viewport is a watermark or a backdrop. */
const LARGEST_UNTOUCHABLE = 0.5;

/** What the page needs while a tool is in hand. It adds nothing to the page's tree. */
export class ToolSheet {
  readonly #sheet = sheetOf("");
  #rules = "";
  #frames: string | undefined;

  putOn(framesWithPageSide: Element[]): void {
    // A new mark takes the hover from its element, and a shot must not catch that fading.
    this.#rules = `* { cursor: crosshair !important; touch-action: pinch-zoom !important }
      *, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important }
      :is(${untouchable().map(positionOf)}) { pointer-events: auto !important }`;
    this.#frames = undefined;
    this.letInto(framesWithPageSide);
    document.adoptedStyleSheets = [...this.#others(), this.#sheet];
  }

  /** Any other frame would keep the pointer and tell us nothing, so it is marked as a whole. */
  letInto(framesWithPageSide: Element[]): void {
    const frames = `${framesWithPageSide.map(positionOf)}`;
    if (frames === this.#frames) return;
    this.#frames = frames;
    const others = `:is(iframe, embed, object):not(:is(${frames}))`;
    this.#sheet.replaceSync(`${this.#rules} ${others} { pointer-events: none !important }`);
  }

  takeOff(): void {
    document.adoptedStyleSheets = this.#others();
  }

  #others(): CSSStyleSheet[] {
    return document.adoptedStyleSheets.filter((sheet) => sheet !== this.#sheet);
  }
}

/** What a person sees and points at, though the pointer passes through it: a tooltip, a chart's label. */
function untouchable(): Element[] {
  const view = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const isInSight = (element: Element): boolean => {
    const box = element.getBoundingClientRect();
    return overlaps(box, view) && area(box) < LARGEST_UNTOUCHABLE * area(view) && isSeen(element);
  };
  // From the end, where portals put what floats over the page.
  return [...document.querySelectorAll("body *:not(iframe, embed, object)")]
    .reverse()
    .values()
    .filter(
      (element) =>
        getComputedStyle(element).pointerEvents === "none" && isContent(element) && isInSight(element),
    )
    .take(MOST_UNTOUCHABLE)
    .toArray();
}

function positionOf(element: Element): string {
  const around = element.parentElement;
  if (!around) return element === document.documentElement ? ":root" : ":not(*)";
  return `${positionOf(around)}>:nth-child(${[...around.children].indexOf(element) + 1})`;
}
