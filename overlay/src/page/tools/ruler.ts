import { bounds, corners, distance, heading } from "../../geometry";
import type { Point } from "../../protocol";
import { Picker } from "../pick";
import { drawingOf } from "../placement";
import { Sketch } from "./sketch";
import type { Kit, Tool } from "./tool";

const SHORTEST_DRAG = 8;
const BARB = { length: 14, angle: 0.5 };

const LINES = {
  box(from: Point, to: Point): Point[][] {
    const around = corners(bounds([from, to]));
    return [[...around, ...around.slice(0, 1)]];
  },
  /** The shaft comes first, from tail to head. */
  arrow(tail: Point, head: Point): Point[][] {
    const barb = (side: number): Point => {
      const angle = heading(head, tail) + side * BARB.angle;
      return { x: head.x + BARB.length * Math.cos(angle), y: head.y + BARB.length * Math.sin(angle) };
    };
    return [
      [tail, head],
      [barb(-1), head, barb(1)],
    ];
  },
};

/** Draws a box or an arrow between the two ends of a drag. */
export class Ruler implements Tool {
  readonly #kit: Kit;
  readonly #kind: keyof typeof LINES;
  readonly #sketch: Sketch;
  #start: Point = { x: 0, y: 0 };

  constructor(kit: Kit, kind: keyof typeof LINES) {
    this.#kit = kit;
    this.#kind = kind;
    this.#sketch = new Sketch(kit.host);
  }

  press({ x, y }: PointerEvent): void {
    this.#start = { x, y };
    this.#sketch.draw([]);
  }

  drag({ x, y }: PointerEvent): void {
    this.#sketch.draw(LINES[this.#kind](this.#start, { x, y }));
  }

  release({ x, y, shiftKey }: PointerEvent): void {
    if (distance(this.#start, { x, y }) < SHORTEST_DRAG) return;
    const lines = LINES[this.#kind](this.#start, { x, y });
    this.#kit.propose.place(drawingOf(this.#kind, lines, new Picker(this.#kit.host.element)), {
      gathers: shiftKey,
    });
  }

  tidy(): void {
    this.#sketch.clear();
  }
}
