import type { Tie } from "../page/anchor/tie";
import type { Caption, Subject, Viewer } from "../page/viewer";
import type { Box, Figure, FigureAnchor, Point } from "../protocol";
import { sheetOf } from "../sheet";
import { pointBox } from "./boxes";
import { Controls } from "./controls";
import { Drawing } from "./drawing";
import { Sheet } from "./sheet";
import { FigureTie } from "./tie";
import { View } from "./view";
import css from "./viewer.css";

/** Shows a figure, and answers the overlay's questions about it. The server calls `redraw` and `failures`. */
export class FigureViewer implements Viewer {
  readonly #view = new View(() => this.#changed());
  readonly desk = this.#view.desk;
  readonly #controls = new Controls(this.#view);
  readonly #style = sheetOf(css);
  readonly #blocked = new Set<string>();
  #listener = (): void => {};
  #sheet: Sheet;
  #surveyed: Drawing | undefined;

  constructor(figure: Figure) {
    document.adoptedStyleSheets = [this.#style];
    document.body.append(this.desk, this.#controls.bar);
    document.addEventListener("securitypolicyviolation", ({ blockedURI }) => {
      if (blockedURI.startsWith("http")) this.#blocked.add(blockedURI);
    });
    this.#sheet = new Sheet(figure, this.desk);
    this.#show(this.#sheet);
    // What was measured before its fonts came is wrong.
    document.fonts.addEventListener("loadingdone", () => this.#show(this.#sheet));
  }

  /** The old drawing stays until the new one has its pictures. */
  async redraw(figure: Figure): Promise<void> {
    this.#blocked.clear();
    const sheet = new Sheet(figure, this.desk);
    await sheet.loaded;
    this.#show(sheet);
  }

  async failures(): Promise<string[]> {
    const pictures = await this.#sheet.loaded;
    // A font is asked for when text is laid out in it.
    this.#sheet.root.getBBox();
    await document.fonts.ready;
    return [...pictures, ...this.#blocked];
  }

  watch(listener: () => void): void {
    this.#listener = listener;
  }

  at(point: Point): Element {
    return this.#drawing.at(point);
  }

  atLevel(level: number, anchor: FigureAnchor, element: Element, tip: Point): Element | undefined {
    const drawing = this.#drawing;
    const beneath = drawing.trailOf(drawing.at(tip), tip);
    return beneath[anchor.level] === element
      ? beneath[level]
      : drawing.trailOf(element, tip)[level - anchor.level];
  }

  captionOf(element: Element): Caption | null {
    return this.#drawing.captionOf(element);
  }

  pin(element: Element, tip: Point, token: string): Subject {
    return this.#drawing.pin(element, { token, box: pointBox(tip), room: this.#view.room });
  }

  arrow(tail: Point, head: Point, box: Box, token: string): Subject {
    return this.#drawing.arrow(tail, head, { token, box, room: this.#view.room });
  }

  region(polygons: Point[][], box: Box, token: string): Subject {
    return this.#drawing.region(polygons, { token, box, room: this.#view.room });
  }

  tie(anchor: FigureAnchor, known?: Element): Tie {
    return new FigureTie(anchor, () => this.#drawing, this.#view, known);
  }

  isOnControls(event: Event): boolean {
    return event.composedPath().includes(this.#controls.bar);
  }

  veil(isOn: boolean): void {
    this.#controls.bar.classList.toggle("veiled", isOn);
  }

  get #drawing(): Drawing {
    this.#surveyed ??= new Drawing(this.#sheet);
    return this.#surveyed;
  }

  #show(sheet: Sheet): void {
    if (sheet !== this.#sheet) this.#sheet.element.remove();
    if (!document.adoptedStyleSheets.includes(sheet.fonts))
      document.adoptedStyleSheets = [this.#style, sheet.fonts];
    [this.#sheet, this.#surveyed] = [sheet, undefined];
    sheet.element.classList.add("shown");
    this.#view.show(sheet);
    this.#changed();
    // So that the first hover does not wait for it.
    requestIdleCallback(() => this.#drawing);
  }

  #changed(): void {
    this.#controls.update();
    this.#listener();
  }
}
