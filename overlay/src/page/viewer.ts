// What the overlay asks of a figure's viewer, which is a script of its own and only in a figure's page.
import {
  type Box,
  FILES_ORIGIN,
  type FigureAnchor,
  type Placement,
  type Point,
  type Shape,
  VIEWER,
} from "../protocol";
import type { Tie } from "./anchor/tie";

/** What a mark is about. `element` is the first of `elements`, which lies at `box` in the viewport. */
export interface Subject extends Pick<Placement, "elements" | "anchor" | "figure"> {
  element: Element;
  box: Box | null;
}

export interface Caption {
  box: Box;
  tag: string;
  words: string;
}

/** Points and boxes are the viewport's. */
export interface Viewer {
  /** Always in view. */
  readonly desk: Element;
  /** `listener` follows each zoom and each new drawing. */
  watch(listener: () => void): void;
  /** The figure's root stands for empty space. */
  at(point: Point): Element;
  /** What a pin's breadcrumb has at that level. */
  atLevel(level: number, anchor: FigureAnchor, element: Element, tip: Point): Element | undefined;
  captionOf(element: Element): Caption | null;
  pin(element: Element, tip: Point, token: string): Subject;
  arrow(tail: Point, head: Point, box: Shape["box"], token: string): Subject;
  region(polygons: Point[][], box: Shape["box"], token: string): Subject;
  tie(anchor: FigureAnchor, known?: Element): Tie;
  /** Its own buttons work with a tool in hand. */
  isOnControls(event: Event): boolean;
  veil(isOn: boolean): void;
}

const KEY = Symbol.for(VIEWER);

export function viewer(): Viewer | undefined {
  return origin === FILES_ORIGIN ? Reflect.get(window, KEY) : undefined;
}

export function isOnFigure(anchor: Shape["anchor"]): anchor is FigureAnchor {
  return "version" in anchor;
}
