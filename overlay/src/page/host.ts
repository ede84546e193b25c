import { grown } from "../geometry";
import { ACCENT, AGENT_COLOR, BADGE_SIZE, type Box, INK_WIDTH } from "../protocol";
import { sheetOf } from "../sheet";
import {
  append,
  attachShadow,
  html,
  later,
  MutationObserver,
  nextFrame,
  nextSiblingOf,
  setAttribute,
} from "./builtins";
import { CLOSES_AT_A_PRESS, Homes } from "./homes";
import css from "./page.css";
import { viewer } from "./viewer";

const SHADOW_REACH = 10;

/** The one element that we add to the page, and the closed root that holds all we show. */
export class Host {
  /** A page that replaces this gets another host. */
  readonly top = document.documentElement;
  readonly element = html("div", "");
  readonly root = attachShadow(this.element, { mode: "closed" });
  readonly stage = html("div", "stage", this.root);
  /** Takes the presses that would close a popover, which no listener can keep from the browser. */
  readonly shield = html("div", "shield", this.stage);
  /** Scrolls with the document, so that marks do not trail behind it. */
  readonly documentLayer = html("div", "layer", this.stage);
  readonly viewportLayer = html("div", "layer fixed", this.stage);
  readonly frame = html("iframe", "panel");
  readonly #veils = new Set<number | string>();
  readonly #watcher = new MutationObserver(() => nextFrame(() => this.remount()));
  readonly #onPanelFrame: ((frame: HTMLIFrameElement) => void) | null;
  readonly #homes = new Homes();
  #isWanted = false;

  /** Only the top document's has a panel. */
  constructor(onPanelFrame: ((frame: HTMLIFrameElement) => void) | null) {
    this.#onPanelFrame = onPanelFrame;
    setAttribute(this.element, "popover", "manual");
    setAttribute(this.frame, "sandbox", "allow-scripts");
    setAttribute(this.frame, "title", "Annotate");
    if (onPanelFrame) append(this.stage, this.frame);
  }

  /** Until this is called, the document is as if we were not there. */
  mount(): void {
    if (this.#isWanted) return;
    this.#isWanted = true;
    const sizes = `--accent:${ACCENT};--agent:${AGENT_COLOR};--ink:${INK_WIDTH}px;--badge:${BADGE_SIZE}px`;
    this.root.adoptedStyleSheets = [sheetOf(`.stage{${sizes}}${css}`)];
    this.#hideFromHydration();
    this.remount();
  }

  /** Puts the host on top, inside whatever would make it inert or close at a press on it. Safe at any time. */
  remount(): void {
    const { element, top } = this;
    if (!this.#isWanted || top !== document.documentElement) return;
    const home = this.#homes.topmost() ?? top;
    if (!element.isConnected) append(home, element);
    // Appending would blank the panel's frame.
    else if (element.parentNode !== home) home.moveBefore(element, null);
    this.#onPanelFrame?.(this.frame);
    this.stage.classList.toggle("shielding", home.matches(CLOSES_AT_A_PRESS));
    element.inert = false;
    element.hidePopover();
    element.showPopover();
    this.stage.style.zoom = `${1 / element.currentCSSZoom}`;
    this.#watcher.disconnect();
    this.#watcher.observe(top, { childList: true, subtree: home !== top });
    if (home.getRootNode() !== document)
      this.#watcher.observe(home.getRootNode(), { childList: true, subtree: true });
    this.#watcher.observe(element, { attributeFilter: ["inert"] });
  }

  end(): void {
    this.#watcher.disconnect();
    this.element.remove();
  }

  /** The panel's frame spans the viewport, and takes the pointer only where it shows something. */
  setRegions(boxes: Box[]): void {
    const outlines = boxes
      .map((box) => grown(box, SHADOW_REACH))
      .map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
    this.frame.style.clipPath = `path("${outlines.join("") || "M0 0"}")`;
  }

  /** Hides everything for a picture. By opacity, so that keys typed meanwhile still land. */
  veil(reason: number | string, mostMilliseconds: number): void {
    this.#veils.add(reason);
    this.#drawVeil();
    later(() => this.unveil(reason), mostMilliseconds);
  }

  unveil(reason: number | string): void {
    this.#veils.delete(reason);
    this.#drawVeil();
  }

  #drawVeil(): void {
    const isOn = this.stage.classList.toggle("veiled", this.#veils.size > 0);
    viewer()?.veil(isOn);
  }

  /** React 18 throws a served document away if it finds anything after `<body>`. */
  #hideFromHydration(): void {
    const { body } = document;
    const get = (): Node | null => {
      const next = nextSiblingOf(body);
      return next === this.element ? nextSiblingOf(next) : next;
    };
    if (body) Reflect.defineProperty(body, "nextSibling", { configurable: true, get });
  }
}
