import type { Box, Point } from "../protocol";

export const pointBox = ({ x, y }: Point): Box => ({ x, y, width: 0, height: 0 });

/** There may be far more of them than a call takes arguments. */
export function around(boxes: Iterable<Box>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function overlap(a: Box, b: Box): Box | null {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 0 && height >= 0 ? { x, y, width, height } : null;
}

/** A box as shares of `frame`. */
export function shareOf({ x, y, width, height }: Box, frame: Box): Box {
  const [across, down] = [frame.width || 1, frame.height || 1];
  return { x: (x - frame.x) / across, y: (y - frame.y) / down, width: width / across, height: height / down };
}

/** The reverse of `shareOf`. */
export function within({ x, y, width, height }: Box, frame: Box): Box {
  return {
    x: frame.x + x * frame.width,
    y: frame.y + y * frame.height,
    width: width * frame.width,
    height: height * frame.height,
  };
}

export function gapTo({ x, y, width, height }: Box, point: Point): number {
  return Math.hypot(
    Math.max(x - point.x, 0, point.x - x - width),
    Math.max(y - point.y, 0, point.y - y - height),
  );
}

export function transformed({ x, y, width, height }: Box, matrix: DOMMatrixReadOnly): Box {
  const { p1, p2, p3, p4 } = DOMQuad.fromRect({ x, y, width, height });
  return around([p1, p2, p3, p4].map((corner) => pointBox(matrix.transformPoint(corner))));
}
