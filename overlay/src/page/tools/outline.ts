import { componentOf } from "../../source/steps";
import { html, listen } from "../builtins";
import { nameOf } from "../describe/element";
import { stableClassesOf } from "../describe/selector";
import { tidy, visibleText } from "../describe/text";
import type { Host } from "../host";
import { type Caption, viewer } from "../viewer";

const LABEL_HEIGHT = 26;

/** Shows which element the pointer means. */
export class Outline {
  readonly #frame: HTMLElement;
  readonly #label: HTMLElement;
  #named: Element | null = null;

  constructor(host: Host) {
    this.#frame = html("div", "outline", host.viewportLayer);
    this.#label = html("div", "label", this.#frame);
    this.hide();
    listen(document, "scroll", () => this.hide(), { passive: true });
  }

  show(element: Element, { isNamed = true } = {}): void {
    const part = viewer()?.captionOf(element);
    if (part === null) {
      this.hide();
      return;
    }
    const { x, y, width, height } = part?.box ?? element.getBoundingClientRect();
    if (isNamed && element !== this.#named) {
      const { tag, words } = part ?? captionOf(element);
      this.#named = element;
      this.#label.replaceChildren(words);
      this.#label.dataset.tag = tag;
    }
    this.#frame.style.cssText = `translate:${x}px ${y}px;width:${width}px;height:${height}px`;
    this.#label.hidden = !isNamed;
    this.#frame.hidden = false;
    const top = y >= LABEL_HEIGHT ? -LABEL_HEIGHT : Math.min(height + 4, innerHeight - LABEL_HEIGHT - y);
    // Kept in view by a share of its own width, because measuring that would force a layout at every move.
    const across = `clamp(${-x}px, ${(visualViewport?.width ?? innerWidth) - x}px - 100%, max(0px, ${-x}px))`;
    this.#label.style.cssText = `left:0;top:${top}px;translate:${across}`;
  }

  hide(): void {
    this.#named = null;
    this.#frame.hidden = true;
  }
}

function captionOf(element: Element): Omit<Caption, "box"> {
  return {
    tag: [componentOf(element), element.localName].filter(Boolean).join(" › "),
    words: tidy(nameOf(element)) || visibleText(element) || (stableClassesOf(element)[0] ?? ""),
  };
}
