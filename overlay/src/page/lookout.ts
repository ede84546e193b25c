import { IntersectionObserver, listen } from "./builtins";

/** Says when any of some elements is in view: as it gets there, and after any scroll or resize. */
export class Lookout {
  readonly #onSight: () => void;
  readonly #inView = new Set<Element>();
  readonly #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) this.#inView[isIntersecting ? "add" : "delete"](target);
    this.report();
  });

  constructor(onSight: () => void) {
    this.#onSight = onSight;
    listen(document, "scrollend", () => this.report(), { passive: true });
    listen(window, "resize", () => this.report(), { passive: true });
  }

  watch(elements: Element[]): void {
    this.#observer.disconnect();
    this.#inView.clear();
    for (const element of elements) this.#observer.observe(element);
  }

  report(): void {
    if (this.#inView.size) this.#onSight();
  }
}
