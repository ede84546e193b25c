import { rootOf } from "../page/tree";
import { unclippedPart } from "./clipping";
import { boxOf, floats, isVisible, surroundings } from "./sight";

/** Where a frame's document is drawn. A frame in a closed shadow root, as the overlay's is, stays closed. */
export function frameView(frame: Element) {
  const root = rootOf(frame);
  if (!isVisible(frame) || (root instanceof ShadowRoot && root.mode === "closed")) return null;
  const box = boxOf(frame);
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const scale = box.width / offsetWidth;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const corner = {
    x: box.x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
  };
  // Offset sizes are rounded, and the width's error grows with the height.
  const isStretched = Math.abs(box.height / scale - offsetHeight) > 1 + offsetHeight / offsetWidth / 2;
  return {
    corner,
    scale,
    box,
    unclipped: unclippedPart(frame),
    isDistorted: isStretched || surroundings(frame).some(isTurned),
    floats: surroundings(frame).some(floats),
  };
}

/** Rotated, mirrored, skewed or in perspective: anything but moved and enlarged. */
function isTurned(element: Element): boolean {
  const { transform, rotate, scale, offsetPath } = getComputedStyle(element);
  const { is2D, a, b, c, d } = new DOMMatrix(transform);
  const isUpright = is2D && a > 0 && d > 0 && !b && !c;
  return !isUpright || !/^(none|0deg)$/.test(rotate) || scale.includes("-") || offsetPath !== "none";
}
