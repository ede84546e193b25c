import { batch, computed, signal } from "@preact/signals";
import type { Command, MarkView, Outcome, Placement, Preferences, Situation, Update } from "../protocol";
import { copyToClipboard } from "./clipboard";
import { Notices } from "./notices";
import type { Server } from "./server";
import { HOW_TO_WAKE, marksCount, withControl } from "./wording";

const RETRY_MILLISECONDS = 2000;

/** One tab's view of the review, which the server owns, and what the reviewer can ask of it. */
export class Review {
  /** Null until the server has spoken. */
  readonly situation = signal<Situation | null>(null);
  readonly marks = signal<ReadonlyMap<number, MarkView>>(new Map());
  readonly all = computed(() => [...this.marks.value.values()].sort((a, b) => a.id - b.id));
  readonly here = computed(() => this.all.value.filter(({ shape }) => shape));
  readonly unsent = computed(() => this.all.value.filter(({ status }) => status === "draft"));
  readonly unread = computed(() => byNote(this.all.value.filter(({ unread }) => unread)).length);
  /** These three change at once, and follow the server when it says something new of them. */
  readonly heldBack = signal<readonly number[]>([]);
  readonly batchNote = signal("");
  readonly preferences = signal<Preferences>({ x: 1, y: 1, is_collapsed: false, hides_sent: false });
  readonly hidesSent = computed(() => this.preferences.value.hides_sent);
  readonly ticked = computed(() =>
    byNote(this.unsent.value)
      .filter((members) => !members.some(({ id }) => this.heldBack.value.includes(id)))
      .flatMap(idsOf),
  );
  readonly notices = new Notices();
  readonly #server: Server;
  readonly #onUpdate: (update: Update) => void;
  #isWritingBatchNote = false;

  constructor(server: Server, onUpdate: (update: Update) => void) {
    this.#server = server;
    this.#onUpdate = onUpdate;
    void this.#follow();
  }

  /** The mark and those linked to it. */
  groupOf(id: number): MarkView[] {
    const group = this.marks.value.get(id)?.group ?? null;
    return this.all.value.filter((mark) => mark.id === id || (group !== null && mark.group === group));
  }

  /** When this resolves, the view shows what the command did. */
  async call(command: Command): Promise<Outcome> {
    const outcome = await this.#server.call(command);
    if (outcome.update) this.#apply(outcome.update);
    return outcome;
  }

  /** Like `call`, but shows a failure and gives null for it. */
  async attempt(command: Command): Promise<Outcome | null> {
    const outcome = await this.call(command);
    if (outcome.error !== null) this.notices.show({ kind: "error", text: outcome.error });
    return outcome.error === null ? outcome : null;
  }

  async send(ids = this.ticked.value, note = this.batchNote.value): Promise<void> {
    const sent = await this.attempt({ type: "send", ids, note });
    if (!sent) return;
    this.batchNote.value = this.situation.value?.batch_note ?? "";
    const text = `Sent ${sent.ids.length ? marksCount(sent.ids.length) : "your note"}.`;
    const isAsleep = this.situation.value?.agent === "asleep";
    this.notices.show(
      isAsleep
        ? { kind: "asleep", text: `${text} The agent is asleep. ${HOW_TO_WAKE}` }
        : { kind: "done", text },
    );
  }

  async erase(ids: number[]): Promise<void> {
    const what = ids.length === 1 ? `mark ${ids[0]}` : marksCount(ids.length);
    if (await this.attempt({ type: "erase", ids })) {
      this.notices.show({ kind: "undoable", text: `Deleted ${what}. ${withControl("Z")} undoes that.` });
    }
  }

  async move(id: number, placement: Placement): Promise<boolean> {
    const isMoved = !!(await this.attempt({ type: "move", id, placement }));
    if (isMoved)
      this.notices.show({ kind: "undoable", text: `Moved mark ${id}. ${withControl("Z")} undoes that.` });
    return isMoved;
  }

  async undo(): Promise<void> {
    const undone = this.situation.value?.can_undo && (await this.attempt({ type: "undo" }));
    if (undone)
      this.notices.show({ kind: "undoable", text: `Brought back ${marksCount(undone.ids.length)}.` });
  }

  /** Returns whether the briefing is on the clipboard. */
  async copy(ids: number[], note = ""): Promise<boolean> {
    const text = (await this.attempt({ type: "brief", ids, note }))?.text;
    if (!text) return false;
    const isCopied = copyToClipboard(text);
    if (!isCopied)
      this.notices.show({ kind: "error", text: "The browser refused the clipboard. Press Copy again." });
    return isCopied;
  }

  hold(ids: number[], held: boolean): void {
    this.heldBack.value = [...this.heldBack.value.filter((id) => !ids.includes(id)), ...(held ? ids : [])];
    void this.attempt({ type: "hold", ids, held });
  }

  async describeBatch(note: string): Promise<void> {
    this.batchNote.value = note;
    if (this.#isWritingBatchNote) return;
    // Each is a write to the disk, so keys that come meanwhile share the next.
    this.#isWritingBatchNote = true;
    for (let written: string | undefined; written !== this.batchNote.value;) {
      written = this.batchNote.value;
      await this.attempt({ type: "describe batch", note: written });
    }
    this.#isWritingBatchNote = false;
  }

  prefer(change: Partial<Preferences>): void {
    this.preferences.value = { ...this.preferences.value, ...change };
    void this.attempt({ type: "prefer", preferences: this.preferences.value });
  }

  /** An answer reaches only the document that asked, so the panel keeps one call parked. */
  async #follow(): Promise<void> {
    for (;;) {
      const outcome = await this.attempt({ type: "pull" });
      if (!outcome) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      else if (!outcome.update) return;
    }
  }

  #apply(update: Update): void {
    const { changed, removed, situation } = update;
    const before = this.situation.value;
    const isNew = (key: keyof Situation): boolean =>
      JSON.stringify(before?.[key]) !== JSON.stringify(situation[key]);
    batch(() => {
      if (changed.length || removed.length) {
        const marks = new Map(this.marks.value);
        for (const mark of changed) marks.set(mark.id, mark);
        for (const id of removed) marks.delete(id);
        this.marks.value = marks;
      }
      this.situation.value = situation;
      if (isNew("notice") && situation.notice) this.notices.show({ kind: "error", text: situation.notice });
      if (isNew("held_back")) this.heldBack.value = situation.held_back;
      if (isNew("preferences")) this.preferences.value = situation.preferences;
      if (isNew("batch_note") && !this.#isWritingBatchNote) this.batchNote.value = situation.batch_note;
      if (situation.agent !== "asleep") this.notices.dismiss("asleep");
      else if (before && isNew("agent")) {
        this.notices.showInTurn({ kind: "asleep", text: `The agent has stopped listening. ${HOW_TO_WAKE}` });
      }
    });
    this.#onUpdate(update);
  }
}

export type Members = [MarkView, ...MarkView[]];

/** Each group, and each mark that is in none. */
export function byNote(marks: MarkView[]): Members[] {
  return [...Map.groupBy(marks, ({ id, group }) => (group === null ? id : `${group}`)).values()] as Members[];
}

export function idsOf(marks: MarkView[]): number[] {
  return marks.map(({ id }) => id);
}

export function isClosed(status: MarkView["status"]): boolean {
  return status === "resolved" || status === "dismissed";
}
