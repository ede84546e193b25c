import { contains, distance, grown } from "../../geometry";
import type { Step } from "../../messages";
import type { Point } from "../../protocol";
import { underlines } from "../anchor/passage";
import { nextFrame } from "../builtins";
import { Picker } from "../pick";
import { pinAt, pinOn, quotationOf } from "../placement";
import { focusedElement, isPageItself, rootOf } from "../tree";
import { viewer } from "../viewer";
import { Sketch } from "./sketch";
import { pointOn, stepFrom } from "./steps";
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
  #hovered: Point | null = null;
  /** What keys have picked in place of the element under the pointer. */
  #chosen: Element | null = null;

  constructor(kit: Kit) {
    this.#kit = kit;
    this.#sketch = new Sketch(kit.host);
  }

  take(): void {
    const focused = focusedElement();
    if (focused?.matches(":focus-visible") && focused !== this.#kit.host.element) this.#choose(focused);
  }

  step(step: Step): void {
    const point = this.#hovered ?? { x: innerWidth / 2, y: innerHeight / 2 };
    const chosen = this.#chosen?.isConnected ? this.#chosen : null;
    if (step === "pin") {
      if (chosen) this.#kit.propose.place(pinOn(chosen, pointOn(chosen, this.#hovered)));
      this.leave();
      return;
    }
    const from = chosen ?? this.#picker().at(point);
    if (!from) return;
    // With no pointer on the page, the first key only shows where the pick starts.
    const to =
      (chosen || this.#hovered) && stepFrom(from, step, pointOn(from, point), this.#kit.host.element);
    this.#choose(
      to || (isPageItself(from) && stepFrom(document.body, "child", point, this.#kit.host.element)) || from,
    );
  }

  hover(event: PointerEvent): void {
    if (this.#chosen && this.#hovered && distance(this.#hovered, event) < SHORTEST_DRAG) return;
    this.#chosen = null;
    this.#hovered = { x: event.x, y: event.y };
    const element = this.#picker().at(event);
    if (element) this.#kit.outline.show(element);
    else this.leave();
  }

  leave(): void {
    this.#chosen = this.#hovered = null;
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
    const chosen = this.#hovered && this.#chosen;
    const pin = () =>
      chosen ? pinOn(chosen, pointOn(chosen, this.#start)) : pinAt(this.#start, this.#picker());
    const placed = (range && quotationOf(range)) ?? pin();
    this.leave();
    if (placed) this.#kit.propose.place(placed, { gathers: event.shiftKey });
  }

  tidy(): void {
    this.#sketch.clear();
  }

  #choose(element: Element): void {
    const { host, outline } = this.#kit;
    this.#chosen = element;
    host.mount();
    if (!this.#hovered || !contains(element.getBoundingClientRect(), this.#hovered))
      element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    // After the scroll's own event, which hides the outline.
    nextFrame(() => this.#chosen === element && outline.show(element));
  }

  #picker(): Picker {
    return new Picker(this.#kit.host.element);
  }

  #draggedOver(end: Point): Range | null {
    const element = distance(this.#start, end) >= SHORTEST_DRAG && this.#picker().at(this.#start);
    // A figure's text is marked a run at a time.
    if (!element || viewer()) return null;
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
