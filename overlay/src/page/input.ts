import { shortcutOf } from "../keys";
import { listen } from "./builtins";
import type { Overlay } from "./overlay";

const POINTER = ["down", "up", "move", "cancel", "over", "out", "enter", "leave"].map(
  (end) => `pointer${end}`,
);
const MOUSE = ["up", "move", "over", "out", "enter", "leave"].map((end) => `mouse${end}`);
const FOCUS = ["focus", "blur", "focusin", "focusout"];
const TOUCH = ["touchstart", "touchmove", "touchend"];
/** Left to themselves, these would move the focus, select text or follow a link. */
const ACTING = ["mousedown", "click", "dblclick", "auxclick", "contextmenu", "dragstart"];

/** Hears input before the page does, and keeps it from the page while a tool is in hand. */
export class Input {
  readonly #overlay: () => Overlay | undefined;

  constructor(overlay: () => Overlay | undefined) {
    this.#overlay = overlay;
  }

  listen(): void {
    for (const type of [...POINTER, ...MOUSE, ...FOCUS, ...ACTING]) listen(window, type, this.#onEvent);
    for (const type of TOUCH) listen(window, type, this.#onEvent, { passive: true });
    listen(window, "keydown", this.#onKey);
  }

  readonly #onEvent = (event: Event): void => {
    const overlay = this.#overlay();
    if (!overlay || !event.isTrusted) return;
    if (event.type === "pointerdown" || event.type === "pointermove") overlay.attend();
    const { tool } = overlay;
    if (!tool) return;
    event.stopImmediatePropagation();
    if (ACTING.includes(event.type)) event.preventDefault();
    const pointer = event as PointerEvent;
    switch (event.type) {
      case "pointerdown":
        if (pointer.button === 0 && pointer.isPrimary && !isOnScrollbar(pointer)) tool.press?.(pointer);
        break;
      case "pointermove":
        if (pointer.isPrimary) tool.move?.(pointer);
        break;
      case "pointerup":
      case "pointercancel":
        if (pointer.isPrimary) tool.release?.(pointer);
        overlay.focusPanel();
        break;
      case "pointerout":
        if (!pointer.relatedTarget || pointer.relatedTarget === overlay.host.element) tool.leave?.();
        break;
      case "focusin":
        // A script took the focus, and would get the rest of the note.
        if (event.target !== overlay.host.element) overlay.focusPanel();
    }
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const overlay = this.#overlay();
    if (!overlay || !event.isTrusted) return;
    overlay.attend();
    const shortcut = event.isComposing ? undefined : shortcutOf(event);
    if (shortcut && overlay.takeShortcut(shortcut)) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  };
}

function isOnScrollbar(event: PointerEvent): boolean {
  const target = event.composedPath()[0];
  if (!(target instanceof HTMLElement)) return false;
  const isRoot = target === document.documentElement;
  const [x, y] = isRoot ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  const scrolls = isRoot || /auto|scroll/.test(getComputedStyle(target).overflow);
  return (
    scrolls &&
    ((target.scrollHeight > target.clientHeight && (x < 0 || x >= target.clientWidth)) ||
      (target.scrollWidth > target.clientWidth && y >= target.clientHeight))
  );
}
