import { clamp } from "../../geometry";
import { later } from "../builtins";
import type { Changes } from "./changes";
import type { Tether } from "./tether";

/** Times as long as a search took, so that searching never has more than a twentieth of the main thread. */
const REST = 19;
const FIRST_RETRY_MILLISECONDS = 150;
const LAST_RETRY_MILLISECONDS = 4000;

/** Decides when to search. A search reads the whole page, so a restless page must not start one each frame. */
export class Seeker {
  readonly #tethers: () => Tether[];
  readonly #onSearched: () => void;
  #isResting = false;
  #isRetryDue = false;
  #lastRetry = { at: 0, after: 0 };

  /** `onSearched` follows a search that was put off. */
  constructor(tethers: () => Tether[], onSearched: () => void) {
    this.#tethers = tethers;
    this.#onSearched = onSearched;
  }

  notice(changes: Changes): void {
    for (const tether of this.#tethers()) tether.notice(changes);
    this.#searchAndRest();
    if (this.#detached().length) this.#retryLater();
  }

  /** For someone who is waiting to hear where the marks are. */
  searchNow(): void {
    for (const tether of this.#tethers()) if (tether.needsSearch || !tether.element) tether.search();
  }

  #detached(): Tether[] {
    return this.#tethers().filter(({ element }) => !element);
  }

  /** Returns whether it searched. */
  #searchAndRest(): boolean {
    const inNeed = this.#tethers().filter(({ needsSearch }) => needsSearch);
    if (this.#isResting || !inNeed.length) return false;
    const started = performance.now();
    for (const tether of inNeed) tether.search();
    this.#isResting = true;
    const wake = (): void => {
      this.#isResting = false;
      if (this.#searchAndRest()) this.#onSearched();
    };
    later(wake, REST * (performance.now() - started));
    return true;
  }

  /** An element can come back without a word of its own. The longer the page goes on changing, the later we look. */
  #retryLater(): void {
    if (this.#isRetryDue) return;
    this.#isRetryDue = true;
    const wasQuiet = performance.now() - this.#lastRetry.at > LAST_RETRY_MILLISECONDS;
    const doubled = wasQuiet ? 0 : 2 * this.#lastRetry.after;
    const after = clamp(doubled, FIRST_RETRY_MILLISECONDS, LAST_RETRY_MILLISECONDS);
    later(() => {
      this.#isRetryDue = false;
      this.#lastRetry = { at: performance.now(), after };
      for (const tether of this.#detached()) tether.needsSearch = true;
      if (this.#searchAndRest()) this.#onSearched();
    }, after);
  }
}
