import { clamp } from "../../geometry";
import type { Point } from "../../protocol";
import { html, listen } from "../builtins";
import { nameOf } from "../describe/element";
import { stableClassesOf } from "../describe/selector";
import { tidy, visibleText } from "../describe/text";
import type { Host } from "../host";
import { Picker } from "../pick";
import { placementOf } from "../placement";
import { lineage } from "../tree";
import type { Place, Tool } from "./tool";

const LEVELS = 4;
const LABEL_ROOM = { width: 280, height: 26 };

/** Outlines and names the element under the pointer, and pins a note on it. */
export class Comment implements Tool {
  readonly #host: Host;
  readonly #place: Place;
  readonly #outline: HTMLElement;
  readonly #label: HTMLElement;
  #pointer: Point | null = null;
  #named: Element | null = null;
  #isPressed = false;

  constructor(host: Host, place: Place) {
    this.#host = host;
    this.#place = place;
    this.#outline = html("div", "outline", host.viewportLayer);
    this.#label = html("div", "label", this.#outline);
    this.#outline.hidden = true;
    listen(document, "scroll", () => this.#pointer && this.#show(this.#pointer), { passive: true });
  }

  press(): void {
    this.#isPressed = true;
  }

  move({ x, y }: PointerEvent): void {
    this.#show({ x, y });
  }

  release({ x, y, type }: PointerEvent): void {
    const element = this.#isPressed && type === "pointerup" && new Picker(this.#host.element).at({ x, y });
    this.#isPressed = false;
    if (!element) return;
    this.leave();
    const shape = { kind: "pin" as const, box: { x, y, width: 0, height: 0 }, strokes: [] };
    this.#place(placementOf(shape, [element, ...lineage(element).slice(1, LEVELS)]), element, true);
  }

  leave(): void {
    this.#pointer = this.#named = null;
    this.#outline.hidden = true;
  }

  putDown(): void {
    this.#isPressed = false;
    this.leave();
  }

  #show(pointer: Point): void {
    const element = new Picker(this.#host.element).at(pointer);
    if (!element) {
      this.leave();
      return;
    }
    const { x, y, width, height } = element.getBoundingClientRect();
    if (element !== this.#named) {
      this.#label.replaceChildren(
        tidy(nameOf(element)) || visibleText(element) || (stableClassesOf(element)[0] ?? ""),
      );
      this.#label.dataset.tag = element.localName;
    }
    this.#pointer = pointer;
    this.#named = element;
    const labelX = clamp(x, 0, Math.max(0, innerWidth - LABEL_ROOM.width));
    const below = Math.min(y + height + 4, innerHeight - LABEL_ROOM.height);
    const labelY = y >= LABEL_ROOM.height ? y - LABEL_ROOM.height : below;
    this.#outline.style.cssText = `translate:${x}px ${y}px;width:${width}px;height:${height}px`;
    this.#label.style.cssText =
      labelX < x ? `right:0;top:${labelY - y}px` : `left:${labelX - x}px;top:${labelY - y}px`;
    this.#outline.hidden = false;
  }
}
