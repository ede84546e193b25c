import { batch, computed, signal } from "@preact/signals";
import type { MarkView } from "../protocol";
import { Draft } from "./draft";
import { idsOf, type Review } from "./review";

/** The open note, and those on their way to the store. No way of closing one throws words away. */
export class Drafts {
  readonly all = signal<Draft[]>([]);
  /** The one in the note box. One that failed to save comes back here with its words. */
  readonly open = computed(() => this.all.value.findLast((draft) => !draft.isClosed.value));
  /** Whether a person has acted in this panel since a tool was taken. Else only the page side vouches for a drawing. */
  isVouchedFor = false;
  readonly #review: Review;
  readonly #saving = new Set<Promise<number[] | null>>();
  #lastKey = 0;

  constructor(review: Review) {
    this.#review = review;
  }

  /** Closes the open note, and opens a new one or that of `mark`. */
  begin(mark?: MarkView): Draft {
    const draft = new Draft(++this.#lastKey, this.#review, () => this.isVouchedFor, mark);
    batch(() => {
      void this.close();
      this.all.value = [...this.all.value, draft];
    });
    return draft;
  }

  /** Closes the note box. Resolves to the marks that the note is then on, new ones last, or null if it failed. */
  async close(): Promise<number[] | null> {
    const draft = this.open.value;
    if (!draft) return [];
    const [places, marks, stored] = [draft.places.value, draft.marks.value, draft.stored];
    const isWordless =
      draft.isEmpty &&
      (draft.isReworded || stored.every(({ words }) => !words.note && !words.references.length));
    if (isWordless && marks.length < 2 && [...places, ...stored].every(({ kind }) => kind === "pin")) {
      this.#discard(draft);
      if (stored.length) await this.#review.erase(idsOf(stored));
      return [];
    }
    const hasNewPlaces = (places.length > 0 || marks.length > 1) && this.isVouchedFor;
    if (hasNewPlaces || draft.isReworded) return this.#save(draft);
    this.#discard(draft);
    return idsOf(stored);
  }

  /** Deletes the mark that the box points at. It is stored first, with its words, so that Undo can bring it back. */
  async deleteSubject(): Promise<void> {
    const draft = this.open.value;
    if (!draft) return;
    const [subject, places] = [draft.subject.value, draft.places.value];
    const index = places.findIndex(({ anchor }) => anchor.token === subject);
    // After a failure, Delete is the way out.
    const hadFailed = draft.error.value !== null;
    const hasOthers = places.length + draft.stored.length > 1;
    const ids = await (hasOthers && draft.isEmpty ? this.#save(draft) : this.close());
    const id = typeof subject === "number" ? subject : ids?.at(index - places.length);
    if (!ids && hadFailed) this.#discard(draft);
    if (id === undefined || !(ids || hadFailed) || !this.#review.marks.value.has(id)) return;
    await this.#review.erase([id]);
    // The other places still want their words.
    const other = this.#review.marks.value.get(ids?.findLast((each) => each !== id) ?? id);
    if (other && draft.isEmpty) this.begin(other);
  }

  /** Waits for the saves under way, and returns whether all went well. */
  async settled(): Promise<boolean> {
    return !(await Promise.all(this.#saving)).includes(null);
  }

  #discard(draft: Draft): void {
    this.#forget(draft);
    void this.#review.call({ type: "discard", draft: draft.key });
  }

  #forget(draft: Draft): void {
    this.all.value = this.all.value.filter((other) => other !== draft);
  }

  #save(draft: Draft): Promise<number[] | null> {
    const saving = this.#store(draft).finally(() => this.#saving.delete(saving));
    this.#saving.add(saving);
    return saving;
  }

  async #store(draft: Draft): Promise<number[] | null> {
    draft.isClosed.value = true;
    if (!draft.attaching || (await draft.attaching)) {
      const { error, ids } = await this.#review.call({ type: "save", draft: draft.key, edit: draft.edit });
      if (error === null) {
        this.#forget(draft);
        return ids;
      }
      draft.error.value = `Not saved. ${error}`;
    }
    draft.isClosed.value = false;
    return null;
  }
}
