// What the page side and the panel say to each other. No words of the reviewer's ever pass here.
import type { Shortcut, ToolName } from "./keys";
import type { Box, MarkView, Placement, Shape, Sighting } from "./protocol";

export interface ShownShape extends Shape {
  /** Null until the mark is saved. */
  id: number | null;
  status: MarkView["status"];
}

export interface Mode {
  tool: ToolName | null;
  /** The anchor token of the draft whose note box is open. */
  openToken: string | null;
  /** Whether anything is open that Esc would close. */
  isEngaged: boolean;
  isCurrentTab: boolean;
}

/** Untrusted: the panel takes each of these as a proposal. */
export type FromPage =
  | { type: "shortcut"; shortcut: Shortcut }
  /** `at` is the time by `Date.now()`. */
  | { type: "placed"; placement: Placement; capture: boolean; at: number }
  | { type: "spot"; box: Box }
  | { type: "erase"; id: number }
  | { type: "attend" }
  | { type: "sighted"; ticket: number; sighting: Sighting };

export type FromPanel =
  | { type: "mode"; mode: Mode }
  | { type: "shapes"; shapes: ShownShape[] }
  | { type: "regions"; boxes: Box[] }
  | { type: "look"; ticket: number; veiled: boolean }
  /** Ends the veil of a look, by its ticket, or of a placement, by its token. */
  | { type: "unveil"; reason: number | string };
