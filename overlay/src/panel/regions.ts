import type { Box } from "../protocol";

/** Reports where the panel shows something, so that the rest of its frame lets the pointer through. */
export function reportRegions(report: (boxes: Box[]) => void): void {
  let reported = "";
  const measure = (): void => {
    const regions = [...document.querySelectorAll(".surface, .everywhere")];
    const boxes = regions.map((region) => {
      const { x, y, width, height } = region.getBoundingClientRect();
      return { x, y, width, height };
    });
    if (JSON.stringify(boxes) === reported) return;
    reported = JSON.stringify(boxes);
    report(boxes);
  };
  new MutationObserver(measure).observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  // The note box grows as it is typed in, with no change to the tree.
  addEventListener("input", measure);
  addEventListener("resize", measure);
}
