import { KEY_MILLISECONDS, type Shortcut } from "../keys";
import type { Notices } from "./notices";
import { withControl } from "./wording";

const KEYS = { send: "Enter", undo: "Z" } as const;

const isRecent = (time: number): boolean => performance.now() - time < KEY_MILLISECONDS;

/**
 * A chord pressed in the page counts once the panel hears its key let go. macOS keeps quiet about that while
 * Command is held, so this asks for a second press. The page side's word and the keys come in either order.
 */
export class SplitChord {
  readonly #notices: Notices;
  #unheard: keyof typeof KEYS | null = null;
  #heardEarlyAt = Number.NEGATIVE_INFINITY;
  #commandLetGoAt = Number.NEGATIVE_INFINITY;

  constructor(notices: Notices) {
    this.#notices = notices;
  }

  told(shortcut: keyof typeof KEYS): void {
    const wasHeard = isRecent(this.#heardEarlyAt);
    this.#heardEarlyAt = Number.NEGATIVE_INFINITY;
    if (wasHeard) return;
    this.#unheard = shortcut;
    if (isRecent(this.#commandLetGoAt)) this.#askAgain();
  }

  heard(shortcut: Shortcut): void {
    if (shortcut in KEYS && !this.#unheard) this.#heardEarlyAt = performance.now();
  }

  commandLetGo(): void {
    this.#commandLetGoAt = performance.now();
    this.#askAgain();
  }

  forget(): void {
    this.#unheard = null;
  }

  /** The panel has the keyboard by now, and hears the second press. */
  #askAgain(): void {
    if (!this.#unheard) return;
    const text = `Press ${withControl(KEYS[this.#unheard])} once more to ${this.#unheard}.`;
    this.#notices.show({ kind: "again", text });
    this.forget();
  }
}
