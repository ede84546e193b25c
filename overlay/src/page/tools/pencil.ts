import { bounds, contains, grown } from "../../geometry";
import type { Point } from "../../protocol";
import { Picker } from "../pick";
import { drawingOf, viewport } from "../placement";
import { Sketch } from "./sketch";
import { smoothed } from "./smoothing";
import type { Kit, Tool } from "./tool";

/** Less than this is a slip of the hand, unless it adds a dot to a drawing. */
const SHORTEST_STROKE = 4;
/** How far a stroke may stray past the window's edge. */
const OVERSHOOT = 40;

/** Draws freehand. While a new drawing's note box is open, further strokes join it. */
export class Pencil implements Tool {
  readonly #kit: Kit;
  readonly #sketch: Sketch;
  #points: Point[] = [];
  /** How the page lay when the open drawing's picture was taken. */
  #pictured = "";

  constructor(kit: Kit) {
    this.#kit = kit;
    this.#sketch = new Sketch(kit.host);
  }

  press({ x, y }: PointerEvent): void {
    this.#points = [{ x, y }];
    this.#sketch.draw([]);
  }

  drag(event: PointerEvent): void {
    const earlier = event.getCoalescedEvents?.().slice(0, -1) ?? [];
    for (const { x, y } of [...earlier, event]) this.#points.push({ x, y });
    this.#sketch.draw([smoothed(this.#points)]);
  }

  release({ shiftKey }: PointerEvent): void {
    const { marks, host, propose } = this.#kit;
    const continues = marks.open?.shape.kind === "stroke" && marks.open.shape.id === null;
    // One picture cannot show a drawing that has been scrolled away, so this is another place of its note.
    const gathers = shiftKey || (continues && !isInView(marks.open.lines().flat()));
    const open = continues && !gathers ? marks.open : undefined;
    const stroke = smoothed(this.#points);
    const { width, height } = bounds(stroke);
    if (!open && Math.max(width, height) < SHORTEST_STROKE) return;

    const lines = [...(open?.lines() ?? []), stroke];
    // A second picture would blink the ink away, so it is taken only if the page has moved.
    const start = lines[0]?.[0] as Point;
    const lie = JSON.stringify([Math.round(start.x), Math.round(start.y), viewport()]);
    const placed = drawingOf("stroke", lines, new Picker(host.element), open?.shape.anchor.token);
    propose.place(placed, { capture: !open || lie !== this.#pictured, gathers });
    this.#pictured = lie;
  }

  tidy(): void {
    this.#sketch.clear();
  }
}

function isInView(points: Point[]): boolean {
  const view = grown({ x: 0, y: 0, width: innerWidth, height: innerHeight }, OVERSHOOT);
  return points.every((point) => contains(view, point));
}
