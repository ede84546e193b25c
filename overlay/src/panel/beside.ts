import { centre, clamp } from "../geometry";
import type { Box } from "../protocol";

const MARGIN = 8;
/** From a box's left edge to its pointer, where there is room. */
const POINTER_INSET = 24;

/** Puts a box below a spot if it fits there clear of the toolbar, else above, and always within the window. */
export function placeBeside(box: HTMLElement, spot: Box, gap: number): void {
  const { width, height } = box.getBoundingClientRect();
  const x = clamp(centre(spot).x - POINTER_INSET, MARGIN, innerWidth - MARGIN - width);
  const toolbar = document.querySelector(".toolbar")?.getBoundingClientRect();
  const isClear = (y: number): boolean =>
    !toolbar ||
    toolbar.left > x + width ||
    toolbar.right < x ||
    toolbar.top > y + height ||
    toolbar.bottom < y;
  const lowest = innerHeight - MARGIN - height;
  const [below, above] = [spot.y + spot.height + gap, spot.y - gap - height];
  const choices = [below, above].filter((y) => y >= MARGIN && y <= lowest);
  const y = choices.find(isClear) ?? choices[0] ?? clamp(below, MARGIN, lowest);
  const pointer = clamp(centre(spot).x - x, 16, width - 16);
  box.style.cssText = `left:${Math.round(x)}px;top:${Math.round(y)}px;--pointer:${pointer}px`;
  box.dataset.side = y === above ? "above" : "below";
}
