import { centre, clamp } from "../geometry";
import type { Box } from "../protocol";

const MARGIN = 8;
/** From a box's corner to its pointer, where there is room. */
const POINTER_INSET = 24;
/** A note at its longest, with its buttons and source line. With less room than this, a box covers its spot. */
const LEAST_ROOM = 256;

interface Place extends Box {
  side: "below" | "above" | "right" | "left" | "over";
}

/** Puts a box below a spot, above it or next to it: clear of the toolbar if it can, and always within the window. */
export function placeBeside(box: HTMLElement, spot: Box, gap: number): void {
  box.style.setProperty("--tallest", `${tallestBeside(spot, gap, box.offsetWidth)}px`);
  const { width, height } = box.getBoundingClientRect();
  const middle = centre(spot);
  const x = clamp(middle.x - POINTER_INSET, MARGIN, innerWidth - MARGIN - width);
  const y = clamp(middle.y - POINTER_INSET, MARGIN, innerHeight - MARGIN - height);
  const below: Place = { side: "below", x, y: spot.y + spot.height + gap, width, height };
  const stacked = [below, { ...below, side: "above", y: spot.y - gap - height } as const].filter(
    (place) => place.y >= MARGIN && place.y + height <= innerHeight - MARGIN,
  );
  const flanking = flanksOf(spot, gap, width).map((flank) => ({ ...below, ...flank, y }));
  const choices = [...stacked, ...flanking];
  const place: Place = choices.find(isClearOfToolbar) ??
    choices[0] ?? { ...below, side: "over", y: clamp(below.y, MARGIN, innerHeight - MARGIN - height) };
  const pointer = flanking.some(({ side }) => side === place.side)
    ? clamp(middle.y - y, 16, height - 16)
    : clamp(middle.x - x, 16, width - 16);
  box.style.left = `${Math.round(place.x)}px`;
  box.style.top = `${Math.round(place.y)}px`;
  box.style.setProperty("--pointer", `${pointer}px`);
  box.dataset.side = place.side;
}

function tallestBeside(spot: Box, gap: number, width: number): number {
  const whole = innerHeight - 2 * MARGIN;
  const room = Math.floor(Math.max(spot.y, innerHeight - spot.y - spot.height) - gap - MARGIN);
  return flanksOf(spot, gap, width).length || room < LEAST_ROOM ? whole : Math.min(room, whole);
}

/** The sides of a spot that have room for a box this wide. */
function flanksOf(spot: Box, gap: number, width: number): Pick<Place, "side" | "x">[] {
  // A pin's spot is a line through its element, which a box next to it would cover.
  if (!spot.width) return [];
  const flanks = [
    { side: "right", x: spot.x + spot.width + gap },
    { side: "left", x: spot.x - gap - width },
  ] as const;
  return flanks.filter(({ x }) => x >= MARGIN && x + width <= innerWidth - MARGIN);
}

function isClearOfToolbar({ x, y, width, height }: Box): boolean {
  const toolbar = document.querySelector(".toolbar")?.getBoundingClientRect();
  return (
    !toolbar ||
    toolbar.left > x + width ||
    toolbar.right < x ||
    toolbar.top > y + height ||
    toolbar.bottom < y
  );
}
