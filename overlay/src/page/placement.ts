// From a gesture to a mark: where it is, and which elements it is about.
import { bounds, centre, contains, moved, rounded } from "../geometry";
import type { Box, Placement, Point, Shape, Viewport } from "../protocol";
import { anchorTo } from "./anchor/anchor";
import { passageOf, quoteOf, underlines } from "./anchor/passage";
import { covered, pointedAt, regionsOf } from "./coverage";
import { describe } from "./describe/element";
import { rootAt } from "./describe/selector";
import { wordsBox } from "./describe/text";
import { badgeOf } from "./marks/badge";
import type { Picker } from "./pick";
import { lineage, rootOf } from "./tree";
import { type Subject, viewer } from "./viewer";

const LEVELS = 4;

export interface Placed {
  placement: Placement;
  /** The one that it is anchored to. */
  element: Element;
}

type DrawingKind = "stroke" | "box" | "arrow";
type Form = Pick<Shape, "kind" | "box" | "strokes">;

export function scroll(): Point {
  return { x: scrollX, y: scrollY };
}

export function viewport(): Viewport {
  return { width: innerWidth, height: innerHeight, pixel_ratio: devicePixelRatio, scroll: scroll() };
}

/** From the viewport's coordinates to the document's, in whole pixels. */
export function inDocument(box: Box): Box {
  return rounded(moved(box, scroll()));
}

/** A shape's box and strokes, from strokes in the viewport. */
export function figureOf(lines: Point[][]): Omit<Form, "kind"> {
  const box = rounded(bounds(lines.flat()));
  const tenths = (value: number): number => Math.round(value * 10) / 10;
  return {
    box,
    strokes: lines.map((line) => line.map(({ x, y }) => [tenths(x - box.x), tenths(y - box.y)])),
  };
}

/** Underlines, in a box that reaches `rise` above them to hold their words. */
export function withWords({ box, strokes }: Omit<Form, "kind">, rise: number): Omit<Form, "kind"> {
  return {
    box: { ...box, y: box.y - rise, height: box.height + rise },
    strokes: strokes.map((stroke) => stroke.map(([x, y]) => [x, y + rise])),
  };
}

export function pinAt({ x, y }: Point, picker: Picker, token?: string): Placed | null {
  const element = picker.at({ x, y });
  return element && pinOn(element, { x, y }, token);
}

export function pinOn(element: Element, { x, y }: Point, token = newToken()): Placed {
  const box = { x, y, width: 0, height: 0 };
  const subject = viewer()?.pin(element, box, token) ?? about(withAncestors(element), box, box, token);
  return placed({ kind: "pin", box, strokes: [] }, subject);
}

export function pinAtPath(path: string[]): Placement | null {
  const element = rootAt(path)?.querySelector(`${path.at(-1)}`);
  if (!element) return null;
  const [box, amidWords] = [element.getBoundingClientRect(), centre(wordsBox(element))];
  return pinOn(element, contains(box, amidWords) ? amidWords : centre(box)).placement;
}

export function drawingOf(kind: DrawingKind, lines: Point[][], picker: Picker, token = newToken()): Placed {
  const form = { kind, ...figureOf(lines) };
  const { box } = form;
  if (kind !== "arrow") {
    const onFigure = viewer()?.region(regionsOf(lines), box, token);
    return placed(form, onFigure ?? about(covered(lines, picker), box, centre(box), token));
  }
  const [tail, head] = lines[0] as [Point, Point];
  const arrow = placed(
    form,
    viewer()?.arrow(tail, head, box, token) ??
      about([pointedAt(head, tail, picker), pointedAt(tail, head, picker)], box, head, token),
  );
  arrow.placement.elements.forEach((element, index) => {
    element.end = index ? "from" : "to";
  });
  return arrow;
}

export function quotationOf(range: Range): Placed | null {
  const lines = underlines(range);
  const around = range.commonAncestorContainer;
  const element = around instanceof Element ? around : around.parentElement;
  if (!lines.length || !element) return null;
  const figure = figureOf(lines);
  const rise = Math.round(figure.box.y - range.getBoundingClientRect().y);
  const form: Form = { kind: "text", ...withWords(figure, rise) };
  const subject = about(withAncestors(element), form.box, centre(form.box), newToken());
  subject.anchor.passage = passageOf(range, element);
  const { placement } = placed(form, subject);
  placement.quote = quoteOf(range);
  return { placement, element };
}

/** A part of a web component is cited with the component, however deep in it the part lies. */
function withAncestors(element: Element): [Element, ...Element[]] {
  const around = lineage(element).slice(1, LEVELS);
  const root = rootOf(element);
  if (root instanceof ShadowRoot && !around.includes(root.host)) around.splice(-1, 1, root.host);
  return [element, ...around];
}

/** `pivot` is the point of the mark that keeps its place in the first of `elements`. */
function about(elements: [Element, ...Element[]], box: Box, pivot: Point, token: string) {
  const [element] = elements;
  return {
    element,
    box: element.getBoundingClientRect(),
    elements: elements.map((each) => ({
      ...describe(each),
      box: inDocument(each.getBoundingClientRect()),
      end: null,
      source: null,
      styles: null,
      part: null,
    })),
    anchor: anchorTo(element, box, pivot, token),
    figure: null,
  } satisfies Subject;
}

function placed(form: Form, { element, box, ...subject }: Subject): Placed {
  const placement = {
    ...form,
    ...subject,
    box: inDocument(form.box),
    badge: badgeOf(form, form.box, box),
    viewport: viewport(),
    hovered: false,
    quote: null,
    frame: null,
    script: null,
  };
  return { placement, element };
}

function newToken(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
