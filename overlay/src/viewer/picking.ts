// Which part a person means by pointing. The browser's own hit test misses thin lines and is slow among many points.
import { contains } from "../geometry";
import type { Point } from "../protocol";
import type { Leaf } from "./leaf";
import type { Parts } from "./parts";

/** In screen pixels. */
const REACH = 6;
/** On the sheet: how far a thick stroke may lie outside its shape's box. */
const STROKE_ROOM = 12;

export class Picking {
  readonly #parts: Parts;
  readonly #pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#pen.lineCap = this.#pen.lineJoin = "round";
  }

  /** The nearest line, dot or text, unless a surface hides it; else that surface; else the figure's root. */
  at(point: Point): Element {
    const { leaves, backgrounds, sheet } = this.#parts;
    const reach = REACH / sheet.scale;
    let [best, least]: [Leaf | undefined, number] = [undefined, reach * 1.01];
    let hollow: Leaf | undefined;
    for (let index = leaves.length - 1; index >= 0 && least > 0; index--) {
      const leaf = leaves[index] as Leaf;
      if (!isNear(leaf, point, reach + STROKE_ROOM)) continue;
      const distance = backgrounds.has(leaf) ? Infinity : leaf.distanceTo(point, reach, this.#pen);
      if (distance < least) [best, least] = [leaf, distance];
      if (leaf.isSurface && leaf.encloses(point)) {
        if (!backgrounds.has(leaf)) best ??= hollow ?? leaf;
        break;
      }
      // Graphviz leaves its nodes unfilled.
      if (leaf.element.closest(".node") && leaf.encloses(point)) hollow ??= leaf;
    }
    const leaf = best ?? hollow;
    return leaf ? this.#parts.partOf(leaf) : sheet.root;
  }

  /** The groups that a point on empty space lies in, innermost first. */
  groupsAt(point: Point): Element[] {
    const parts = this.#parts;
    const paper = [...parts.backgrounds, ...parts.frames.keys()].findLast(({ box }) => contains(box, point));
    return paper ? parts.groupsAround(paper.element).filter((group) => parts.isComposite(group)) : [];
  }
}

function isNear({ box }: Leaf, { x, y }: Point, by: number): boolean {
  return x >= box.x - by && y >= box.y - by && x <= box.x + box.width + by && y <= box.y + box.height + by;
}
