import { later, listen, MutationObserver, nextFrame, ResizeObserver } from "../builtins";
import { rootOf } from "../tree";

const MOVING_EVENTS = ["scroll", "resize", "load", "transitionend", "animationend", "toggle"];
const VERIFY_MILLISECONDS = 150;
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** Says when marks may have moved, once a frame at most. A page with no marks is not watched. */
export class Watcher {
  readonly #onChange: (contentChanged: boolean) => void;
  readonly #mutations = new MutationObserver(() => this.#contentChanged());
  readonly #sizes = new ResizeObserver(() => this.#contentChanged());
  #listening: AbortController | undefined;
  #watched = new Set<Element>();
  #isFrameDue = false;
  #isVerifyDue = false;

  constructor(onChange: (contentChanged: boolean) => void) {
    this.#onChange = onChange;
  }

  watch(elements: Element[]): void {
    if (!this.#listening) {
      this.#listening = new AbortController();
      const options = { passive: true, signal: this.#listening.signal };
      // `load` and `toggle` of an element stop short of the window, and `resize` is the window's own.
      for (const type of MOVING_EVENTS)
        listen(type === "resize" ? window : document, type, this.#moved, options);
      listen(document.fonts, "loadingdone", this.#moved, options);
      this.#mutations.observe(document, EVERYTHING);
    }
    const wanted = new Set([document.documentElement, ...elements]);
    for (const element of this.#watched.difference(wanted)) this.#sizes.unobserve(element);
    for (const element of wanted.difference(this.#watched)) {
      this.#sizes.observe(element);
      this.#mutations.observe(rootOf(element), EVERYTHING);
    }
    this.#watched = wanted;
  }

  stop(): void {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#mutations.disconnect();
    this.#sizes.disconnect();
    this.#watched.clear();
  }

  readonly #moved = (): void => {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    nextFrame(() => {
      this.#isFrameDue = false;
      this.#onChange(false);
    });
  };

  #contentChanged(): void {
    this.#moved();
    if (this.#isVerifyDue) return;
    this.#isVerifyDue = true;
    later(() => {
      this.#isVerifyDue = false;
      this.#onChange(true);
    }, VERIFY_MILLISECONDS);
  }
}
