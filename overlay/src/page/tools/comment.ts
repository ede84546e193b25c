import { contains, distance, grown } from "../../geometry";
import type { Point } from "../../protocol";
import { underlines } from "../anchor/passage";
import { Picker } from "../pick";
import { pinAt, quotationOf } from "../placement";
import { rootOf } from "../tree";
import { Sketch } from "./sketch";
import type { Kit, Tool } from "./tool";

/** A hand that moves less than this while it clicks did not mean to drag. */
const SHORTEST_DRAG = 8;
/** How far from the words a drag over them may start. */
const NEAR_WORDS = 24;

/** Outlines and names the element under the pointer. A click pins a note on it; a drag marks its text. */
export class Comment implements Tool {
  readonly #kit: Kit;
  readonly #sketch: Sketch;
  #start: Point = { x: 0, y: 0 };

  constructor(kit: Kit) {
    this.#kit = kit;
    this.#sketch = new Sketch(kit.host);
  }

  hover(event: PointerEvent): void {
    const element = this.#picker().at(event);
    if (element) this.#kit.outline.show(element);
    else this.leave();
  }

  leave(): void {
    this.#kit.outline.hide();
  }

  press({ x, y }: PointerEvent): void {
    this.#start = { x, y };
    this.#sketch.draw([]);
  }

  drag(event: PointerEvent): void {
    const range = this.#draggedOver(event);
    if (range) this.leave();
    this.#sketch.draw(range ? underlines(range) : []);
  }

  release(event: PointerEvent): void {
    const range = this.#draggedOver(event);
    const placed = (range && quotationOf(range)) ?? pinAt(this.#start, this.#picker());
    this.leave();
    if (placed) this.#kit.propose.place(placed, { gathers: event.shiftKey });
  }

  tidy(): void {
    this.#sketch.clear();
  }

  #picker(): Picker {
    return new Picker(this.#kit.host.element);
  }

  #draggedOver(end: Point): Range | null {
    const element = distance(this.#start, end) >= SHORTEST_DRAG && this.#picker().at(this.#start);
    if (!element) return null;
    const root = rootOf(element);
    const shadowRoots = root instanceof ShadowRoot ? [root] : [];
    const [from, to] = [this.#start, end].map(({ x, y }) =>
      document.caretPositionFromPoint(x, y, { shadowRoots }),
    );
    if (!(from?.offsetNode instanceof Text && to?.offsetNode instanceof Text)) return null;
    if (from.offsetNode.getRootNode() !== to.offsetNode.getRootNode()) return null;
    const range = new Range();
    range.setStart(from.offsetNode, from.offset);
    range.collapse(true);
    const caret = range.getBoundingClientRect();
    if (range.comparePoint(to.offsetNode, to.offset) < 0) range.setStart(to.offsetNode, to.offset);
    else range.setEnd(to.offsetNode, to.offset);
    return range.toString().trim() && contains(grown(caret, NEAR_WORDS), this.#start) ? range : null;
  }
}
