import { clamp } from "../geometry";
import type { Point, Size } from "../protocol";
import { pointBox, shareOf, within } from "./boxes";
import type { Sheet } from "./sheet";

/** Below the figure are the toolbar and the zoom's buttons. */
const MARGIN = { side: 24, top: 24, bottom: 72 };
const ZOOM = { least: 0.25, most: 64 };

/** Zooms the sheet. Panning is the document's own scrolling, so that marks move with the figure. */
export class View {
  readonly desk = document.createElement("main");
  /** At 1 the figure fits the window. */
  zoom = 1;
  readonly #onChange: () => void;
  #sheet: Sheet | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    addEventListener("resize", () => this.zoomTo(this.zoom));
  }

  /** What the figure is fitted into. */
  get room(): Size {
    const width = Math.max(1, innerWidth - 2 * MARGIN.side);
    const height = Math.max(1, innerHeight - MARGIN.top - MARGIN.bottom);
    return { width: width * this.zoom, height: height * this.zoom };
  }

  show(sheet: Sheet): void {
    this.#sheet = sheet;
    this.#layOut(sheet);
  }

  /** The figure's point under `still` stays there. */
  zoomTo(zoom: number, still: Point = { x: innerWidth / 2, y: innerHeight / 2 }): void {
    const sheet = this.#sheet;
    if (!sheet) return;
    const spot = shareOf(pointBox(still), sheet.shown);
    this.zoom = clamp(zoom, ZOOM.least, ZOOM.most);
    this.#layOut(sheet);
    const { x, y } = within(spot, sheet.shown);
    scrollBy(x - still.x, y - still.y);
    this.#onChange();
  }

  fitInto(room: Size): void {
    if (!this.isFittedInto(room)) this.zoomTo((this.zoom * this.#scaleIn(room)) / this.#scaleIn(this.room));
  }

  isFittedInto(room: Size): boolean {
    return Math.abs(this.#scaleIn(room) / this.#scaleIn(this.room) - 1) < 1e-4;
  }

  #scaleIn(room: Size): number {
    const { width, height } = this.#sheet?.size ?? room;
    return Math.min(room.width / width, room.height / height);
  }

  #layOut({ element, size }: Sheet): void {
    const scale = this.#scaleIn(this.room);
    const [width, height] = [size.width * scale, size.height * scale];
    const across = Math.max(innerWidth, Math.round(width) + 2 * MARGIN.side);
    const down = Math.max(innerHeight, Math.round(height) + MARGIN.top + MARGIN.bottom);
    const [left, top] = [(across - width) / 2, (down - height + MARGIN.top - MARGIN.bottom) / 2].map(
      Math.round,
    );
    this.desk.style.cssText = `width:${across}px;height:${down}px`;
    element.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;
  }
}
