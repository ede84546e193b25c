import simplify from "simplify-js";
import { distance, heading } from "../../geometry";
import type { Point } from "../../protocol";

/** Points closer than this are averaged, which takes out the pixel steps of a slow hand. */
const JITTER_REACH = 8;
/** Points further apart than this are joined by a curve, which rounds the polygon of a fast hand. */
const CURVE_STEP = 6;
/** A sharper turn than this, in radians, is a corner that was meant. */
const SHARPEST_BEND = 1;
const TOLERANCE = 0.25;

/** The line that a hand meant, in as few points as show no corners. */
export function smoothed(points: Point[]): Point[] {
  return simplify(curved(steadied(points)), TOLERANCE, true);
}

function steadied(points: Point[]): Point[] {
  return points.map((point, index) => {
    const reach = Math.min(2, index, points.length - 1 - index);
    const near = points.slice(index - reach, index + reach + 1);
    if (near.some((each) => distance(each, point) > JITTER_REACH)) return point;
    const mean = (axis: keyof Point): number => near.reduce((sum, each) => sum + each[axis], 0) / near.length;
    return { x: mean("x"), y: mean("y") };
  });
}

/** Cubic curves through the points, each leaving and arriving halfway between its neighbours' directions. */
function curved(points: Point[]): Point[] {
  return points.flatMap((from, index) => {
    const to = points[index + 1];
    const length = to ? distance(from, to) : 0;
    if (!to || length <= CURVE_STEP) return from;
    const own = heading(from, to);
    const handle = (end: Point, other: number, sign: number): Point => {
      const bend = Math.atan2(Math.sin(other - own), Math.cos(other - own));
      const angle = own + (Math.abs(bend) < SHARPEST_BEND ? bend / 2 : 0);
      return {
        x: end.x + (sign * length * Math.cos(angle)) / 3,
        y: end.y + (sign * length * Math.sin(angle)) / 3,
      };
    };
    const [before, after] = [points[index - 1], points[index + 2]];
    const leaving = handle(from, before ? heading(before, from) : own, 1);
    const arriving = handle(to, after ? heading(to, after) : own, -1);
    const steps = Math.ceil(length / CURVE_STEP);
    return Array.from({ length: steps }, (_, step) => {
      const [t, u] = [step / steps, 1 - step / steps];
      const along = (axis: keyof Point): number =>
        u ** 3 * from[axis] + 3 * u * t * (u * leaving[axis] + t * arriving[axis]) + t ** 3 * to[axis];
      return { x: along("x"), y: along("y") };
    });
  });
}
