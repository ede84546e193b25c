import { bounds, corners, grown, moved, overlaps } from "../../geometry";
import type { ShownShape } from "../../messages";
import { BADGE_SIZE, type Box, type Point, type Shape } from "../../protocol";
import type { Geometry, Tie } from "../anchor/tie";
import { html } from "../builtins";
import { scroll, withWords } from "../placement";
import { badgeOf } from "./badge";
import { Ink } from "./ink";

/** The note box keeps clear of an element up to this height, and else only of the mark. */
const TALLEST_SPOT = 240;
/** More than a badge or a stem reaches beyond its mark. */
const SIGHT_MARGIN = 100;

/** Where a mark is at one moment, in the viewport. */
export interface Position {
  box: Box;
  strokes: Shape["strokes"];
  badge: Point;
  /** Null while the mark is detached. */
  element: Box | null;
  clipped: boolean;
}

/** One mark on the page. */
export class Mark {
  readonly node = html("div", "mark");
  readonly badge: HTMLElement;
  readonly tether: Tie;
  shape: ShownShape;
  /** How far the reviewer has dragged it. */
  lift: Point = { x: 0, y: 0 };
  /** As it was last measured. */
  isDetached = false;
  readonly #line: Ink;
  /** In the document: where the mark stays while it is detached. */
  #lastBox: Box;
  #painted = "";

  constructor(shape: ShownShape, tether: Tie) {
    this.shape = shape;
    this.tether = tether;
    this.#lastBox = shape.box;
    this.#line = new Ink(this.node, shape.kind === "pin" ? "stem" : "");
    if (shape.kind === "pin") html("div", "tip", this.node);
    this.badge = html("div", "badge", this.node);
    this.badge.textContent = `${shape.id ?? "+"}`;
  }

  /** Reads the layout, and writes nothing. */
  measure(scrolled = scroll()): Position {
    const element = this.tether.box();
    this.isDetached = !element;
    const { box: resting, strokes } = this.#place() ?? {
      box: moved(this.#lastBox, { x: -scrolled.x, y: -scrolled.y }),
      strokes: this.shape.strokes,
    };
    this.#lastBox = moved(resting, scrolled);
    const box = moved(resting, this.lift);
    const badge = badgeOf({ kind: this.shape.kind, strokes }, box, element && moved(element, this.lift));
    return { box, strokes, element, badge, clipped: !!element && this.tether.clips(resting) };
  }

  /** Whether it is far from `view`, both where it was last put and where its element now is. */
  isOutOfSight(view: Box, scrolled: Point): boolean {
    const { element, reach } = this.tether;
    const last = this.#lastBox;
    const near = grown(view, SIGHT_MARGIN + Math.hypot(last.width, last.height) + reach);
    if (!element?.isConnected || this.tether.isFixed || overlaps(moved(near, scrolled), last)) return false;
    return !overlaps(near, element.getBoundingClientRect());
  }

  /** Its strokes in the viewport. */
  lines(): Point[][] {
    const { box, strokes } = this.measure();
    return strokes.map((stroke) => stroke.map(([x, y]) => ({ x: box.x + x, y: box.y + y })));
  }

  /** What a note box points at and must not cover. */
  spot({ box, badge, element } = this.measure()): Box {
    const clear = [
      box,
      grown({ x: box.x + badge.x, y: box.y + badge.y, width: 0, height: 0 }, BADGE_SIZE / 2),
    ];
    if (this.shape.kind === "pin" && element && element.height <= TALLEST_SPOT) clear.push(element);
    const { y, height } = bounds(clear.flatMap(corners));
    return { x: box.x, y, width: box.width, height };
  }

  /** Writes what has changed. `origin` is where `layer` starts in the viewport. */
  paint({ box, strokes, badge, element, clipped }: Position, layer: Element, origin: Point): void {
    const { kind, status, id, isHidden, isAgents, isUnread } = this.shape;
    if (this.node.parentNode !== layer) layer.append(this.node);
    const place = `${(box.x - origin.x).toFixed(1)}px ${(box.y - origin.y).toFixed(1)}px`;
    const states = {
      unsaved: id === null,
      detached: !element,
      hidden: clipped || isHidden,
      agents: isAgents,
      unread: isUnread,
    };
    const classes = [
      "mark",
      kind,
      status,
      ...Object.entries(states).flatMap(([name, isOn]) => (isOn ? name : [])),
    ];
    const painted = `${place} ${classes} ${badge.x} ${badge.y} ${kind === "text" ? strokes : box.width + box.height}`;
    if (painted === this.#painted) return;
    this.#painted = painted;
    this.node.className = classes.join(" ");
    this.node.style.translate = place;
    this.badge.style.cssText = `left:${badge.x}px;top:${badge.y}px`;
    this.#line.draw(
      kind === "pin"
        ? [
            [
              [0, 0],
              [badge.x, badge.y],
            ],
          ]
        : strokes,
    );
  }

  /** A tether that finds marked text gives only the lines under it. */
  #place(): Geometry | null {
    const { kind, strokes } = this.shape;
    const found = this.tether.place(this.shape);
    if (!found || kind !== "text" || found.strokes === strokes) return found;
    return withWords(found, Math.round(Math.min(...strokes.flat().map(([, y]) => y))));
  }
}
