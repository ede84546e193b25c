import type { Kit, Tool } from "./tool";

/** Picks the mark that is pressed, which the panel then erases, and never drags it. */
export class Eraser implements Tool {
  readonly takesMarks = true;
  readonly #kit: Kit;

  constructor(kit: Kit) {
    this.#kit = kit;
  }

  press(event: PointerEvent): void {
    const id = this.#kit.marks.at(event)?.shape.id;
    if (typeof id === "number") this.#kit.propose.pick(id);
  }
}
