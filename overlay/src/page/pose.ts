import { isTop, nextFrame } from "./builtins";
import { pathTo } from "./describe/selector";
import type { PanelLink } from "./link";
import { isPageItself, isSeen, lineage } from "./tree";

const MOST_FRAMES = 120;

/** Keeps what is hovered and focused so while a tool is in hand. Scripts hear nothing; styles need the server. */
export class Pose {
  readonly #link: PanelLink;
  readonly #ours: Element;
  #hovered: Element | null = null;

  constructor(link: PanelLink, ours: Element) {
    this.#link = link;
    this.#ours = ours;
  }

  hold(): void {
    this.#hovered = this.#innermost(":is(:hover)");
    const [hovered = [], focused = []] = [this.#hovered, this.#innermost(":focus")].map((element) =>
      element ? pathTo(element) : [],
    );
    if (hovered.length || focused.length) this.#link.send({ type: "pose", frames: [], hovered, focused });
  }

  holds(element: Element): boolean {
    return !!this.#hovered && lineage(this.#hovered).includes(element);
  }

  /** For what the pointer has opened since, and the mark on it has closed. Calls back once it shows again. */
  bringBack(element: Element, onShown: () => void, frames = MOST_FRAMES): void {
    if (frames === MOST_FRAMES)
      this.#link.send({ type: "pose", frames: [], hovered: pathTo(element), focused: [] });
    if (isSeen(element)) onShown();
    else if (frames) nextFrame(() => this.bringBack(element, onShown, frames - 1));
  }

  /** Tells the page's scripts, at last, that the pointer has moved on to `now`. */
  release(now: Element | null): void {
    if (isTop) this.#link.send({ type: "pose", frames: [], hovered: [], focused: [] });
    const still = new Set(now ? lineage(now) : []);
    const left = (this.#hovered ? lineage(this.#hovered) : []).filter((element) => !still.has(element));
    this.#hovered = null;
    for (const device of ["pointer", "mouse"]) {
      left[0]?.dispatchEvent(
        new PointerEvent(`${device}out`, { bubbles: true, composed: true, relatedTarget: now }),
      );
      for (const element of left)
        element.dispatchEvent(new PointerEvent(`${device}leave`, { relatedTarget: now }));
    }
  }

  #innermost(selector: string, root: ParentNode = document): Element | null {
    const found = [...root.querySelectorAll(selector)].at(-1);
    if (!found || found === this.#ours || isPageItself(found)) return null;
    return (found.shadowRoot && this.#innermost(selector, found.shadowRoot)) ?? found;
  }
}
