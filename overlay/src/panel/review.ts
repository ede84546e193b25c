import { batch, computed, effect, signal } from "@preact/signals";
import type { Shortcut, ToolName } from "../keys";
import type { FromPage, ShownShape } from "../messages";
import type { Box, Command, MarkView, Situation, Update } from "../protocol";
import { Drafts } from "./drafts";
import { Notices } from "./notices";
import type { PageLink } from "./page-link";
import type { Server } from "./server";
import { HOW_TO_WAKE, marksCount } from "./wording";

const RETRY_MILLISECONDS = 2000;

/** What the panel knows and decides. The server owns the marks; this is one tab's view of them. */
export class Review {
  readonly tool = signal<ToolName | null>(null);
  readonly isListOpen = signal(false);
  readonly situation = signal<Situation | null>(null);
  readonly marks = signal<ReadonlyMap<number, MarkView>>(new Map());
  readonly heldBack = signal<ReadonlySet<number>>(new Set());
  /** What the note box points at, in the viewport. */
  readonly spot = signal<Box>({ x: 0, y: 0, width: 0, height: 0 });
  /** When the newest mark was placed, by `Date.now()`. */
  readonly placedAt = signal(0);
  readonly unsent = computed(() => [...this.marks.value.values()].filter(({ status }) => status === "draft"));
  readonly ticked = computed(() => this.unsent.value.filter(({ id }) => !this.heldBack.value.has(id)));
  readonly notices = new Notices();
  readonly drafts: Drafts;
  readonly #server: Server;
  readonly #page: PageLink;
  #isSending = false;

  constructor(server: Server, page: PageLink) {
    this.#server = server;
    this.#page = page;
    this.drafts = new Drafts(server);
    page.listen((message) => this.#consider(message));
    effect(() => page.send({ type: "shapes", shapes: this.#shapes() }));
    effect(() => {
      const tool = this.tool.value;
      const openToken = this.drafts.open.value?.placement.value.anchor.token ?? null;
      const isEngaged = tool !== null || openToken !== null || this.isListOpen.value;
      const isCurrentTab = this.situation.value?.is_current_tab ?? true;
      page.send({ type: "mode", mode: { tool, openToken, isEngaged, isCurrentTab } });
    });
    void this.#follow();
  }

  get isMarking(): boolean {
    return this.tool.value === "comment" || this.tool.value === "pencil";
  }

  /** A person pressed something in the panel. */
  touched(): void {
    this.drafts.isVouchedFor = true;
    if (this.situation.value?.is_current_tab === false) void this.#command({ type: "attend" });
  }

  perform(shortcut: Shortcut): void {
    if (shortcut === "escape") this.#closeInnermost();
    else if (shortcut === "send") void this.send();
    else if (shortcut === "review") this.toggleList();
    else this.take(shortcut);
  }

  take(tool: ToolName | null): void {
    if (tool === this.tool.value) return;
    batch(() => {
      this.drafts.close();
      this.tool.value = tool;
    });
  }

  toggleList(): void {
    batch(() => {
      this.drafts.close();
      this.isListOpen.value = !this.isListOpen.value;
    });
  }

  toggleTick(id: number): void {
    this.heldBack.value = this.heldBack.value.symmetricDifference(new Set([id]));
  }

  /** Saves the open note, then sends everything ticked. */
  async send(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    this.drafts.close();
    const saved = await this.drafts.saved();
    const ids = [...new Set([...this.ticked.value.map(({ id }) => id), ...saved])];
    // A note that could not be saved is back in its box, and the rest waits for it.
    if (ids.every((id) => id !== null)) await this.#sendMarks(ids);
    this.#isSending = false;
  }

  answer(origin: string, allowed: boolean): void {
    void this.#command({ type: "answer", origin, allowed });
  }

  async #sendMarks(ids: number[]): Promise<void> {
    if (!ids.length) {
      this.notices.show({ kind: "done", text: "There is nothing to send." });
    } else if (await this.#command({ type: "send", ids })) {
      const sent = `Sent ${marksCount(ids.length)}.`;
      this.notices.show(
        this.situation.value?.agent === "asleep"
          ? { kind: "asleep", text: `${sent} The agent is asleep. ${HOW_TO_WAKE}` }
          : { kind: "done", text: sent },
      );
    }
  }

  #closeInnermost(): void {
    if (this.drafts.open.value) this.drafts.close();
    else if (this.tool.value) this.take(null);
    else this.isListOpen.value = false;
  }

  /** The page side proposes, and what could store, send or erase needs the reviewer's act in here. */
  async #consider(message: FromPage): Promise<void> {
    switch (message.type) {
      case "shortcut":
        if (["comment", "pencil", "review", "escape"].includes(message.shortcut))
          this.perform(message.shortcut);
        break;
      case "placed":
        if (this.isMarking) {
          const placing = this.drafts.place(message.placement, message.capture === true);
          this.placedAt.value = Number(message.at);
          await placing;
        }
        if (message.capture) this.#page.send({ type: "unveil", reason: message.placement.anchor.token });
        break;
      case "spot":
        this.spot.value = message.box;
        break;
      case "erase":
        if (this.tool.value === "erase" && this.marks.value.get(message.id)?.shape)
          await this.#command({ type: "erase", id: message.id });
        break;
      case "attend":
        await this.#command({ type: "attend" });
        break;
      case "sighted":
        await this.#server.call({ type: "report", ticket: message.ticket, sighting: message.sighting });
        this.#page.send({ type: "unveil", reason: message.ticket });
    }
  }

  /** An answer reaches only the document that asked, so the panel keeps one call parked. */
  async #follow(): Promise<void> {
    for (;;) {
      const { update, error } = await this.#server.call({ type: "pull" });
      if (update) this.#apply(update);
      else if (error === null) return;
      else {
        this.notices.show({ kind: "error", text: error });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
  }

  #apply({ changed, removed, situation, looks }: Update): void {
    const before = this.situation.value?.agent;
    batch(() => {
      if (changed.length || removed.length) {
        const marks = new Map(this.marks.value);
        for (const mark of changed) marks.set(mark.id, mark);
        for (const id of removed) marks.delete(id);
        this.marks.value = marks;
        this.drafts.forget(new Set(changed.map(({ token }) => token)));
      }
      this.situation.value = situation;
      if (situation.agent !== "asleep") this.notices.dismiss("asleep");
      else if (before && before !== "asleep") {
        this.notices.show({ kind: "asleep", text: `The agent has stopped listening. ${HOW_TO_WAKE}` });
      }
    });
    for (const look of looks) this.#page.send({ type: "look", ...look });
  }

  #shapes(): ShownShape[] {
    const stored = [...this.marks.value.values()].flatMap(({ id, status, shape }) =>
      shape ? { ...shape, id, status } : [],
    );
    const drafts = this.drafts.all.value.map(({ placement }) => {
      const { kind, box, strokes, anchor } = placement.value;
      return { kind, box, strokes, anchor, id: null, status: "draft" as const };
    });
    return [...stored, ...drafts];
  }

  /** Returns whether it worked, having shown why if not. */
  async #command(command: Command): Promise<boolean> {
    const { error } = await this.#server.call(command);
    if (error !== null) this.notices.show({ kind: "error", text: error });
    return error === null;
  }
}
