import type { Box, Point } from "./protocol";

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));

export const area = (box: Box): number => box.width * box.height;

export const centre = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);

export const heading = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

export function moved({ x, y, width, height }: Box, by: Point): Box {
  return { x: x + by.x, y: y + by.y, width, height };
}

export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function rounded({ x, y, width, height }: Box): Box {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export function corners({ x, y, width, height }: Box): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function bounds(points: Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** The smallest convex polygon around the points, clockwise on screen. */
export function hull(points: Point[]): Point[] {
  const half = (ordered: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && turn(chain.at(-2) as Point, chain.at(-1) as Point, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.toReversed())];
}

export function hullContains(polygon: Point[], point: Point): boolean {
  return polygon.every((corner, index) => turn(polygon.at(index - 1) as Point, corner, point) >= 0);
}

export function polygonArea(polygon: Point[]): number {
  const origin = { x: 0, y: 0 };
  return (
    polygon.reduce((sum, corner, index) => sum + turn(origin, polygon.at(index - 1) as Point, corner), 0) / 2
  );
}

/** The centres of a grid's cells. */
export function grid(box: Box, columns: number, rows: number): Point[] {
  return Array.from({ length: columns * rows }, (_, cell) => ({
    x: box.x + (((cell % columns) + 0.5) * box.width) / columns,
    y: box.y + ((Math.floor(cell / columns) + 0.5) * box.height) / rows,
  }));
}

function turn(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
