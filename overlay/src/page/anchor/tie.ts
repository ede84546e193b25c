import type { Box, Shape, Sighted } from "../../protocol";

export type Geometry = Pick<Shape, "box" | "strokes">;

/** What keeps a mark on its element, in a page or in a figure. Boxes are the viewport's. */
export interface Tie {
  readonly element: Element | null;
  /** Whether the element stayed where it is when the document scrolled, as of the last `box`. */
  readonly isFixed: boolean;
  /** How far from the element the mark's centre may lie. */
  readonly reach: number;
  /** The element's, or null if it is not rendered. */
  box(): Box | null;
  /** Where the mark now is, or null if it is to stay where it was. */
  place(shape: Shape): Geometry | null;
  clips(mark: Box): boolean;
  bringIntoView(): void;
  /** What else the server is to know. */
  remarks?(): Pick<Sighted, "is_rescaled" | "renamed">;
}
