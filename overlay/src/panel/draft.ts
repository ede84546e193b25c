import { signal } from "@preact/signals";
import type { MarkKey } from "../messages";
import {
  type Edit,
  MAX_REFERENCE_BYTES,
  MAX_REFERENCES,
  type MarkView,
  type Placement,
  type Words,
} from "../protocol";
import { isClosed, type Review } from "./review";

/** What one note box holds: words, and the new places and stored marks that they are about. */
export class Draft {
  readonly key: number;
  readonly places = signal<Placement[]>([]);
  readonly marks = signal<number[]>([]);
  /** The mark that the box points at. */
  readonly subject = signal<MarkKey>("");
  readonly words = signal<Words>({ note: "", references: [], is_question: false, answer: "" });
  readonly error = signal<string | null>(null);
  readonly isClosed = signal(false);
  /** Resolves, once the pictures under way are taken or refused, to whether all were taken. */
  attaching: Promise<boolean> | null = null;
  readonly #review: Review;
  readonly #isVouchedFor: () => boolean;
  #mark: MarkView | undefined;
  #was: Words = this.words.value;

  constructor(key: number, review: Review, isVouchedFor: () => boolean, mark?: MarkView) {
    this.key = key;
    this.#review = review;
    this.#isVouchedFor = isVouchedFor;
    if (!mark) return;
    this.marks.value = [mark.id];
    this.subject.value = mark.id;
    this.follow(mark);
    void review.call({ type: "keep", draft: key, edit: this.edit });
  }

  get stored(): MarkView[] {
    return this.marks.value.flatMap((id) => this.#review.groupOf(id));
  }

  get edit(): Edit {
    return { marks: this.marks.value, words: this.words.value, was: this.#was };
  }

  get isReworded(): boolean {
    return this.attaching !== null || JSON.stringify(this.words.value) !== JSON.stringify(this.#was);
  }

  get isEmpty(): boolean {
    const { note, references } = this.words.value;
    return !note.trim() && !references.length && !this.attaching && !this.hasThread;
  }

  /** The stored mark that the box points at, as it last was: the agent may clear it under the reviewer's hands. */
  get mark(): MarkView | undefined {
    const { stored } = this;
    this.#mark = stored.find(({ id }) => id === this.subject.value) ?? stored[0] ?? this.#mark;
    return this.#mark;
  }

  /** Whether the agent has had its say, so that what the reviewer types is an answer. */
  get hasThread(): boolean {
    const { mark } = this;
    return !!mark && (mark.replies.length > 0 || !!mark.words.answer || isClosed(mark.status));
  }

  /** Shows what another tab has made of the words, unless the reviewer has changed them here. */
  follow({ words }: MarkView): void {
    if (!this.isReworded) this.words.value = this.#was = words;
  }

  /** Adds a place, or changes one. Resolves once its picture is taken. */
  async place(placement: Placement, capture: boolean): Promise<void> {
    const { token } = placement.anchor;
    const index = this.places.value.findIndex(({ anchor }) => anchor.token === token);
    const before = this.places.value;
    this.places.value = index < 0 ? [...before, placement] : before.with(index, placement);
    this.subject.value = token;
    const placing = this.#review.call({ type: "place", draft: this.key, placement, capture });
    this.write({});
    const { error } = await placing;
    if (error !== null) this.error.value = error;
  }

  write(change: Partial<Words>): void {
    this.words.value = { ...this.words.value, ...change };
    if (this.#isVouchedFor()) void this.#review.call({ type: "keep", draft: this.key, edit: this.edit });
  }

  attach(files: File[]): void {
    this.error.value = null;
    const attaching = (async () => {
      let areAllTaken = (await this.attaching) ?? true;
      for (const file of files) {
        const problem = await this.#take(file);
        if (problem) this.error.value = `${file.name} was not added. ${problem}`;
        areAllTaken &&= !problem;
      }
      return areAllTaken;
    })().finally(() => {
      if (this.attaching === attaching) this.attaching = null;
    });
    this.attaching = attaching;
  }

  /** Returns what is wrong with the file, if anything. */
  async #take(file: File): Promise<string | null> {
    if (this.words.value.references.length >= MAX_REFERENCES)
      return `A note holds ${MAX_REFERENCES} pictures at most.`;
    if (file.size > MAX_REFERENCE_BYTES) return `A picture can be ${MAX_REFERENCE_BYTES / 1e6} MB at most.`;
    const data = await base64Of(file);
    if (data === null) return "It is a folder, or cannot be read.";
    const { text, error } = await this.#review.call({ type: "attach", draft: this.key, data });
    if (text) this.write({ references: [...new Set([...this.words.value.references, text])] });
    return error;
  }
}

function base64Of(file: File): Promise<string | null> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : `${reader.result}`.replace(/^[^,]*,?/, ""));
    reader.readAsDataURL(file);
  });
}
