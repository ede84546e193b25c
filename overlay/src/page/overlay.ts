import { needsPanelKey, type Shortcut, type ToolName } from "../keys";
import type { FromPanel, Mode } from "../messages";
import type { Placement } from "../protocol";
import { sheetOf } from "../sheet";
import { now } from "./builtins";
import { Host } from "./host";
import { PanelLink } from "./link";
import { Marks } from "./marks/marks";
import { Comment } from "./tools/comment";
import { Eraser } from "./tools/eraser";
import { Pencil } from "./tools/pencil";
import type { Tool } from "./tools/tool";

// How long the overlay stays hidden at most, should the server never say that it has its picture.
const PLACING_VEIL_MILLISECONDS = 2000;
const LOOKING_VEIL_MILLISECONDS = 12_000;

// A frame would keep the pointer to itself, so it is marked as a whole.
const PAGE_WITH_TOOL = `
  * { cursor: crosshair !important; touch-action: pinch-zoom !important }
  iframe, embed, object { pointer-events: none !important }`;

/** The page side of one document: it shows marks, runs the tool in hand and reports to the panel. */
export class Overlay {
  readonly host: Host;
  readonly #link: PanelLink;
  readonly #marks: Marks;
  readonly #tools: Record<ToolName, Tool>;
  readonly #toolSheet = sheetOf(PAGE_WITH_TOOL);
  #mode: Mode = { tool: null, openToken: null, isEngaged: false, isCurrentTab: true };
  #focusToRestore: Element | null = null;

  constructor(portSecret: string) {
    const link = new PanelLink(portSecret, (message) => this.#receive(message));
    const host = new Host((frame) => link.connect(frame));
    const marks = new Marks(host, (box) => link.send({ type: "spot", box }));
    const place = (placement: Placement, element: Element, capture: boolean): void => {
      if (capture) host.veil(placement.anchor.token, PLACING_VEIL_MILLISECONDS);
      link.send({ type: "placed", placement, capture, at: now() });
      marks.addDraft(placement, element);
    };
    this.host = host;
    this.#link = link;
    this.#marks = marks;
    this.#tools = {
      comment: new Comment(host, place),
      pencil: new Pencil(host, marks, place),
      erase: new Eraser(marks, (id) => link.send({ type: "erase", id })),
    };
    host.mount();
  }

  get tool(): Tool | undefined {
    return this.#mode.tool ? this.#tools[this.#mode.tool] : undefined;
  }

  /** Returns false for a key that is the page's to handle. */
  takeShortcut(shortcut: Shortcut): boolean {
    if ((shortcut === "escape" || shortcut === "send") && !this.#mode.isEngaged) return false;
    // Taken at once, so that the page hears no blur and the very next click is already a mark.
    if (shortcut === "comment" || shortcut === "pencil") {
      this.#setMode({ ...this.#mode, tool: shortcut, isEngaged: true });
    }
    if (!needsPanelKey(shortcut)) this.#link.send({ type: "shortcut", shortcut });
    if (shortcut !== "escape") this.focusPanel();
    return true;
  }

  focusPanel(): void {
    if (document.activeElement !== this.host.element) this.#focusToRestore ??= document.activeElement;
    this.host.frame.focus({ preventScroll: true });
  }

  attend(): void {
    if (this.#mode.isCurrentTab) return;
    this.#mode.isCurrentTab = true;
    this.#link.send({ type: "attend" });
  }

  end(): void {
    this.#setMode({ ...this.#mode, tool: null });
    this.#marks.show([]);
    this.host.end();
  }

  #receive(message: FromPanel): void {
    switch (message.type) {
      case "mode":
        this.#setMode(message.mode);
        break;
      case "shapes":
        this.#marks.show(message.shapes);
        break;
      case "regions":
        this.host.setRegions(message.boxes);
        break;
      case "look":
        if (message.veiled) this.host.veil(message.ticket, LOOKING_VEIL_MILLISECONDS);
        this.#link.send({ type: "sighted", ticket: message.ticket, sighting: this.#marks.sighting() });
        break;
      case "unveil":
        this.host.unveil(message.reason);
    }
  }

  #setMode(mode: Mode): void {
    const before = this.#mode;
    if (mode.tool !== before.tool) {
      this.tool?.putDown?.();
      this.host.stage.dataset.tool = mode.tool ?? "";
      const others = document.adoptedStyleSheets.filter((sheet) => sheet !== this.#toolSheet);
      document.adoptedStyleSheets = mode.tool ? [...others, this.#toolSheet] : others;
    }
    this.#mode = mode;
    this.#marks.setOpen(mode.openToken);
    if (before.isEngaged && !mode.isEngaged) this.#restoreFocus();
    if (mode.tool && mode.tool !== before.tool) this.focusPanel();
  }

  #restoreFocus(): void {
    const element = this.#focusToRestore;
    this.#focusToRestore = null;
    if (document.activeElement !== this.host.element) return;
    this.host.frame.blur();
    window.focus();
    if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  }
}
