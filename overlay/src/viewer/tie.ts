import { centre, clamp, moved } from "../geometry";
import type { Geometry, Tie } from "../page/anchor/tie";
import { tidy } from "../page/describe/text";
import type { Box, FigureAnchor, Shape, Sighted } from "../protocol";
import { pointBox, shareOf, within } from "./boxes";
import type { Drawing } from "./drawing";
import { idOf } from "./naming";
import type { View } from "./view";

/** Keeps a mark on its part through zooms and new drawings. Without a part, it keeps its place in the figure. */
export class FigureTie implements Tie {
  readonly isFixed = false;
  /** A figure has few marks, and each is placed whenever any is. */
  readonly reach = Infinity;
  readonly #anchor: FigureAnchor;
  readonly #current: () => Drawing;
  readonly #view: View;
  #found: { drawing: Drawing; element: Element | null } | undefined;

  constructor(anchor: FigureAnchor, current: () => Drawing, view: View, known?: Element) {
    this.#anchor = anchor;
    this.#current = current;
    this.#view = view;
    if (known) this.#found = { drawing: current(), element: known };
  }

  get element(): Element | null {
    const [drawing, { part, version }] = [this.#current(), this.#anchor];
    if (this.#found?.drawing !== drawing) {
      const { likenesses, sheet } = drawing;
      this.#found = {
        drawing,
        element: part ? likenesses.find(part, version === sheet.version) : sheet.root,
      };
    }
    return this.#found.element;
  }

  box(): Box | null {
    const { parts, sheet } = this.#current();
    return this.element && sheet.toScreen(parts.boxOf(this.element));
  }

  place({ strokes }: Pick<Shape, "strokes">): Geometry {
    const { sheet } = this.#current();
    const { box, shown } = this.#anchor;
    const frame = sheet.toScreen(sheet.frame);
    const [across, down] = [frame.width / shown.width, frame.height / shown.height];
    return {
      box: within(moved(box, this.#shift()), frame),
      strokes: strokes.map((stroke) => stroke.map(([x, y]) => [x * across, y * down])),
    };
  }

  clips(): boolean {
    return false;
  }

  /** At the zoom that it was marked at, so that before and after can be compared. */
  bringIntoView(): void {
    this.#view.fitInto(this.#anchor.room);
    const { x, y } = centre(this.place({ strokes: [] }).box);
    scrollBy(x - innerWidth / 2, y - innerHeight / 2);
  }

  remarks(): Pick<Sighted, "is_rescaled" | "renamed"> {
    const { part, room } = this.#anchor;
    const id = part && this.element && idOf(this.element);
    return { is_rescaled: !this.#view.isFittedInto(room), renamed: id && id !== part.id ? tidy(id) : null };
  }

  /** How far, in shares of the figure, the spot of the part that was pointed at has gone. */
  #shift(): { x: number; y: number } {
    const { part, pivot } = this.#anchor;
    const { parts, sheet } = this.#current();
    if (!part || !this.element) return { x: 0, y: 0 };
    const share = shareOf(pointBox(pivot), part.box);
    const spot = pointBox({ x: clamp(share.x, 0, 1), y: clamp(share.y, 0, 1) });
    const [was, now] = [within(spot, part.box), within(spot, sheet.toShares(parts.boxOf(this.element)))];
    return { x: now.x - was.x, y: now.y - was.y };
  }
}
