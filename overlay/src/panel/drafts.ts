import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Placement } from "../protocol";
import type { Server } from "./server";

/** A mark that is placed and not yet stored. */
export interface Draft {
  readonly key: number;
  readonly placement: Signal<Placement>;
  readonly note: Signal<string>;
  readonly error: Signal<string | null>;
  readonly isClosed: Signal<boolean>;
  /** Once it is closed: the id that it is stored under, or null if that fails. */
  saved?: Promise<number | null>;
}

export class Drafts {
  readonly all = signal<Draft[]>([]);
  /** The one in the note box. One that failed to save comes back here with its words. */
  readonly open = computed(() => this.all.value.findLast((draft) => !draft.isClosed.value));
  /** Whether a person has acted in this panel. Until then, the page side alone vouches for a drawing. */
  isVouchedFor = false;
  readonly #server: Server;
  #lastKey = 0;

  constructor(server: Server) {
    this.#server = server;
  }

  /** Begins a draft, or extends the open one. Resolves once its picture is taken. */
  async place(placement: Placement, capture: boolean): Promise<void> {
    const open = this.open.value;
    const draft =
      open?.placement.value.anchor.token === placement.anchor.token ? open : this.#begin(placement);
    draft.placement.value = placement;
    const placing = this.#server.call({ type: "place", draft: draft.key, placement, capture });
    this.write(draft, draft.note.value);
    const { error } = await placing;
    if (error !== null) draft.error.value = error;
  }

  write(draft: Draft, note: string): void {
    draft.note.value = note;
    if (this.isVouchedFor) void this.#server.call({ type: "keep", draft: draft.key, note });
  }

  /** Closes the note box, keeping words and drawings. */
  close(): void {
    const draft = this.open.value;
    if (!draft) return;
    const isWorthKeeping = draft.note.value.trim() !== "" || draft.placement.value.kind !== "pin";
    if (isWorthKeeping && this.isVouchedFor) draft.saved = this.#save(draft);
    else this.discard(draft);
  }

  discard(draft: Draft): void {
    this.all.value = this.all.value.filter((other) => other !== draft);
    void this.#server.call({ type: "discard", draft: draft.key });
  }

  /** The ids of closed drafts whose marks have not arrived yet, null for each that fails. */
  saved(): Promise<(number | null)[]> {
    return Promise.all(this.all.value.flatMap((draft) => draft.saved ?? []));
  }

  /** A draft stays on the page until its stored mark arrives, so that nothing blinks. */
  forget(storedTokens: Set<string>): void {
    const isStored = (draft: Draft): boolean =>
      draft.isClosed.value && storedTokens.has(draft.placement.value.anchor.token);
    if (this.all.value.some(isStored)) this.all.value = this.all.value.filter((draft) => !isStored(draft));
  }

  #begin(placement: Placement): Draft {
    const draft: Draft = {
      key: ++this.#lastKey,
      placement: signal(placement),
      note: signal(""),
      error: signal(null),
      isClosed: signal(false),
    };
    batch(() => {
      this.close();
      this.all.value = [...this.all.value, draft];
    });
    return draft;
  }

  async #save(draft: Draft): Promise<number | null> {
    draft.isClosed.value = true;
    const { error, saved } = await this.#server.call({
      type: "save",
      draft: draft.key,
      note: draft.note.value,
    });
    batch(() => {
      draft.error.value = error;
      draft.isClosed.value = error === null;
    });
    return saved;
  }
}
