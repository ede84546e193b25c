import type { Placement } from "../../protocol";

/** What a tool does with the pointer while it is in hand. */
export interface Tool {
  press?(event: PointerEvent): void;
  move?(event: PointerEvent): void;
  release?(event: PointerEvent): void;
  /** The pointer has left the page. */
  leave?(): void;
  putDown?(): void;
}

/** Proposes a mark on `element`. With `capture`, it needs a new picture of the page. */
export type Place = (placement: Placement, element: Element, capture: boolean) => void;
