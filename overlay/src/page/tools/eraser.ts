import type { Marks } from "../marks/marks";
import type { Tool } from "./tool";

/** Proposes to delete the one mark that is clicked. */
export class Eraser implements Tool {
  readonly #marks: Marks;
  readonly #erase: (id: number) => void;

  constructor(marks: Marks, erase: (id: number) => void) {
    this.#marks = marks;
    this.#erase = erase;
  }

  press(event: PointerEvent): void {
    const id = this.#marks.idAt(event);
    if (id !== undefined) this.#erase(id);
  }
}
