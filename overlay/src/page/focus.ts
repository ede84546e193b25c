import { contentWindowOf, isTop } from "./builtins";
import type { Host } from "./host";
import type { PanelLink } from "./link";
import { focusedElement } from "./tree";

/** Lends the keyboard's focus to the panel, and gives it back to what had it. */
export class Focus {
  isPointerOnPanel = false;
  readonly #host: Host;
  readonly #link: PanelLink;
  #lender: Element | null = null;

  constructor(host: Host, link: PanelLink) {
    this.#host = host;
    this.#link = link;
  }

  lend(): void {
    const isOurs = this.#isInPanel();
    if (!isOurs && (isTop || document.hasFocus())) this.#lender ??= focusedElement();
    if (!isTop) this.#link.send({ type: "focus" });
    // A frame of the page's can take the focus with no event in this document, and no new active element.
    else if (isOurs) contentWindowOf(this.#host.frame)?.focus();
    else this.#host.frame.focus({ preventScroll: true });
  }

  /** A press on the toolbar is taking it from `element`. */
  lose(element: EventTarget | undefined): void {
    if (element instanceof Element) this.#lender ??= element;
  }

  /** The reviewer has put it elsewhere themselves. */
  forget(): void {
    this.#lender = null;
  }

  giveBack(): void {
    const element = this.#lender;
    this.forget();
    if (isTop ? !this.#isInPanel() : !element) return;
    this.#host.frame.blur();
    window.focus();
    if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  }

  #isInPanel(): boolean {
    return focusedElement() === this.#host.element;
  }
}
