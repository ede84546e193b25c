import { grown } from "../geometry";
import type { Point } from "../protocol";
import type { Mark } from "./marks/mark";
import { Grip } from "./tools/grip";
import type { Kit, Tool } from "./tools/tool";

/** Gives each gesture to the mark that it starts on, or else to the tool in hand. */
export class Pointer {
  /** Where it last was in this document. */
  at: Point | null = null;
  readonly #kit: Kit;
  readonly #inHand: () => Tool | undefined;
  /** Has the pointer from a press until its release. */
  #holder: Tool | undefined;
  #hovered: Mark | undefined;
  #isInside = false;

  constructor(kit: Kit, inHand: () => Tool | undefined) {
    this.#kit = kit;
    this.#inHand = inHand;
  }

  get isHeld(): boolean {
    return !!this.#holder;
  }

  press(event: PointerEvent): void {
    const [tool, mark] = [this.#inHand(), this.#kit.marks.at(event)];
    this.#hover(undefined, event);
    this.#holder = mark && !tool?.takesMarks ? new Grip(this.#kit, mark) : tool;
    if (this.#holder) this.#kit.propose.gesture(true);
    this.#holder?.press?.(event);
  }

  move(event: PointerEvent): void {
    if (this.#holder) {
      this.#holder.drag?.(event);
      return;
    }
    if (!this.#isInside) this.#kit.propose.enter();
    this.#isInside = true;
    const mark = this.#kit.marks.at(event);
    if (mark && !this.#hovered) this.#inHand()?.leave?.();
    this.#hover(mark, event);
    if (!mark) this.#inHand()?.hover?.(event);
  }

  release(event: PointerEvent): void {
    const holder = this.#holder;
    this.#holder = undefined;
    try {
      if (event.type === "pointerup") holder?.release?.(event);
    } finally {
      this.#end(holder);
    }
  }

  leave(): void {
    if (this.#holder) return;
    this.#isInside = false;
    this.#inHand()?.leave?.();
    this.#hover(undefined, { x: 0, y: 0 });
  }

  /** Ends whatever `tool` or a mark was in the middle of. */
  abandon(tool: Tool | undefined): void {
    this.#end(this.#holder);
    this.#holder = undefined;
    tool?.leave?.();
    this.#outlineHovered();
  }

  #end(holder: Tool | undefined): void {
    holder?.tidy?.();
    if (holder) this.#kit.propose.gesture(false);
  }

  #outlineHovered(): void {
    // It may have been deleted under a pointer that is still.
    const tether = this.#hovered?.node.isConnected ? this.#hovered.tether : undefined;
    if (tether?.box() && tether.element) this.#kit.outline.show(tether.element, { isNamed: false });
    else this.#kit.outline.hide();
  }

  #hover(mark: Mark | undefined, { x, y }: { x: number; y: number }): void {
    if (mark === this.#hovered) return;
    const { propose } = this.#kit;
    this.#hovered = mark;
    this.#outlineHovered();
    if (!mark || mark.shape.id === null) propose.unhover();
    else
      propose.hover(
        mark.shape.id,
        mark.shape.kind === "pin" ? mark.spot() : grown({ x, y, width: 0, height: 0 }, 10),
      );
  }
}
