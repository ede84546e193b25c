// Where a key moves the pick.
import { area, centre, contains } from "../../geometry";
import type { Step } from "../../messages";
import type { Point } from "../../protocol";
import { isRendered, lineage, rootOf } from "../tree";

export function stepFrom(
  element: Element,
  step: Exclude<Step, "pin">,
  point: Point,
  ours: Element,
): Element | undefined {
  const isSeen = (each: Element): boolean =>
    each !== ours && isRendered(each) && area(each.getBoundingClientRect()) > 0;
  if (step === "parent") return lineage(element).slice(1).find(isSeen);
  if (step === "child") {
    const children = [...(element.shadowRoot?.children ?? []), ...element.children].filter(isSeen);
    return children.findLast((child) => contains(child.getBoundingClientRect(), point)) ?? children[0];
  }
  if (step === "beneath") {
    const stack = rootOf(element).elementsFromPoint(point.x, point.y);
    return stack.slice(stack.indexOf(element) + 1).find((each) => isSeen(each) && !each.contains(element));
  }
  // Past the last of its siblings, the pick goes on to what follows their parent.
  const side = step === "next" ? "nextElementSibling" : "previousElementSibling";
  for (const each of lineage(element)) {
    for (let sibling = each[side]; sibling; sibling = sibling[side]) if (isSeen(sibling)) return sibling;
  }
  return undefined;
}

/** `point` if it is on the element, and else the middle of as much of it as is in view. */
export function pointOn(element: Element, point: Point | null): Point {
  const box = element.getBoundingClientRect();
  if (point && contains(box, point)) return point;
  const [x, y] = [Math.max(0, box.left), Math.max(0, box.top)];
  return centre({
    x,
    y,
    width: Math.min(innerWidth, box.right) - x,
    height: Math.min(innerHeight, box.bottom) - y,
  });
}
