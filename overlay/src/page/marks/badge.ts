import { clamp, distance } from "../../geometry";
import { BADGE_SIZE, type Box, type Point, type Shape } from "../../protocol";

const RADIUS = BADGE_SIZE / 2;
const CLEARANCE = RADIUS + 6;
const TEXT_HEIGHT = 20;
const SHORTEST_STEM = 22;
/** A pin further than this from its element's edge is on something too large for its number to hide. */
const FARTHEST_EDGE = 48;
const SIDESTEPS = [1, -1, 2, -2, 3, -3, 4, -4];

/** Where a mark's number goes, from the top left of its box: clear of the thing it is about, and in view. */
export function badgeOf(
  { kind, strokes }: Pick<Shape, "kind" | "strokes">,
  box: Box,
  element: Box | null,
): Point {
  const { x, y } = kind === "pin" ? endOfStem(box, element) : besideInk(kind, strokes);
  const keptInView = (offset: number, start: number, size: number, room: number): number =>
    start + size < 0 || start > room ? offset : clamp(offset, RADIUS + 1 - start, room - RADIUS - 1 - start);
  return {
    x: Math.round(keptInView(x, box.x, box.width, innerWidth)),
    y: Math.round(box.y >= 0 ? keptInView(y, box.y, box.height, innerHeight) : y),
  };
}

function endOfStem(tip: Point, element: Box | null): Point {
  const stem = (toEdge: number): number =>
    Math.max(SHORTEST_STEM, toEdge <= FARTHEST_EDGE ? toEdge + CLEARANCE : 0);
  const above = stem(element ? tip.y - element.y : 0);
  const fitsAbove = tip.y - above >= RADIUS || tip.y < 0;
  return { x: 0, y: fitsAbove ? -above : stem(element ? element.y + element.height - tip.y : 0) };
}

function besideInk(kind: Shape["kind"], strokes: Shape["strokes"]): Point {
  const [start = [0, 0], end = start] = strokes[0] ?? [];
  // On the shaft, because both ends are on something that was meant.
  if (kind === "arrow") return { x: start[0] * 0.6 + end[0] * 0.4, y: start[1] * 0.6 + end[1] * 0.4 };
  if (kind === "text") return { x: start[0] - RADIUS / 2, y: Math.min(0, start[1] - TEXT_HEIGHT) - RADIUS };
  // Just outside the ink, where it comes nearest to its box's top left corner.
  const [x, y] = strokes.flat().reduce((a, b) => (b[0] + b[1] < a[0] + a[1] ? b : a), start);
  return { x: x - RADIUS * 0.75, y: y - RADIUS * 0.75 };
}

/** The nearest place to the side of `badge` at which it hides none of the numbers at `taken`. */
export function badgeApart(badge: Point, box: Box, taken: Point[]): Point {
  const isFree = ({ x, y }: Point): boolean => {
    const at = { x: box.x + x, y: box.y + y };
    return taken.every((other) => distance(at, other) >= BADGE_SIZE);
  };
  const isInView = ({ x }: Point): boolean => box.x + x >= RADIUS && box.x + x <= innerWidth - RADIUS;
  if (isFree(badge)) return badge;
  const aside = SIDESTEPS.map((steps) => ({ x: badge.x + steps * (BADGE_SIZE + 2), y: badge.y }));
  return aside.find((place) => isInView(place) && isFree(place)) ?? badge;
}
