import { signal } from "@preact/signals";

const CONFIRMATION_MILLISECONDS = 3000;

export interface Notice {
  kind: "done" | "asleep" | "error";
  text: string;
}

/** The one message above the toolbar. A confirmation goes by itself; the others wait to be read. */
export class Notices {
  readonly current = signal<Notice | null>(null);

  show(notice: Notice): void {
    this.current.value = notice;
    if (notice.kind !== "done") return;
    setTimeout(() => this.current.value === notice && this.dismiss(), CONFIRMATION_MILLISECONDS);
  }

  dismiss(kind = this.current.value?.kind): void {
    if (this.current.value?.kind === kind) this.current.value = null;
  }
}
