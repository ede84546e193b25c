import { computed, signal } from "@preact/signals";
import type { Draft } from "./draft";
import type { Drafts } from "./drafts";
import { idsOf, type Review } from "./review";

/** The mode in which every mark picked or made joins one group. */
export class Linking {
  readonly step = signal<"off" | "linking" | "unlinking">("off");
  /** Until the notes that were closed are stored, it is not known what the group is. */
  settled = Promise.resolve();
  readonly #review: Review;
  readonly #drafts: Drafts;
  /** Stored marks that have been in the group. The first that is left stands for it. */
  readonly #known = signal<number[]>([]);
  readonly #target = computed(() =>
    this.#known.value.map((id) => this.#review.marks.value.get(id)).find(Boolean),
  );
  readonly size = computed(() => {
    const stored = this.#target.value ? this.#review.groupOf(this.#target.value.id).length : 0;
    return stored + (this.#drafts.open.value?.places.value.length ?? 0);
  });

  constructor(review: Review, drafts: Drafts) {
    this.#review = review;
    this.#drafts = drafts;
  }

  get isOn(): boolean {
    return this.step.value !== "off";
  }

  /** Starts from the open note. A note with words steps aside, so that it covers nothing that is to be picked. */
  async start(): Promise<void> {
    const draft = this.#drafts.open.value;
    this.#known.value = draft?.marks.value ?? [];
    this.step.value = "linking";
    if (!draft?.isEmpty) await this.closeNote();
  }

  closeNote(): Promise<void> {
    this.settled = Promise.all([this.#drafts.close(), this.settled]).then(([ids]) => {
      if (!this.isOn) return;
      this.#known.value = [...new Set([...this.#known.value, ...(ids ?? [])])];
      if (!this.#target.value && !this.#drafts.open.value) this.step.value = "off";
    });
    return this.settled;
  }

  async end(): Promise<void> {
    this.step.value = "off";
    await this.#drafts.close();
  }

  toggleUnlinking(): void {
    this.step.value = this.step.value === "unlinking" ? "linking" : "unlinking";
    void this.closeNote();
  }

  /** The group's note, open, for something to join. */
  note(): Draft {
    this.step.value = "linking";
    return this.#drafts.open.value ?? this.#drafts.begin(this.#target.value);
  }

  /** Returns false for a click that means edit, as one on a member does. */
  async pick(id: number): Promise<boolean> {
    const members = this.#target.value ? idsOf(this.#review.groupOf(this.#target.value.id)) : [];
    if (this.step.value === "unlinking") {
      if (members.length < 2 || !members.includes(id)) return true;
      this.#known.value = members.filter((member) => member !== id);
      this.step.value = "linking";
      await this.#review.attempt({ type: "unlink", id });
      return true;
    }
    if (members.includes(id)) return false;
    const draft = this.note();
    draft.marks.value = [...draft.marks.value, id];
    await this.closeNote();
    return true;
  }
}
