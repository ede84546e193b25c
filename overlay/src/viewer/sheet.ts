import type { Box, Figure, Point, Size } from "../protocol";
import { loadAssets } from "./assets";
import { pointBox, shareOf, transformed, within } from "./boxes";
import { flattenCrowds } from "./crowds";
import { SVG } from "./naming";

/** Every figure is laid out with this longer side, and zoomed by a transform, which needs no new layout. */
const SIDE = 1000;

/** One drawing of the figure, on the page. Its own pixels, in which parts are measured, ignore the zoom. */
export class Sheet {
  readonly element = document.createElement("div");
  readonly root: SVGSVGElement;
  readonly version: string;
  readonly unit: Figure["unit"];
  readonly viewBox: Box;
  readonly size: Size;
  /** Where the viewBox lies on the sheet, which may have another shape. */
  readonly frame: Box;
  /** Resolves to the addresses of what did not load. */
  readonly loaded: Promise<string[]>;
  readonly fonts = new CSSStyleSheet();

  constructor({ markup, version, unit }: Figure, parent: Element) {
    const parsed = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    // Where it is of another namespace, it is shown as an empty one.
    this.root = parsed instanceof SVGSVGElement ? parsed : document.createElementNS(SVG, "svg");
    flattenCrowds(this.root);
    this.version = version;
    this.unit = unit;
    const host = this.element.appendChild(document.createElement("div"));
    host.className = "figure";
    const shadow = host.attachShadow({ mode: "open" });
    this.element.className = `sheet ${unit}`;
    parent.append(this.element);
    this.loaded = loadAssets(this.root, shadow, this.fonts);

    const stated = statedSize(this.root);
    this.viewBox = viewBoxOf(this.root, stated);
    const { x, y, width, height } = this.viewBox;
    this.root.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    const shape = stated ?? this.viewBox;
    const scaled = (side: number) => Math.ceil((side * SIDE) / Math.max(shape.width, shape.height));
    this.size = { width: scaled(shape.width), height: scaled(shape.height) };
    this.element.style.cssText = `width:${this.size.width}px;height:${this.size.height}px`;
    for (const [name, value] of Object.entries(FILLING))
      this.root.style.setProperty(name, value, "important");
    this.frame = transformed(this.viewBox, this.matrixOf(this.root));
  }

  /** The sheet in the viewport. */
  get shown(): Box {
    return this.element.getBoundingClientRect();
  }

  /** Screen pixels to one of the sheet's. */
  get scale(): number {
    return this.shown.width / this.size.width;
  }

  boxFromScreen(box: Box, shown = this.shown): Box {
    return within(shareOf(box, shown), { x: 0, y: 0, ...this.size });
  }

  fromScreen(point: Point): Point {
    const { x, y } = this.boxFromScreen(pointBox(point));
    return { x, y };
  }

  toScreen(box: Box): Box {
    return within(shareOf(box, { x: 0, y: 0, ...this.size }), this.shown);
  }

  toShares(box: Box): Box {
    return shareOf(box, this.frame);
  }

  toUnits(box: Box): Box {
    return within(this.toShares(box), this.viewBox);
  }

  /** From an element's own coordinates to the sheet's. */
  matrixOf(element: SVGGraphicsElement): DOMMatrix {
    const { x, y } = this.shown;
    const toScreen = DOMMatrix.fromMatrix(element.getScreenCTM() ?? undefined);
    return new DOMMatrix()
      .scale(1 / this.scale)
      .translate(-x, -y)
      .multiply(toScreen);
  }
}

const FILLING = {
  position: "absolute",
  inset: "0",
  width: "100%",
  height: "100%",
  "max-width": "none",
  "max-height": "none",
  margin: "0",
};

function statedSize({ width, height }: SVGSVGElement): Size | null {
  const lengths = [width.baseVal, height.baseVal];
  const isStated = lengths.every(
    (side) => side.unitType !== SVGLength.SVG_LENGTHTYPE_PERCENTAGE && side.value > 0,
  );
  return isStated ? { width: width.baseVal.value, height: height.baseVal.value } : null;
}

/** Without one, a unit is a pixel of the stated size. Without that too, the figure is what is drawn. */
function viewBoxOf(root: SVGSVGElement, stated: Size | null): Box {
  // From the text, because the browser's own numbers have only seven digits.
  const [x = 0, y = 0, width = 0, height = 0] = `${root.getAttribute("viewBox")}`
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (width > 0 && height > 0 && Number.isFinite(x + y + width + height)) return { x, y, width, height };
  if (stated) return { x: 0, y: 0, ...stated };
  const drawn = root.getBBox();
  return { x: drawn.x, y: drawn.y, width: drawn.width || SIDE, height: drawn.height || SIDE };
}
