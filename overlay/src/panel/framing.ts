// Between a frame's own coordinates and the top document's.
import { centre, contains, moved, rounded } from "../geometry";
import type { Pane, ShownShape } from "../messages";
import type { Anchor, Box, Frame, Placement, Point, Shape, Sighted, Viewport } from "../protocol";

/** The panes from the top document down to one frame. */
export type Panes = [Pane, ...Pane[]];

export const addressOf = (path: Frame[]): string =>
  JSON.stringify(path.map(({ origin, key }) => [origin, key]));

/** From the frame's viewport to the top's. */
export function inTopViewport(box: Box, panes: Pane[]): Box {
  return panes.reduceRight(
    ({ x, y, width, height }, { box: origin, scale }) =>
      moved({ x: x * scale, y: y * scale, width: width * scale, height: height * scale }, origin),
    box,
  );
}

export function placementInTop(placement: Placement, panes: Panes): Placement {
  const { box, strokes, badge, elements, viewport } = placement;
  const scale = scaleOf(panes);
  return {
    ...placement,
    box: inTopDocument(box, viewport, panes),
    strokes: scaled(strokes, scale),
    badge: times(badge, scale),
    elements: elements.map((element) => ({ ...element, box: inTopDocument(element.box, viewport, panes) })),
    viewport: panes[0].around,
    frame: { path: panes.map(({ frame }) => frame), box, scale },
  };
}

export function sightedInTop(seen: Sighted, viewport: Viewport, panes: Panes): Sighted {
  const box = inTopDocument(seen.box, viewport, panes);
  const middle = centre(moved(box, times(panes[0].around.scroll, -1)));
  const isShown = panes.every((pane, depth) =>
    contains(inTopViewport(pane.box, panes.slice(0, depth)), middle),
  );
  return {
    ...seen,
    box,
    strokes: seen.strokes && scaled(seen.strokes, scaleOf(panes)),
    badge: times(seen.badge, scaleOf(panes)),
    element: seen.element && inTopDocument(seen.element, viewport, panes),
    clipped: seen.clipped || !isShown,
  };
}

export function shapeInFrame(shape: ShownShape): ShownShape {
  const { frame, strokes } = shape;
  return frame ? { ...shape, box: frame.box, strokes: scaled(strokes, 1 / frame.scale), frame: null } : shape;
}

/** For the top document, which shows a mark whose frame is not there as detached, and learns nothing of it. */
export function shapeWithoutFrame(shape: ShownShape): ShownShape {
  const { token, share, beyond } = shape.anchor as Anchor;
  // An anchor with no path is not searched for.
  const path: string[] = [];
  const anchor = { token, share, beyond, path } as Anchor;
  return { ...shape, anchor, frame: null };
}

export function scaleOf(panes: Pane[]): number {
  return panes.reduce((product, { scale }) => product * scale, 1);
}

function inTopDocument(box: Box, { scroll }: Viewport, panes: Panes): Box {
  return rounded(moved(inTopViewport(moved(box, times(scroll, -1)), panes), panes[0].around.scroll));
}

function times({ x, y }: Point, factor: number): Point {
  return { x: x * factor, y: y * factor };
}

function scaled(strokes: Shape["strokes"], factor: number): Shape["strokes"] {
  const tenths = (value: number): number => Math.round(value * factor * 10) / 10;
  return strokes.map((stroke) => stroke.map(([x, y]) => [tenths(x), tenths(y)]));
}
