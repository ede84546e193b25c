import { isInTextField, shortcutOf } from "../keys";
import type { Controls } from "./controls";

/** Input outruns messages on a busy page, so a note's first keys can come before its box. This keeps them. */
export class TypeAhead {
  readonly #controls: Controls;
  readonly #held: KeyboardEvent[] = [];

  constructor(controls: Controls) {
    this.#controls = controls;
    controls.page.listen(({ type }) => (type === "placed" || type === "pong") && this.#replay());
  }

  /** Returns whether the key was held back. Once text is, every key waits its turn. */
  holds(event: KeyboardEvent): boolean {
    const mayBeEarly =
      this.#controls.isMarking && !isInTextField(event) && (textOf(event) || event.key === "Enter");
    if (!this.#held.length && (!mayBeEarly || shortcutOf(event))) return false;
    // The answer comes after any mark that is on its way.
    if (!this.#held.length) this.#controls.page.send({ type: "ping" });
    this.#held.push(event);
    return true;
  }

  #replay(): void {
    for (const event of this.#held.splice(0)) {
      const [shortcut, draft] = [shortcutOf(event), this.#controls.drafts.open.value];
      if (shortcut) this.#controls.perform(shortcut);
      else if (textOf(event)) draft?.write({ note: draft.words.value.note + textOf(event) });
      else if (event.key === "Enter" && event.target === document.body) this.#controls.closeNote();
    }
  }
}

function textOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  if (key === "Enter") return shiftKey ? "\n" : "";
  return key.length === 1 && !ctrlKey && !metaKey ? key : "";
}
