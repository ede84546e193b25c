import { isMarkingTool, type Shortcut, type ToolName } from "../keys";
import type { FromPanel, Mode } from "../messages";
import { isTop, listen, nextFrame } from "./builtins";
import { Focus } from "./focus";
import type { Frames } from "./frames";
import { Host } from "./host";
import type { PanelLink } from "./link";
import { Lookout } from "./lookout";
import { Marks } from "./marks/marks";
import { Picker } from "./pick";
import { pinAtPath } from "./placement";
import { Pointer } from "./pointer";
import { Pose } from "./pose";
import { Proposals } from "./proposals";
import { Stillness } from "./stillness";
import { ToolSheet } from "./tool-sheet";
import { Comment } from "./tools/comment";
import { Eraser } from "./tools/eraser";
import { Outline } from "./tools/outline";
import { Pencil } from "./tools/pencil";
import { Ruler } from "./tools/ruler";
import type { Tool } from "./tools/tool";
import { viewer } from "./viewer";

/** How long the overlay stays hidden at most, should the server never say that it has its picture. */
const LOOKING_VEIL_MILLISECONDS = 12_000;

const AT_REST: Mode = {
  tool: null,
  open: null,
  isEngaged: false,
  canSend: false,
  isCurrentTab: true,
  isPaused: false,
};

/** The page side of one document: it shows marks, runs the tool in hand and reports to the panel. */
export class Overlay {
  readonly host: Host;
  readonly pointer: Pointer;
  readonly focus: Focus;
  isPassing = false;
  readonly #link: PanelLink;
  readonly #frames: Frames;
  readonly #marks: Marks;
  readonly #pose: Pose;
  readonly #propose: Proposals;
  readonly #lookout = new Lookout(() => this.#link.send({ type: "in view" }));
  readonly #tools: Record<ToolName, Tool>;
  readonly #toolSheet = new ToolSheet();
  readonly #stillness = new Stillness();
  #mode = AT_REST;
  /** A tool that was taken here. Until the panel has heard of it, the modes that it sends are out of date. */
  #unheardOf: ToolName | null = null;

  constructor(link: PanelLink, frames: Frames, onPanelFrame: ((frame: HTMLIFrameElement) => void) | null) {
    const host = new Host(onPanelFrame);
    const marks = new Marks(
      host,
      (box) => link.send({ type: "spot", box }),
      (ids) => link.send({ type: "detached", ids }),
    );
    const pose = new Pose(link, host.element);
    const kit = { host, marks, outline: new Outline(host), propose: new Proposals(host, marks, link, pose) };
    this.host = host;
    this.pointer = new Pointer(kit, () => this.tool);
    this.focus = new Focus(host, link);
    this.#link = link;
    this.#frames = frames;
    this.#marks = marks;
    this.#pose = pose;
    this.#tools = {
      comment: new Comment(kit),
      pencil: new Pencil(kit),
      box: new Ruler(kit, "box"),
      arrow: new Ruler(kit, "arrow"),
      erase: new Eraser(kit),
    };
    this.#propose = kit.propose;
    viewer()?.watch(() => {
      kit.outline.hide();
      marks.layOut();
      this.#lookout.report();
    });
    const shifted = () =>
      this.#mode.open !== null && frames.elements.length && link.send({ type: "shifted" });
    listen(document, "scroll", shifted, { passive: true });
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
    if (!this.#link.isConnected || (["escape", "send", "undo"].includes(shortcut) && !isOurs)) return false;
    this.#link.send({ type: "shortcut", shortcut });
    // Taken at once, so that the page hears no blur and the very next click is already a mark.
    if (isMarkingTool(shortcut)) {
      this.#unheardOf = shortcut;
      this.#setMode(this.#mode);
    }
    if (shortcut !== "escape") this.focus.lend();
    return true;
  }

  /** Lends the pointer to the page, or takes it back, with the tool still in hand. */
  pass(isOn: boolean): void {
    this.#switchTool(() => {
      this.isPassing = isOn && this.#mode.tool !== null;
    });
  }

  /** The key that lends the pointer was let go here, and every frame must know. */
  endPassing(): void {
    this.pass(false);
    this.#link.send({ type: "passed" });
  }

  notePointer(): void {
    const { focus, host } = this;
    const wasOnPanel = focus.isPointerOnPanel;
    focus.isPointerOnPanel = host.frame.matches(":hover");
    if (wasOnPanel && !focus.isPointerOnPanel && !this.#mode.isEngaged) focus.giveBack();
  }

  leaveNote(): void {
    if (this.#mode.open === null) return;
    this.#mode = { ...this.#mode, open: null };
    this.focus.forget();
    this.#link.send({ type: "left" });
  }

  attend(): void {
    if (this.#mode.isCurrentTab) return;
    this.#mode = { ...this.#mode, isCurrentTab: true };
    this.#link.send({ type: "attend" });
  }

  /** A new panel will never hear what the last one was told. */
  meetPanel(): void {
    this.#unheardOf = null;
  }

  end(): void {
    this.#unheardOf = null;
    this.#setMode({ ...this.#mode, tool: null, isPaused: false });
    this.#marks.show([]);
    this.host.end();
  }

  receive(message: FromPanel): void {
    switch (message.type) {
      case "mode":
        this.#setMode(message.mode);
        break;
      case "heard":
        if (message.shortcut === this.#unheardOf) this.#unheardOf = null;
        break;
      case "shapes":
        if (message.shapes.length) this.host.mount();
        this.#marks.show(message.shapes);
        this.#lookout.watch(this.#marks.awaitedBadges);
        break;
      case "regions":
        this.host.setRegions(message.boxes);
        break;
      case "pass":
        this.pass(message.isOn);
        break;
      case "step":
        this.tool?.step?.(message.step);
        break;
      case "retarget":
        this.#propose.retarget(message.level);
        break;
      case "reveal":
        this.#marks.reveal(message.id);
        break;
      case "look": {
        if (message.veiled) this.host.veil(message.ticket, LOOKING_VEIL_MILLISECONDS);
        const sighting = {
          ...this.#marks.sighting(),
          pin: message.target ? pinAtPath(message.target) : null,
        };
        this.#link.send({ type: "sighted", ticket: message.ticket, sighting });
        break;
      }
      case "veil":
        this.host.veil(message.reason, LOOKING_VEIL_MILLISECONDS);
        nextFrame(() => nextFrame(() => this.#link.send({ type: "veiled", ticket: message.ticket })));
        break;
      case "unveil":
        this.host.unveil(message.reason);
        break;
      case "locate":
        if (this.tool) this.#toolSheet.letInto(this.#frames.elements);
        this.#link.send({ type: "located", ticket: message.ticket, pane: this.#frames.locate(message.id) });
        break;
      case "focus":
        this.focus.lend();
        break;
      case "blurred":
        if (this.wantsFocus && document.hasFocus()) this.focus.lend();
        break;
      case "ping":
        this.#link.send({ type: "pong" });
    }
  }

  #setMode(asked: Mode): void {
    const before = this.#mode;
    const mode = this.#unheardOf ? { ...asked, tool: this.#unheardOf, isEngaged: true } : asked;
    this.#switchTool(() => {
      this.#mode = mode;
      this.isPassing &&= mode.tool === before.tool;
    });
    this.#marks.setOpen(mode.open);
    this.#stillness.isOn = mode.isPaused;
    if (before.isEngaged && !mode.isEngaged) this.focus.giveBack();
    if (isTop && mode.open !== null && mode.open !== before.open) this.focus.lend();
  }

  #switchTool(change: () => void): void {
    const before = this.tool;
    change();
    const { tool, host } = this;
    if (tool === before) return;
    this.pointer.abandon(before);
    host.stage.dataset.tool = this.isPassing ? "passing" : (this.#mode.tool ?? "");
    if (!tool) {
      this.#toolSheet.takeOff();
      this.#pose.release(this.pointer.at && new Picker(host.element).at(this.pointer.at));
      return;
    }
    if (!before) {
      this.#pose.hold();
      this.#toolSheet.putOn(this.#frames.elements);
      host.remount();
    }
    tool.take?.();
    if (isTop || document.hasFocus()) this.focus.lend();
  }
}
