// What the page side and the panel say to each other. No words of the reviewer's ever pass here.
import type { Shortcut, ToolName } from "./keys";
import type { Box, Frame, MarkView, Placement, Shape, Sighting, Viewport } from "./protocol";

/** A stored mark's id, or the anchor token of one that is not stored yet. */
export type MarkKey = number | string;

export interface ShownShape extends Shape {
  /** Null until the mark is stored. */
  id: number | null;
  status: MarkView["status"];
  /** Marks with the same one are joined by a thread. */
  thread: string | null;
  isHidden: boolean;
  isAgents: boolean;
  isUnread: boolean;
  /** The panel is to hear when it comes into view. */
  isAwaited: boolean;
}

export const UNSAVED = {
  id: null,
  status: "draft",
  isHidden: false,
  isAgents: false,
  isUnread: false,
  isAwaited: false,
} as const;

export interface Mode {
  tool: ToolName | null;
  /** The mark that the note box points at. */
  open: MarkKey | null;
  /** Whether anything is open that Esc would close. */
  isEngaged: boolean;
  /** Whether anything is ticked. */
  canSend: boolean;
  isCurrentTab: boolean;
  isPaused: boolean;
}

/** Where a frame's viewport lies in the viewport around it. */
export interface Pane {
  frame: Frame;
  box: Box;
  /** 0 while the frame is not rendered. */
  scale: number;
  around: Viewport;
}

export type Step = "parent" | "child" | "previous" | "next" | "beneath" | "pin";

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
  /** All the marks that are detached now. */
  | { type: "detached"; ids: number[] }
  | { type: "spot"; box: Box }
  /** With no tool in hand, the reviewer pressed on the page. */
  | { type: "left" }
  | { type: "attend" }
  | { type: "in view" }
  | { type: "sighted"; ticket: number; sighting: Sighting }
  /** With a port to that frame. One with the same id has gone. */
  | { type: "frame"; id: number; origin: string }
  | { type: "located"; ticket: number; pane: Pane | null }
  | { type: "veiled"; ticket: number }
  /** The frames in this document may have moved. */
  | { type: "shifted" }
  /** With a tool in hand, the pointer has come into this document. */
  | { type: "entered" }
  | { type: "leaving" }
  | { type: "passed" }
  | { type: "focus" }
  /** The paths of what is to stay hovered and focused. The panel fills in `frames`. */
  | { type: "pose"; frames: string[]; hovered: string[]; focused: string[] }
  | { type: "pong" };

export type FromPanel =
  | { type: "mode"; mode: Mode }
  /** Any mode that the shortcut led to has come before this. */
  | { type: "heard"; shortcut: Shortcut }
  | { type: "shapes"; shapes: ShownShape[] }
  | { type: "regions"; boxes: Box[] }
  | { type: "pass"; isOn: boolean }
  | { type: "reveal"; id: number }
  | { type: "look"; ticket: number; veiled: boolean; target?: string[] | null }
  /** Ends the veil of a look, by its ticket, or of a placement, by its token. */
  | { type: "unveil"; reason: number | string }
  /** Answered once a frame has been painted without the overlay. */
  | { type: "veil"; ticket: number; reason: number | string }
  | { type: "locate"; ticket: number; id: number }
  | { type: "step"; step: Step }
  /** Makes the open pin on a figure one about that level of its breadcrumb. */
  | { type: "retarget"; level: number }
  | { type: "focus" }
  | { type: "blurred" }
  | { type: "ping" };
