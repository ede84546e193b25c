import { bounds, rounded } from "../../geometry";
import type { Point, Shape } from "../../protocol";
import { covered } from "../coverage";
import type { Host } from "../host";
import { Ink } from "../marks/ink";
import type { Marks } from "../marks/marks";
import { Picker } from "../pick";
import { placementOf, scroll, viewport } from "../placement";
import { smoothed } from "./smoothing";
import type { Place, Tool } from "./tool";

/** Less than this is a slip of the hand, unless it adds a dot to a drawing. */
const SHORTEST_STROKE = 4;

/** Draws freehand. While a drawing's note box is open, further strokes join it. */
export class Pencil implements Tool {
  readonly #host: Host;
  readonly #marks: Marks;
  readonly #place: Place;
  readonly #wet: Ink;
  #points: Point[] = [];
  /** How the page lay when the open drawing's picture was taken. */
  #pictured = "";

  constructor(host: Host, marks: Marks, place: Place) {
    this.#host = host;
    this.#marks = marks;
    this.#place = place;
    this.#wet = new Ink(host.viewportLayer);
  }

  press({ x, y }: PointerEvent): void {
    this.#points = [{ x, y }];
    this.#host.stage.classList.add("drawing");
  }

  move(event: PointerEvent): void {
    if (!this.#points.length) return;
    for (const { x, y } of [...(event.getCoalescedEvents?.() ?? []).slice(0, -1), event])
      this.#points.push({ x, y });
    this.#wet.draw(relativeTo({ x: 0, y: 0 }, [smoothed(this.#points)]));
  }

  release(): void {
    if (this.#points.length) this.#finish(smoothed(this.#points));
    this.putDown();
  }

  putDown(): void {
    this.#points = [];
    this.#wet.draw([]);
    this.#host.stage.classList.remove("drawing");
  }

  #finish(stroke: Point[]): void {
    const open = this.#marks.open?.shape.kind === "stroke" ? this.#marks.open : undefined;
    const { width, height } = bounds(stroke);
    if (!open && Math.max(width, height) < SHORTEST_STROKE) return;

    const corner = open?.measure(scroll()).box ?? { x: 0, y: 0 };
    const earlier = (open?.shape.strokes ?? []).map((each) =>
      each.map(([x, y]) => ({ x: corner.x + x, y: corner.y + y })),
    );
    const strokes = [...earlier, stroke];
    const box = rounded(bounds(strokes.flat()));
    const elements = covered(strokes, new Picker(this.#host.element));
    const shape = { kind: "stroke" as const, box, strokes: relativeTo(box, strokes) };

    // A second picture would blink the ink away, so it is taken only if the page has moved.
    const start = strokes[0]?.[0] as Point;
    const lie = JSON.stringify([Math.round(start.x), Math.round(start.y), viewport()]);
    this.#place(
      placementOf(shape, elements, open?.shape.anchor.token),
      elements[0],
      !open || lie !== this.#pictured,
    );
    this.#pictured = lie;
  }
}

function relativeTo(corner: Point, strokes: Point[][]): Shape["strokes"] {
  const tenths = (value: number): number => Math.round(value * 10) / 10;
  return strokes.map((stroke) => stroke.map(({ x, y }) => [tenths(x - corner.x), tenths(y - corner.y)]));
}
