import type { Step } from "../../messages";
import type { Host } from "../host";
import type { Marks } from "../marks/marks";
import type { Proposals } from "../proposals";
import type { Outline } from "./outline";

/** What a tool does with the pointer. A gesture is `press`, any number of `drag`, `release`, then `tidy`. */
export interface Tool {
  /** Whether a press on a mark is this tool's. Otherwise it edits or moves the mark. */
  readonly takesMarks?: boolean;
  take?(): void;
  /** A key asks to move the pick. */
  step?(step: Step): void;
  hover?(event: PointerEvent): void;
  /** The pointer is no longer over the page, or the tool is put down. */
  leave?(): void;
  press?(event: PointerEvent): void;
  drag?(event: PointerEvent): void;
  /** Not called for a gesture that is cancelled. */
  release?(event: PointerEvent): void;
  tidy?(): void;
}

export interface Kit {
  host: Host;
  marks: Marks;
  outline: Outline;
  propose: Proposals;
}
