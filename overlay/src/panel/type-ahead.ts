import { isInTextField, shortcutOf } from "../keys";
import type { Controls } from "./controls";

/** Input outruns messages on a busy page, so a note's first keys can come before its box. This keeps them. */
export class TypeAhead {
  readonly #controls: Controls;
  readonly #held: KeyboardEvent[] = [];
  /** Keys that come now are not for the note that is open, but for the one that the gesture will open. */
  #isInGesture = false;

  constructor(controls: Controls) {
    this.#controls = controls;
    controls.page.listen((message) => {
      if (message.type === "gesture") this.#isInGesture = message.isOn === true;
      else if (message.type === "placed") this.#isInGesture = false;
      else if (message.type !== "pong") return;
      if (!this.#isInGesture) this.#replay();
    });
  }

  get isBusy(): boolean {
    return this.#isInGesture || this.#held.length > 0;
  }

  /** Returns whether the key was held back. Once text is, every key waits its turn. */
  holds(event: KeyboardEvent): boolean {
    const isUnclaimed = this.#isInGesture || !isInTextField(event);
    // The page side may have taken a tool that we have yet to hear of.
    const mayBeMarking = this.#controls.isMarking || !this.#controls.drafts.open.value;
    const pressesButton = event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    const isForNote = (textOf(event) || event.key === "Enter") && !pressesButton;
    const mayBeEarly = mayBeMarking && isUnclaimed && isForNote;
    if (!this.#held.length && (!mayBeEarly || shortcutOf(event))) return false;
    // The answer comes after any mark that is on its way.
    if (!this.#held.length) this.#controls.page.send({ type: "ping" });
    if (isInTextField(event)) event.preventDefault();
    this.#held.push(event);
    return true;
  }

  #replay(): void {
    for (const event of this.#held.splice(0)) {
      const [shortcut, draft] = [shortcutOf(event), this.#controls.drafts.open.value];
      const field = draft?.hasThread ? "answer" : "note";
      const text = draft?.words.value[field] ?? "";
      if (shortcut) this.#controls.perform(shortcut);
      else if (textOf(event)) draft?.write({ [field]: text + textOf(event) });
      else if (event.key === "Backspace") draft?.write({ [field]: text.replace(/.$/su, "") });
      else if (event.key === "Enter" && !(event.target instanceof HTMLButtonElement))
        this.#controls.closeNote();
    }
  }
}

function textOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  if (key === "Enter") return shiftKey ? "\n" : "";
  return key.length === 1 && !ctrlKey && !metaKey ? key : "";
}
