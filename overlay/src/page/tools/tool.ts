import type { Host } from "../host";
import type { Marks } from "../marks/marks";
import type { Proposals } from "../proposals";
import type { Outline } from "./outline";

/** What a tool does with the pointer. A gesture is `press`, any number of `drag`, `release`, then `tidy`. */
export interface Tool {
  /** Whether a press on a mark is this tool's. Otherwise it edits or moves the mark. */
  readonly takesMarks?: boolean;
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
