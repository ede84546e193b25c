import { clamp, distance } from "../../geometry";
import type { Point } from "../../protocol";
import type { Mark } from "../marks/mark";
import { Picker } from "../pick";
import { drawingOf, type Placed, pinAt } from "../placement";
import type { Kit, Tool } from "./tool";

const SHORTEST_DRAG = 5;

/** One gesture on a mark: a click edits it, and a drag puts it on other elements. */
export class Grip implements Tool {
  readonly #kit: Kit;
  readonly #mark: Mark;
  #start: Point = { x: 0, y: 0 };
  #hasMoved = false;

  constructor(kit: Kit, mark: Mark) {
    this.#kit = kit;
    this.#mark = mark;
  }

  press({ x, y, pointerId }: PointerEvent): void {
    this.#start = { x, y };
    // The rest of the gesture is ours wherever it goes, even with no tool in hand.
    this.#kit.host.stage.setPointerCapture(pointerId);
  }

  drag({ x, y }: PointerEvent): void {
    const { kind, status } = this.#mark.shape;
    const canMove = kind !== "text" && (status === "draft" || status === "sent");
    this.#hasMoved ||= canMove && distance(this.#start, { x, y }) >= SHORTEST_DRAG;
    if (!this.#hasMoved) return;
    this.#mark.lift = { x: x - this.#start.x, y: y - this.#start.y };
    const target = kind === "pin" && new Picker(this.#kit.host.element).at(this.#tip());
    if (target) this.#kit.outline.show(target);
    this.#kit.marks.layOut();
  }

  release(): void {
    const { id } = this.#mark.shape;
    const placed = this.#hasMoved ? this.#landed() : null;
    if (id === null) {
      if (placed) this.#kit.propose.place(placed);
    } else if (placed) this.#kit.propose.move(id, placed);
    else if (!this.#hasMoved) this.#kit.propose.pick(id);
  }

  tidy(): void {
    this.#mark.lift = { x: 0, y: 0 };
    this.#kit.outline.hide();
    this.#kit.marks.layOut();
  }

  #tip(): Point {
    const { x, y } = this.#mark.measure().box;
    const { clientWidth } = document.documentElement;
    return { x: clamp(x, 0, clientWidth - 1), y: clamp(y, 0, innerHeight - 1) };
  }

  #landed(): Placed | null {
    const { kind, id, anchor } = this.#mark.shape;
    const picker = new Picker(this.#kit.host.element);
    const token = id === null ? anchor.token : undefined;
    if (kind === "pin" || kind === "text") return pinAt(this.#tip(), picker, token);
    return drawingOf(kind, this.#mark.lines(), picker, token);
  }
}
