import { createElement, type IconNode, Minus, Plus, Scan } from "lucide";
import type { View } from "./view";

const STEP = Math.SQRT2;
/** A wheel's notch is about 100 and a pinch comes in ones, so a notch is cut down to a step. */
const WHEEL = { most: 35, perDoubling: 70 };

/** The zoom's buttons and keys, the wheel, and dragging to pan. */
export class Controls {
  readonly bar = document.createElement("nav");
  readonly #view: View;
  readonly #reading = document.createElement("output");

  constructor(view: View) {
    this.#view = view;
    this.bar.ariaLabel = "Zoom";
    const [out, closer, fit] = [
      () => view.zoomTo(view.zoom / STEP),
      () => view.zoomTo(view.zoom * STEP),
      () => view.zoomTo(1),
    ];
    this.bar.append(
      button("Zoom out", "-", Minus, out),
      this.#reading,
      button("Zoom in", "+", Plus, closer),
      button("Fit the window", "0", Scan, fit),
    );
    const keys: Record<string, () => void> = { "-": out, "+": closer, "=": closer, 0: fit };
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => !(ctrlKey || metaKey) && keys[key]?.());
    addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    view.desk.addEventListener("pointerdown", ({ pointerId, pointerType }) => {
      // A finger scrolls by itself.
      if (pointerType !== "touch") view.desk.setPointerCapture(pointerId);
    });
    view.desk.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
      if (view.desk.hasPointerCapture(pointerId)) scrollBy(-movementX, -movementY);
    });
    this.update();
  }

  update(): void {
    this.#reading.value = `${Math.round(this.#view.zoom * 100)}%`;
  }

  /** A pinch on a trackpad comes as the wheel with Ctrl. */
  #onWheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), WHEEL.most);
    this.#view.zoomTo(this.#view.zoom * 2 ** (-turn / WHEEL.perDoubling), event);
  }
}

function button(name: string, key: string, icon: IconNode, act: () => void): HTMLButtonElement {
  const element = document.createElement("button");
  element.ariaLabel = name;
  element.title = `${name} (${key})`;
  element.append(createElement(icon, { "aria-hidden": "true" }));
  element.addEventListener("click", act);
  // An open note keeps the keyboard.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  return element;
}
