import { area, centre, contains, grid, grown } from "../geometry";
import type { Box, Point } from "../protocol";
import { gapTo, pointBox } from "./boxes";
import type { Sheet } from "./sheet";

/** Anything smaller, on the sheet, is as good as its box: a marker, an arrowhead. */
const LARGEST_DOT = 16;
const GRID = 9;

/** A shape's outline on the sheet, and how it is painted. */
interface Form {
  geometry: SVGGeometryElement;
  matrix: DOMMatrix;
  path: Path2D;
  isFilled: boolean;
  /** 0 if it has no stroke. */
  strokeWidth: number;
}

/** The smallest thing that is drawn: a shape, a picture or a run of text. All is in the sheet's pixels. */
export class Leaf {
  readonly element: SVGGraphicsElement;
  /** As far as it is not clipped. */
  readonly box: Box;
  readonly words: string | null;
  readonly #sheet: Sheet;
  #known: Form | null | undefined;

  constructor(element: SVGGraphicsElement, box: Box, words: string | null, sheet: Sheet) {
    this.element = element;
    this.box = box;
    this.words = words;
    this.#sheet = sheet;
  }

  get isDot(): boolean {
    return Math.max(this.box.width, this.box.height) < LARGEST_DOT;
  }

  /** Whether it is an area that other things may lie on. */
  get isSurface(): boolean {
    return this.words === null && !this.isDot && (this.#form?.isFilled ?? true);
  }

  get isRectangle(): boolean {
    const inner = grown(this.box, -2);
    const { x, y, width, height } = inner;
    const corners = [0, 1].flatMap((right) =>
      [0, 1].map((low) => ({ x: x + right * width, y: y + low * height })),
    );
    return !!this.#form?.isFilled && corners.every((corner) => this.encloses(corner));
  }

  get paint(): string {
    const { fill, stroke, strokeDasharray } = getComputedStyle(this.element);
    return `${fill} ${stroke} ${strokeDasharray}`;
  }

  /** Its fill's, or if it has none its stroke's, as `#1f77b4`. */
  get color(): string | null {
    const { fill, stroke } = getComputedStyle(this.element);
    const isFilled = fill !== "none" && this.box.width * this.box.height > 0;
    const channels = /^rgb\((\d+), (\d+), (\d+)\)/.exec(isFilled ? fill : stroke)?.slice(1);
    return channels && geometryOf(this.element) ? `#${Uint8Array.from(channels, Number).toHex()}` : null;
  }

  /** Whether the point is inside its outline, filled or not. */
  encloses(point: Point): boolean {
    const form = this.#form;
    if (!contains(this.box, point)) return false;
    return !form || form.geometry.isPointInFill(form.matrix.inverse().transformPoint(point));
  }

  /** How far the point is from its stroke, or its box if it is solid, in steps up to `reach`. */
  distanceTo(point: Point, reach: number, pen: OffscreenCanvasRenderingContext2D): number {
    const form = this.#form;
    if (!form) return this.isSurface ? Infinity : gapTo(this.box, point);
    const isWithin = (distance: number): boolean => {
      pen.lineWidth = form.strokeWidth + 2 * distance;
      return pen.isPointInStroke(form.path, point.x, point.y);
    };
    const isThin = Math.min(this.box.width, this.box.height) < reach;
    if (!(form.strokeWidth || isThin) || !isWithin(reach)) return Infinity;
    return [0.01, 0.25, 0.5, 0.75].map((share) => share * reach).find(isWithin) ?? reach;
  }

  /** Points spread evenly over it. Along a line they are about `spacing` apart, as far as `most` allows. */
  samples(spacing: number, most: number): Point[] {
    const form = this.#form;
    if (!form) return this.isDot ? [centre(this.box)] : grid(this.box, GRID, GRID);
    const inside =
      form.isFilled && area(this.box)
        ? grid(this.box, GRID, GRID).filter((point) => this.encloses(point))
        : [];
    if (inside.length) return inside;
    const length = form.geometry.getTotalLength();
    const count = Math.min(most, Math.ceil((length * magnification(form.matrix)) / spacing));
    return Array.from({ length: count }, (_, index) =>
      form.geometry.getPointAtLength((length * (index + 0.5)) / count),
    )
      .map((point) => pointBox(form.matrix.transformPoint(point)))
      .filter((point) => contains(grown(this.box, 0.5), point));
  }

  get #form(): Form | null {
    if (this.#known === undefined) this.#known = this.isDot ? null : formOf(this.element, this.#sheet);
    return this.#known;
  }
}

/** What an element draws, which for a `use` is elsewhere. */
export function geometryOf(element: Element): SVGGeometryElement | null {
  const tree = element.getRootNode() as ShadowRoot;
  const drawn =
    element instanceof SVGUseElement ? tree.getElementById(element.href.baseVal.slice(1)) : element;
  return drawn instanceof SVGGeometryElement ? drawn : null;
}

export function isPainted(element: Element): boolean {
  if (!(element instanceof SVGGeometryElement)) return true;
  const style = getComputedStyle(element);
  return shows(style.fill, style.fillOpacity) || shows(style.stroke, style.strokeOpacity);
}

function formOf(element: SVGGraphicsElement, sheet: Sheet): Form | null {
  const geometry = geometryOf(element);
  if (!geometry) return null;
  let matrix = sheet.matrixOf(element);
  if (element instanceof SVGUseElement) {
    const own = geometry.transform.baseVal.consolidate()?.matrix;
    matrix = matrix.translate(element.x.baseVal.value, element.y.baseVal.value).multiply(own);
  }
  const path = new Path2D();
  path.addPath(outlineOf(geometry), matrix);
  const style = getComputedStyle(element);
  const isStroked = [element, geometry]
    .map((each) => getComputedStyle(each))
    .some((each) => shows(each.stroke, each.strokeOpacity));
  const width =
    Number.parseFloat(style.strokeWidth) * (style.vectorEffect === "none" ? magnification(matrix) : 1);
  const isFilled = shows(style.fill, style.fillOpacity) && geometry.localName !== "line";
  return { geometry, matrix, path, isFilled, strokeWidth: isStroked ? width : 0 };
}

function outlineOf(geometry: SVGGeometryElement): Path2D {
  if (geometry instanceof SVGPathElement) return new Path2D(geometry.getAttribute("d") ?? "");
  if (geometry instanceof SVGPolylineElement) return new Path2D(`M${geometry.getAttribute("points")}`);
  if (geometry instanceof SVGPolygonElement) return new Path2D(`M${geometry.getAttribute("points")}z`);
  if (geometry instanceof SVGLineElement) {
    const { x1, y1, x2, y2 } = geometry;
    return new Path2D(`M${[x1, y1, x2, y2].map(({ baseVal }) => baseVal.value)}`);
  }
  const { x, y, width, height } = geometry.getBBox();
  const path = new Path2D();
  if (geometry instanceof SVGRectElement) path.rect(x, y, width, height);
  else path.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  return path;
}

const shows = (paint: string, opacity: string): boolean =>
  !/^none$|^rgba\(.*, 0\)$/.test(paint) && opacity !== "0";

const magnification = ({ a, b, c, d }: DOMMatrix): number => Math.sqrt(Math.abs(a * d - b * c));
