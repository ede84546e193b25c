import { grown } from "../geometry";
import { ACCENT, BADGE_SIZE, type Box, INK_WIDTH } from "../protocol";
import { sheetOf } from "../sheet";
import { append, attachShadow, html, later, MutationObserver, nextFrame, setAttribute } from "./builtins";
import css from "./page.css";

const SHADOW_REACH = 10;

/** The one element that we add to the page, and the closed root that holds all we show. */
export class Host {
  /** A page that replaces this gets another host. */
  readonly top = document.documentElement;
  readonly element = html("div", "");
  readonly root = attachShadow(this.element, { mode: "closed" });
  readonly stage = html("div", "stage", this.root);
  /** Scrolls with the document, so that marks do not trail behind it. */
  readonly documentLayer = html("div", "layer", this.stage);
  readonly viewportLayer = html("div", "layer fixed", this.stage);
  readonly frame = html("iframe", "panel");
  readonly #veils = new Set<number | string>();
  readonly #watcher = new MutationObserver(() => nextFrame(() => this.mount()));
  readonly #onPanelFrame: (frame: HTMLIFrameElement) => void;

  constructor(onPanelFrame: (frame: HTMLIFrameElement) => void) {
    this.#onPanelFrame = onPanelFrame;
    setAttribute(this.element, "popover", "manual");
    setAttribute(this.frame, "sandbox", "allow-scripts");
    setAttribute(this.frame, "title", "Annotate");
    append(this.stage, this.frame);
    const sizes = `--accent:${ACCENT};--ink:${INK_WIDTH}px;--badge:${BADGE_SIZE}px`;
    this.root.adoptedStyleSheets = [sheetOf(`.stage{${sizes}}${css}`)];
  }

  /** Puts the host on top, inside whatever would otherwise make it inert. Safe to call at any time. */
  mount(): void {
    const { element, top } = this;
    if (top !== document.documentElement) return;
    const home = [...document.querySelectorAll(":modal")].findLast(canHoldChildren) ?? top;
    if (!element.isConnected) append(home, element);
    // Appending would blank the panel's frame.
    else if (element.parentNode !== home) home.moveBefore(element, null);
    this.#onPanelFrame(this.frame);
    element.inert = false;
    element.hidePopover();
    element.showPopover();
    this.stage.style.zoom = `${1 / element.currentCSSZoom}`;
    this.#watcher.disconnect();
    this.#watcher.observe(top, { childList: true, subtree: home !== top });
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
    this.stage.classList.add("veiled");
    later(() => this.unveil(reason), mostMilliseconds);
  }

  unveil(reason: number | string): void {
    this.#veils.delete(reason);
    this.stage.classList.toggle("veiled", this.#veils.size > 0);
  }
}

function canHoldChildren(element: Element): boolean {
  return !element.matches("video, img, canvas, iframe, svg") && !element.shadowRoot;
}
