import { shortcutOf } from "../keys";
import type { Review } from "./review";

const HOLD_MILLISECONDS = 400;

/** Input outruns messages on a busy page, so a note's first keys can come before its box. This keeps them. */
export class TypeAhead {
  readonly #review: Review;
  #held: { event: KeyboardEvent; at: number }[] = [];
  #timer: number | undefined;

  constructor(review: Review) {
    this.#review = review;
    review.placedAt.subscribe((placedAt) => this.#replay(placedAt));
  }

  /** Returns whether the key was held back. Once text is, the keys that end a note wait their turn too. */
  holds(event: KeyboardEvent): boolean {
    if (!this.#review.isMarking || this.#review.drafts.open.value) return false;
    const shortcut = shortcutOf(event);
    const endsNote = shortcut === "send" || shortcut === "escape";
    if (shortcut ? !endsNote || !this.#held.length : textOf(event) === "" && event.key !== "Enter")
      return false;
    this.#held.push({ event, at: Date.now() });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#replay(Number.POSITIVE_INFINITY), HOLD_MILLISECONDS);
    return true;
  }

  #replay(placedAt: number): void {
    const { drafts } = this.#review;
    for (const { event, at } of this.#held.splice(0)) {
      const [shortcut, draft] = [shortcutOf(event), drafts.open.value];
      if (shortcut) this.#review.perform(shortcut);
      else if (!draft || at < placedAt) continue;
      else if (textOf(event)) drafts.write(draft, draft.note.value + textOf(event));
      else drafts.close();
    }
  }
}

function textOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  if (key === "Enter") return shiftKey ? "\n" : "";
  return key.length === 1 && !ctrlKey && !metaKey ? key : "";
}
