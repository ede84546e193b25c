import { clamp } from "../../geometry";
import { BADGE_SIZE, type Box, type Point, type Shape } from "../../protocol";

const CLEARANCE = BADGE_SIZE / 2 + 6;
const SHORTEST_STEM = 22;
/** A pin further than this from its element's edge is on something too large for its number to hide. */
const FARTHEST_EDGE = 48;

/** Where a mark's number goes, from the top left of its box: clear of the thing it is about, and in view. */
export function badgeOf(
  { kind, strokes }: Pick<Shape, "kind" | "strokes">,
  box: Box,
  element: Box | null,
): Point {
  const stem = (toEdge: number): number =>
    Math.max(SHORTEST_STEM, element && toEdge <= FARTHEST_EDGE ? toEdge + CLEARANCE : 0);
  const above = kind === "pin" ? stem(box.y - (element?.y ?? 0)) : CLEARANCE;
  const below =
    kind === "pin" ? stem(element ? element.y + element.height - box.y : 0) : box.height + CLEARANCE;
  const fitsAbove = box.y - above >= BADGE_SIZE / 2 || box.y < 0;
  const y = fitsAbove ? -above : below;
  const nearest = strokes
    .flat()
    .reduce((a, b) => (Math.abs(b[1] - y) < Math.abs(a[1] - y) ? b : a), strokes[0]?.[0] ?? [0, 0]);
  const isInView = box.x + nearest[0] >= 0 && box.x + nearest[0] <= innerWidth;
  const x = isInView ? clamp(nearest[0], CLEARANCE - box.x, innerWidth - CLEARANCE - box.x) : nearest[0];
  return { x: Math.round(x), y: Math.round(y) };
}
