import { isInTextField, PASS_THROUGH, shortcutPressed } from "../keys";
import { listen } from "./builtins";
import type { Overlay } from "./overlay";
import { viewer } from "./viewer";

const POINTER = ["down", "up", "move", "cancel", "over", "out", "enter", "leave"].map(
  (end) => `pointer${end}`,
);
const MOUSE = ["up", "move", "over", "out", "enter", "leave"].map((end) => `mouse${end}`);
const FOCUS = ["focus", "blur", "focusin", "focusout"];
const TOUCH = ["touchstart", "touchmove", "touchend"];
/** Left to themselves, these would move the focus, select text or follow a link. */
const ACTING = ["mousedown", "click", "dblclick", "auxclick", "contextmenu", "dragstart"];

/** Hears input before the page does, and keeps from it what is meant for a tool or a mark. */
export class Input {
  readonly #overlay: () => Overlay | undefined;

  constructor(overlay: () => Overlay | undefined) {
    this.#overlay = overlay;
  }

  listen(): void {
    for (const type of [...POINTER, ...MOUSE, ...ACTING]) listen(window, type, this.#onPointer);
    for (const type of TOUCH) listen(window, type, this.#onPointer, { passive: true });
    for (const type of FOCUS) listen(window, type, this.#onFocus);
    for (const type of ["keydown", "keyup"]) listen(window, type, this.#onKey);
  }

  readonly #onPointer = (event: PointerEvent): void => {
    const overlay = this.#overlay();
    if (!overlay || !event.isTrusted) return;
    if (event.type === "pointerdown" || event.type === "pointermove") overlay.attend();
    const { pointer, host } = overlay;
    if (event.type === "pointermove") pointer.at = { x: event.x, y: event.y };
    if (event.type === "pointerover") overlay.notePointer();
    if (!pointer.isHeld && viewer()?.isOnControls(event)) return;
    if (overlay.tool) host.mount();
    else if (!event.composedPath().includes(host.element)) {
      if (event.type === "pointerdown") overlay.leaveNote();
      return;
    }
    event.stopImmediatePropagation();
    if (ACTING.includes(event.type)) event.preventDefault();
    if (!event.isPrimary) return;
    if (event.type === "pointerdown" && event.button === 0 && !isOnScrollbar(event)) pointer.press(event);
    else if (event.type === "pointermove") pointer.move(event);
    else if (event.type === "pointerout" && isLeaving(event, host.element)) pointer.leave();
    else if (event.type === "pointerup" || event.type === "pointercancel") {
      pointer.release(event);
      if (overlay.wantsFocus) overlay.focus.lend();
    }
  };

  readonly #onFocus = (event: FocusEvent): void => {
    const overlay = this.#overlay();
    if (!overlay || !event.isTrusted) return;
    // A modal in a shadow root opens with no other event that reaches us.
    if (event.type === "focusin" && event.composedPath().some(isHiddenModal)) overlay.host.remount();
    // The toolbar is pressed before we hear of a tool, and a menu must not close for that.
    const isForPanel = overlay.focus.isPointerOnPanel && (event.type === "blur" || event.type === "focusout");
    if (isForPanel) overlay.focus.lose(event.composedPath()[0]);
    else if (!overlay.wantsFocus) return;
    event.stopImmediatePropagation();
    // A script took the focus, and would get the rest of the note.
    if (event.type === "focusin" && event.composedPath()[0] !== overlay.host.element) overlay.focus.lend();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const overlay = this.#overlay();
    if (!overlay || !event.isTrusted) return;
    overlay.attend();
    const isDown = event.type === "keydown";
    const shortcut = isDown ? shortcutPressed(event) : undefined;
    // A click that passed through has taken the focus along, so the key is let go in the page.
    if (overlay.isPassing && (event.code === PASS_THROUGH ? !isDown : isDown)) overlay.endPassing();
    else if (overlay.isPassing && event.code === PASS_THROUGH) event.preventDefault();
    // A key that gets here while the panel should have the focus is a note's, and not the page's.
    if (
      (shortcut && overlay.takeShortcut(shortcut, isInTextField(event))) ||
      (overlay.wantsFocus && isTyping(event))
    ) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  };
}

function isTyping({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key.length === 1 && !ctrlKey && !metaKey;
}

function isHiddenModal(node: EventTarget): boolean {
  return (
    node instanceof HTMLDialogElement &&
    node.getRootNode() !== document &&
    !node.querySelector("[popover=manual]")
  );
}

function isLeaving({ target, relatedTarget }: PointerEvent, ours: Element): boolean {
  return (
    !relatedTarget || relatedTarget === ours || target === ours || relatedTarget instanceof HTMLIFrameElement
  );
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
