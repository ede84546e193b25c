// What the page side and the panel say to each other. No words of the reviewer's ever pass here.
import type { Shortcut, ToolName } from "./keys";
import type { Box, MarkView, Placement, Shape, Sighting } from "./protocol";

/** A stored mark's id, or the anchor token of one that is not stored yet. */
export type MarkKey = number | string;

export interface ShownShape extends Shape {
  /** Null until the mark is stored. */
  id: number | null;
  status: MarkView["status"];
  /** Marks with the same one are joined by a thread. */
  thread: string | null;
  isHidden: boolean;
}

export interface Mode {
  tool: ToolName | null;
  /** The mark that the note box points at. */
  open: MarkKey | null;
  /** Whether anything is open that Esc would close. */
  isEngaged: boolean;
  /** Whether anything is ticked. */
  canSend: boolean;
  isCurrentTab: boolean;
}

/** Untrusted: the panel takes each of these as a proposal. */
export type FromPage =
  | { type: "shortcut"; shortcut: Shortcut }
  | { type: "placed"; placement: Placement; capture: boolean; gathers: boolean }
  | { type: "moved"; id: number; placement: Placement }
  /** A tool or a mark has taken a press, or is done with all that the press led to. */
  | { type: "gesture"; isOn: boolean }
  | { type: "picked"; id: number }
  | { type: "hovered"; id: number; box: Box }
  | { type: "unhovered" }
  | { type: "spot"; box: Box }
  /** With no tool in hand, the reviewer pressed on the page. */
  | { type: "left" }
  | { type: "attend" }
  | { type: "sighted"; ticket: number; sighting: Sighting }
  | { type: "pong" };

export type FromPanel =
  | { type: "mode"; mode: Mode }
  | { type: "shapes"; shapes: ShownShape[] }
  | { type: "regions"; boxes: Box[] }
  | { type: "pass"; isOn: boolean }
  | { type: "reveal"; id: number }
  | { type: "look"; ticket: number; veiled: boolean }
  /** Ends the veil of a look, by its ticket, or of a placement, by its token. */
  | { type: "unveil"; reason: number | string }
  | { type: "blurred" }
  | { type: "ping" };
