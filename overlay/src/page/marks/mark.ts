import { moved } from "../../geometry";
import type { ShownShape } from "../../messages";
import type { Box, Point } from "../../protocol";
import { markBox } from "../anchor/anchor";
import type { Tether } from "../anchor/tether";
import { html } from "../builtins";
import { badgeOf } from "./badge";
import { Ink } from "./ink";

/** Where a mark is at one moment, in the viewport. */
export interface Position {
  box: Box;
  badge: Point;
  /** Null while the mark is detached. */
  element: Box | null;
  clipped: boolean;
}

/** One mark on the page. */
export class Mark {
  readonly node = html("div", "mark");
  readonly tether: Tether;
  shape: ShownShape;
  readonly #line: Ink;
  readonly #badge: HTMLElement;
  /** In the document: where the mark stays while it is detached. */
  #lastBox: Box;
  #painted = "";

  constructor(shape: ShownShape, tether: Tether) {
    this.shape = shape;
    this.tether = tether;
    this.#lastBox = shape.box;
    this.#line = new Ink(this.node, shape.kind === "pin" ? "stem" : "");
    this.#line.draw(shape.strokes);
    if (shape.kind === "pin") html("div", "tip", this.node);
    this.#badge = html("div", "badge", this.node);
    this.#badge.textContent = `${shape.id ?? "+"}`;
  }

  /** Reads the layout, and writes nothing. */
  measure(scroll: Point): Position {
    const element = this.tether.box();
    const box = element
      ? markBox(this.shape.anchor, element, this.shape.box)
      : moved(this.#lastBox, { x: -scroll.x, y: -scroll.y });
    this.#lastBox = moved(box, scroll);
    return {
      box,
      element,
      badge: badgeOf(this.shape, box, element),
      clipped: !!element && this.tether.clips(box),
    };
  }

  /** Writes what has changed. `origin` is where `layer` starts in the viewport. */
  paint({ box, badge, element, clipped }: Position, layer: Element, origin: Point): void {
    if (this.node.parentNode !== layer) layer.append(this.node);
    const place = `${(box.x - origin.x).toFixed(1)}px ${(box.y - origin.y).toFixed(1)}px`;
    const classes = `mark ${this.shape.status}${element ? "" : " detached"}${clipped ? " clipped" : ""}`;
    const painted = `${place} ${classes} ${badge.x} ${badge.y}`;
    if (painted === this.#painted) return;
    this.#painted = painted;
    this.node.className = classes;
    this.node.style.translate = place;
    this.#badge.style.cssText = `left:${badge.x}px;top:${badge.y}px`;
    if (this.shape.kind === "pin")
      this.#line.draw([
        [
          [0, 0],
          [badge.x, badge.y],
        ],
      ]);
  }
}
