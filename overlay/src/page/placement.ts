import { moved, rounded } from "../geometry";
import type { Box, Placement, Point, Shape, Viewport } from "../protocol";
import { anchorTo } from "./anchor/anchor";
import { describe } from "./describe/element";
import { badgeOf } from "./marks/badge";

export function scroll(): Point {
  return { x: scrollX, y: scrollY };
}

export function viewport(): Viewport {
  return { width: innerWidth, height: innerHeight, pixel_ratio: devicePixelRatio, scroll: scroll() };
}

/** From the viewport's coordinates to the document's, in whole pixels. */
export function inDocument(box: Box): Box {
  return rounded(moved(box, scroll()));
}

/** Describes a mark at `box` in the viewport, anchored to the first of `elements`. */
export function placementOf(
  shape: Pick<Shape, "kind" | "box" | "strokes">,
  elements: [Element, ...Element[]],
  token: string = crypto.getRandomValues(new Uint32Array(2)).join("-"),
): Placement {
  const [first] = elements;
  const described = elements.map((element) => ({
    ...describe(element),
    box: inDocument(element.getBoundingClientRect()),
  }));
  return {
    ...shape,
    box: inDocument(shape.box),
    badge: badgeOf(shape, shape.box, first.getBoundingClientRect()),
    viewport: viewport(),
    elements: described,
    anchor: anchorTo(first, shape.box, token),
  };
}
