import { Changes } from "../anchor/changes";
import type { Tether } from "../anchor/tether";
import { listen, MutationObserver, nextFrame, ResizeObserver } from "../builtins";

const MOVING_EVENTS = ["scroll", "transitionend", "animationend", "toggle"];
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** Says when marks may have moved, and what changed, once a frame at most. A page with no marks is not watched. */
export class Watcher {
  readonly #onChanges: (changes: Changes) => void;
  readonly #onMove: () => void;
  readonly #mutations = new MutationObserver((records) => this.#gather().add(records));
  readonly #sizes = new ResizeObserver((entries) => this.#gather().addResized(entries));
  #listening: AbortController | undefined;
  #elements = new Set<Element>();
  #roots = new WeakSet<Node>();
  #changes: Changes | undefined;
  #isFrameDue = false;

  constructor(onChanges: (changes: Changes) => void, onMove: () => void) {
    this.#onChanges = onChanges;
    this.#onMove = onMove;
  }

  watch(tethers: Tether[]): void {
    this.#listening ??= this.#listen();
    const options = { passive: true, signal: this.#listening.signal };
    const wanted = new Set([document.documentElement, ...tethers.flatMap(({ element }) => element ?? [])]);
    for (const element of this.#elements.difference(wanted)) this.#sizes.unobserve(element);
    for (const element of wanted.difference(this.#elements)) this.#sizes.observe(element);
    this.#elements = wanted;
    for (const root of [document, ...tethers.flatMap(({ roots }) => roots)]) {
      if (this.#roots.has(root)) continue;
      this.#mutations.observe(root, EVERYTHING);
      // Scrolling in a shadow tree is not heard outside it.
      for (const type of MOVING_EVENTS) listen(root, type, this.#moved, options);
      this.#roots.add(root);
    }
  }

  stop(): void {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#mutations.disconnect();
    this.#sizes.disconnect();
    this.#elements.clear();
    this.#roots = new WeakSet();
  }

  /** Reports the changes so far, without waiting for the frame. */
  flush(): void {
    const changes = this.#changes;
    this.#changes = undefined;
    if (changes) this.#onChanges(changes);
  }

  #listen(): AbortController {
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    const restyled = (): void => this.#gather().addEverything();
    listen(document.fonts, "loadingdone", this.#moved, options);
    // An element's `load` stops short of the window.
    listen(document, "load", restyled, options);
    listen(window, "resize", restyled, options);
    return listening;
  }

  #gather(): Changes {
    this.#moved();
    this.#changes ??= new Changes();
    return this.#changes;
  }

  readonly #moved = (): void => {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    nextFrame(() => {
      this.#isFrameDue = false;
      this.flush();
      this.#onMove();
    });
  };
}
