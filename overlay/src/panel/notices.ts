import { signal } from "@preact/signals";

export interface Notice {
  kind: "done" | "undoable" | "asking" | "again" | "asleep" | "error";
  text: string;
}

export const SECOND_PRESS_MILLISECONDS = 4000;

/** How long each kind stays. The others wait to be read. */
const MILLISECONDS: Partial<Record<Notice["kind"], number>> = {
  done: 3000,
  asking: SECOND_PRESS_MILLISECONDS,
  again: SECOND_PRESS_MILLISECONDS,
  undoable: 6000,
};

export const isBrief = ({ kind }: Notice): boolean => kind in MILLISECONDS;

/** The one message beside the toolbar. */
export class Notices {
  readonly current = signal<Notice | null>(null);
  #waiting: Notice | null = null;

  show(notice: Notice): void {
    this.current.value = notice;
    if (isBrief(notice))
      setTimeout(() => this.current.value === notice && this.dismiss(), MILLISECONDS[notice.kind]);
  }

  /** For news that is not brief. It must not hide the answer to what the reviewer just did. */
  showInTurn(notice: Notice): void {
    if (this.current.value) this.#waiting = notice;
    else this.show(notice);
  }

  dismiss(kind = this.current.value?.kind): void {
    if (this.#waiting?.kind === kind) this.#waiting = null;
    if (this.current.value?.kind === kind) [this.current.value, this.#waiting] = [this.#waiting, null];
  }
}
