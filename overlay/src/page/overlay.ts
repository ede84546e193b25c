import { isMarkingTool, needsPanelKey, type Shortcut, type ToolName } from "../keys";
import type { FromPanel, Mode } from "../messages";
import { sheetOf } from "../sheet";
import { contentWindowOf } from "./builtins";
import { Host } from "./host";
import { PanelLink } from "./link";
import { Marks } from "./marks/marks";
import { Pointer } from "./pointer";
import { Proposals } from "./proposals";
import { Comment } from "./tools/comment";
import { Eraser } from "./tools/eraser";
import { Outline } from "./tools/outline";
import { Pencil } from "./tools/pencil";
import { Ruler } from "./tools/ruler";
import type { Tool } from "./tools/tool";

/** How long the overlay stays hidden at most, should the server never say that it has its picture. */
const LOOKING_VEIL_MILLISECONDS = 12_000;

// A frame would keep the pointer to itself, so it is marked as a whole.
const PAGE_WITH_TOOL = `
  * { cursor: crosshair !important; touch-action: pinch-zoom !important }
  iframe, embed, object { pointer-events: none !important }`;

/** The page side of one document: it shows marks, runs the tool in hand and reports to the panel. */
export class Overlay {
  readonly host: Host;
  readonly pointer: Pointer;
  isPassing = false;
  readonly #link: PanelLink;
  readonly #marks: Marks;
  readonly #tools: Record<ToolName, Tool>;
  readonly #toolSheet = sheetOf(PAGE_WITH_TOOL);
  #mode: Mode = { tool: null, open: null, isEngaged: false, canSend: false, isCurrentTab: true };
  #focusToRestore: Element | null = null;

  constructor(portSecret: string) {
    const link = new PanelLink(portSecret, (message) => this.#receive(message));
    const host = new Host((frame) => link.connect(frame));
    const marks = new Marks(host, (box) => link.send({ type: "spot", box }));
    const kit = { host, marks, outline: new Outline(host), propose: new Proposals(host, marks, link) };
    this.host = host;
    this.pointer = new Pointer(kit, () => this.tool);
    this.#link = link;
    this.#marks = marks;
    this.#tools = {
      comment: new Comment(kit),
      pencil: new Pencil(kit),
      box: new Ruler(kit, "box"),
      arrow: new Ruler(kit, "arrow"),
      erase: new Eraser(kit),
    };
    host.mount();
  }

  /** The tool that has the pointer. */
  get tool(): Tool | undefined {
    return this.#mode.tool && !this.isPassing ? this.#tools[this.#mode.tool] : undefined;
  }

  get wantsFocus(): boolean {
    return !this.isPassing && (this.#mode.tool !== null || this.#mode.open !== null);
  }

  /** Returns false for a key that is the page's to handle. */
  takeShortcut(shortcut: Shortcut, isInTextField: boolean): boolean {
    const isOurs = this.#mode.isEngaged || (shortcut === "send" && this.#mode.canSend && !isInTextField);
    if (["escape", "send", "undo"].includes(shortcut) && !isOurs) return false;
    // Taken at once, so that the page hears no blur and the very next click is already a mark.
    if (isMarkingTool(shortcut)) this.#setMode({ ...this.#mode, tool: shortcut, isEngaged: true });
    if (!needsPanelKey(shortcut)) this.#link.send({ type: "shortcut", shortcut });
    if (shortcut !== "escape") this.focusPanel();
    return true;
  }

  /** Lends the pointer to the page, or takes it back, with the tool still in hand. */
  pass(isOn: boolean): void {
    this.#switchTool(() => {
      this.isPassing = isOn && this.#mode.tool !== null;
    });
  }

  leaveNote(): void {
    if (this.#mode.open === null) return;
    this.#mode = { ...this.#mode, open: null };
    this.#focusToRestore = null;
    this.#link.send({ type: "left" });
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
      case "pass":
        this.pass(message.isOn);
        break;
      case "reveal":
        this.#marks.reveal(message.id);
        break;
      case "look":
        if (message.veiled) this.host.veil(message.ticket, LOOKING_VEIL_MILLISECONDS);
        this.#link.send({ type: "sighted", ticket: message.ticket, sighting: this.#marks.sighting() });
        break;
      case "unveil":
        this.host.unveil(message.reason);
        break;
      case "blurred":
        // A frame of the page's can take the focus with no event in this document, and no new active element.
        if (this.wantsFocus && document.hasFocus()) contentWindowOf(this.host.frame)?.focus();
        break;
      case "ping":
        this.#link.send({ type: "pong" });
    }
  }

  #setMode(mode: Mode): void {
    const before = this.#mode;
    this.#switchTool(() => {
      this.#mode = mode;
      this.isPassing &&= mode.tool === before.tool;
    });
    this.#marks.setOpen(mode.open);
    if (before.isEngaged && !mode.isEngaged) this.#restoreFocus();
    if (mode.open !== null && mode.open !== before.open) this.focusPanel();
  }

  #switchTool(change: () => void): void {
    const before = this.tool;
    change();
    if (this.tool === before) return;
    this.pointer.abandon(before);
    this.host.stage.dataset.tool = this.isPassing ? "passing" : (this.#mode.tool ?? "");
    const others = document.adoptedStyleSheets.filter((sheet) => sheet !== this.#toolSheet);
    document.adoptedStyleSheets = this.tool ? [...others, this.#toolSheet] : others;
    if (this.tool) this.focusPanel();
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
