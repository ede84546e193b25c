import type { Box } from "../protocol";
import { hitAt, holds, surroundings } from "./sight";

/** Of the scroller's size, so that a line of the last screenful stays in view. */
const SCREENFUL = 0.9;

/** The part of the document that is in view, from its top left corner, as a capture counts. */
export function scrolled(): Box {
  const page = document.scrollingElement ?? document.documentElement;
  // `scrollX` and `scrollY` count from where the writing starts, which may be the right or the bottom.
  const { writingMode, direction } = pageStyle();
  const [isAcross, isBackwards] = [writingMode === "horizontal-tb", direction === "rtl"];
  const startsRight = isAcross ? isBackwards : writingMode.endsWith("-rl");
  const startsBelow = !isAcross && isBackwards !== (writingMode === "sideways-lr");
  return {
    x: scrollX + (startsRight ? page.scrollWidth - page.clientWidth : 0),
    y: scrollY + (startsBelow ? page.scrollHeight - page.clientHeight : 0),
    width: innerWidth,
    height: innerHeight,
  };
}

/** The viewport is written as the body is, unless containment keeps that to the body. */
function pageStyle(): CSSStyleDeclaration {
  const root = getComputedStyle(document.documentElement);
  const body = document.body ? getComputedStyle(document.body) : root;
  const isContained = [root, body].some(
    (style) =>
      style.contain !== "none" || /size/.test(style.containerType) || style.contentVisibility !== "visible",
  );
  return isContained || /none|contents/.test(body.display) ? root : body;
}

export function extent(): [width: number, height: number, scale: number] {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return [scrollWidth, scrollHeight, devicePixelRatio];
}

/** Leaves alone one that is in sight. In the middle, it is clear of sticky bars. */
export function reveal(element: Element): void {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const isInSight = [top + 1, bottom - 1].every((y) => {
    const hit = hitAt({ x: (left + right) / 2, y });
    return hit && holds(element, hit);
  });
  if (isInSight && window === parent) return;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

/** With no target, an app whose document does not scroll has its main pane moved. */
export function scroll(target: Element | undefined, how: string | number) {
  const page = document.scrollingElement ?? document.documentElement;
  const isAcross = how === "left" || how === "right";
  const room = (each: Element) =>
    isAcross ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight;
  const scrolls = (each: Element) =>
    room(each) > 0 && /auto|scroll/.test(getComputedStyle(each)[isAcross ? "overflowX" : "overflowY"]);
  const start = target ?? (room(page) > 0 ? page : hitAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const scroller = surroundings(start ?? page).find(scrolls) ?? page;
  const step = SCREENFUL * (isAcross ? scroller.clientWidth : scroller.clientHeight);
  const whole = room(scroller);
  const by =
    { down: step, right: step, up: -step, left: -step, bottom: whole, top: -whole }[how] ?? Number(how);
  scroller.scrollBy({ [isAcross ? "left" : "top"]: by, behavior: "instant" });
  return [Math.round(isAcross ? scroller.scrollLeft : scroller.scrollTop), whole];
}
