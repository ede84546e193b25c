import { isPageItself } from "../page/tree";
import type { Box } from "../protocol";
import { boxOf, surroundings } from "./sight";

/** `overflow` does nothing to other boxes, such as inline ones and table rows. */
const MAY_CLIP = /^(block|flow-root|list-item|table-cell|inline-block|(inline-)?(flex|grid))$/;

/** Whether it surely cuts off what overflows it, across and down. */
export function clipsOf(element: Element): [across: boolean, down: boolean] {
  const style = getComputedStyle(element);
  const mayClip =
    MAY_CLIP.test(style.display) && style.overflowClipMargin === "0px" && !lendsOverflow(element);
  const isContained = /paint|strict|content/.test(style.contain);
  const clips = (overflow: string) => mayClip && (isContained || overflow !== "visible");
  return [clips(style.overflowX), clips(style.overflowY)];
}

/** Those around it whose clipping it cannot escape by its position, innermost first. */
export function* containersOf(element: Element): Generator<Element> {
  let inner = element;
  for (const around of surroundings(element).drop(1)) {
    if (inner.matches(":modal, :popover-open")) return;
    if (contains(getComputedStyle(around), getComputedStyle(inner).position)) {
      yield around;
      inner = around;
    } else if (around.matches(":modal, :popover-open")) return;
  }
}

/** What the boxes around it leave of its own. It has no size if they leave nothing. */
export function unclippedPart(element: Element): Box {
  let { left, top, right, bottom } = element.getBoundingClientRect();
  for (const container of containersOf(element)) {
    const [across, down] = clipsOf(container);
    if (!across && !down) continue;
    const { x, y, width, height } = innerBoxOf(container);
    if (across) [left, right] = [Math.max(left, x), Math.min(right, x + width)];
    if (down) [top, bottom] = [Math.max(top, y), Math.min(bottom, y + height)];
  }
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

/** Within its borders and scrollbars. */
function innerBoxOf(element: Element): Box {
  const box = boxOf(element);
  if (!(element instanceof HTMLElement)) return box;
  const [across, down] = [box.width / (element.offsetWidth || 1), box.height / (element.offsetHeight || 1)];
  return {
    x: box.x + element.clientLeft * across,
    y: box.y + element.clientTop * down,
    width: element.clientWidth * across,
    height: element.clientHeight * down,
  };
}

function contains(around: CSSStyleDeclaration, position: string): boolean {
  if (!/absolute|fixed/.test(position)) return true;
  if (around.display === "contents") return false;
  const isTransformed = around.transform !== "none" && MAY_CLIP.test(around.display);
  return isTransformed || (position === "absolute" && around.position !== "static");
}

/** The root's `overflow` is the viewport's, and so is the body's if the root has none. */
function lendsOverflow(element: Element): boolean {
  const root = document.documentElement;
  return isPageItself(element) && (element === root || getComputedStyle(root).overflow === "visible");
}

/** For each, whether more than half of it escapes clipping, wherever on the page it is. */
export function areMostlyDrawn(elements: Element[]): Promise<boolean[]> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        observer.disconnect();
        const shares = new Map(entries.map((entry) => [entry.target, entry.intersectionRatio]));
        resolve(elements.map((element) => (shares.get(element) ?? 0) > 0.5));
      },
      { rootMargin: "10000px" },
    );
    for (const element of elements) observer.observe(element);
  });
}
