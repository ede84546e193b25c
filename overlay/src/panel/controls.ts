import { batch, signal } from "@preact/signals";
import { isMarkingTool, KEY_MILLISECONDS, type Shortcut, type ToolName } from "../keys";
import type { Box, MarkView } from "../protocol";
import { Drafts } from "./drafts";
import { Linking } from "./linking";
import type { Page } from "./page";
import { Review } from "./review";
import type { Server } from "./server";
import { SplitChord } from "./split-chord";

/** What the reviewer has in hand and open in this tab, and what their keys and buttons do. */
export class Controls {
  readonly tool = signal<ToolName | null>(null);
  readonly isPaused = signal(false);
  readonly isListOpen = signal(false);
  /** What the note box points at, in the viewport. */
  readonly spot = signal<Box>({ x: 0, y: 0, width: 0, height: 0 });
  readonly detached = signal(new Set<number>());
  readonly hovered = signal<{ id: number; box: Box } | null>(null);
  readonly page: Page;
  readonly review: Review;
  readonly drafts: Drafts;
  readonly linking: Linking;
  readonly splitChord: SplitChord;
  /** While Shift gathers places, the note box steps aside. */
  readonly isGathering = signal(false);
  isShiftDown = false;
  readonly #isSending = signal(false);
  #touchedAt = Number.NEGATIVE_INFINITY;

  constructor(server: Server, page: Page) {
    this.page = page;
    this.review = new Review(server, ({ looks, arrival, changed }) => {
      for (const { reveal, ...look } of looks) {
        if (reveal !== null) page.send({ type: "reveal", id: reveal });
        page.send({ type: "look", ...look });
      }
      const draft = this.drafts.open.value;
      const edited = changed.find(({ id }) => id === draft?.marks.value[0]);
      if (edited) draft?.follow(edited);
      if (arrival) this.#arrive(arrival.id, arrival.note);
    });
    this.drafts = new Drafts(this.review);
    this.linking = new Linking(this.review, this.drafts);
    this.splitChord = new SplitChord(this.review.notices);
  }

  get isMarking(): boolean {
    return isMarkingTool(this.tool.value);
  }

  /** Whether Esc has something to close, and so whether the other keys without Alt are ours too. */
  get isEngaged(): boolean {
    const notice = this.review.notices.current.value?.kind;
    return (
      !!this.tool.value ||
      !!this.drafts.open.value ||
      this.linking.isOn ||
      this.isListOpen.value ||
      this.#isSending.value ||
      notice === "undoable" ||
      notice === "again"
    );
  }

  /** A person pressed something in the panel. */
  touched(): void {
    this.drafts.isVouchedFor = true;
    this.#touchedAt = performance.now();
    if (this.review.situation.value?.is_current_tab === false) void this.review.call({ type: "attend" });
  }

  perform(shortcut: Shortcut): void {
    this.splitChord.forget();
    if (shortcut === "escape") this.#closeInnermost();
    else if (shortcut === "send") void this.send();
    else if (shortcut === "undo") void this.review.undo();
    else if (shortcut === "review") this.toggleList();
    else this.take(shortcut);
  }

  /** On the page side's word. If a person pressed the key, the panel hears it let go, and may have already. */
  takeAsTold(tool: ToolName): void {
    const hadTool = this.isMarking;
    this.take(tool);
    if (!hadTool && performance.now() - this.#touchedAt > KEY_MILLISECONDS) this.drafts.isVouchedFor = false;
  }

  gather(): void {
    this.isGathering.value = this.isShiftDown && this.isMarking;
  }

  take(tool: ToolName | null): void {
    if (tool === this.tool.value) return;
    batch(() => {
      if (tool === "erase") void this.linking.end();
      else this.closeNote();
      this.tool.value = tool;
    });
  }

  closeNote(): void {
    void this.linking.closeNote();
  }

  toggleList(): void {
    batch(() => {
      this.closeNote();
      this.isListOpen.value = !this.isListOpen.value;
    });
  }

  collapse(): void {
    this.isListOpen.value = false;
    this.review.prefer({ is_collapsed: true });
  }

  /** Saves the open note, then sends everything ticked. A note that cannot be saved holds the rest back. */
  async send(): Promise<void> {
    if (this.#isSending.value) return;
    this.#isSending.value = true;
    void this.linking.end();
    if (await this.drafts.settled()) await this.review.send();
    this.#isSending.value = false;
  }

  /** Sends what was written in the open mark's thread, and nothing else. */
  async answer(): Promise<void> {
    const ids = await this.drafts.close();
    if (ids?.length) await this.review.send(ids, "");
  }

  async accept(id: number): Promise<void> {
    if (await this.drafts.close()) await this.review.attempt({ type: "accept", id });
  }

  edit(id: number): void {
    const mark = this.review.marks.value.get(id);
    const open = this.drafts.open.value;
    // A click on another member moves the box, because the words are the same.
    if (open?.marks.value.some((each) => this.review.groupOf(each).some((member) => member.id === id))) {
      open.subject.value = id;
    } else if (mark?.shape) this.drafts.begin(mark);
  }

  async jumpTo({ id, shape }: MarkView): Promise<void> {
    this.closeNote();
    if (shape) this.#arrive(id, null);
    else if (await this.drafts.settled()) await this.review.attempt({ type: "visit", id });
  }

  #arrive(id: number, note: string | null): void {
    this.page.send({ type: "reveal", id });
    const mark = this.review.marks.value.get(id);
    if (note !== null || mark?.unread || mark?.retired) this.edit(id);
    // The store has the words without the space that was typed last.
    const draft = this.drafts.open.value;
    if (draft && note?.startsWith(draft.words.value.note)) draft.write({ note });
  }

  #closeInnermost(): void {
    if (this.drafts.open.value) this.closeNote();
    else if (this.linking.step.value === "unlinking") this.linking.toggleUnlinking();
    else if (this.linking.isOn) void this.linking.end();
    else if (this.tool.value) this.take(null);
    else if (this.isListOpen.value) this.isListOpen.value = false;
    else this.review.notices.dismiss();
  }
}
