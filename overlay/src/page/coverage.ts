// Which elements a drawing is about.
import {
  area,
  bounds,
  centre,
  corners,
  grid,
  grown,
  heading,
  hull,
  hullContains,
  overlaps,
  polygonArea,
} from "../geometry";
import { type Box, MAX_ELEMENTS, type Point } from "../protocol";
import { ROW } from "./describe/container";
import { testIdOf } from "./describe/selector";
import { hasOwnText, rawText, wordsBox } from "./describe/text";
import type { Picker } from "./pick";
import { isPageItself, isRendered, lineage } from "./tree";

const SAMPLES = 600;
const CLOSEST_SAMPLES = 5;
/** A drawing that is on average thinner than this is an underline or a strike, and stands for the band around it. */
const THINNEST = 8;
const BAND = { above: 16, below: 4 };
/** The share of an element's box that a drawing must enclose. A ring cuts the corners off its rows. */
const ENCLOSED = 0.5;
/** To be about a container, a drawing must enclose this much of its box, and this much of its contents. */
const ENCLOSED_CONTAINER = 0.65;
const WHOLE = 0.85;
const FEWEST_GRAPHIC_PARTS = 3;
const TOUCHING = 12;
const ARROW_REACH = [0, 8, 16, 24];
const MOST_LEAVES = 200;
const MOST_WHEN_NONE_ENCLOSED = 3;

const CONTENT = "a, button, input, select, textarea, img, svg, canvas, video, iframe, embed, object, hr";
const SCAFFOLDING = "table, thead, tbody, tfoot, ul, ol";

/** What the strokes enclose or cross, most specific first and without the containers behind it. */
export function covered(strokes: Point[][], picker: Picker): [Element, ...Element[]] {
  const found = regionsOf(strokes).flatMap((region) => {
    const hits = sample(region, picker);
    const enclosed = enclosedAmong(new Set([...hits.keys()].flatMap(lineage)), region);
    return enclosed.length ? enclosed : mostCrossed(hits);
  });
  const [first, ...rest] = [...new Set(found)].slice(0, MAX_ELEMENTS);
  return [first ?? wholePage(), ...rest];
}

/** The convex polygons that the strokes stand for. */
export function regionsOf(strokes: Point[][]): Point[][] {
  return figures(strokes).map(regionOf);
}

/** What one end of an arrow means. People stop short of the thing, so this looks a little further on. */
export function pointedAt(end: Point, otherEnd: Point, picker: Picker): Element {
  const angle = heading(otherEnd, end);
  const hits = ARROW_REACH.map((reach) =>
    picker.at({ x: end.x + reach * Math.cos(angle), y: end.y + reach * Math.sin(angle) }),
  );
  const [atEnd] = hits;
  const isInside = (hit: Element | null): boolean =>
    !!hit && hit !== atEnd && !!atEnd && (isPageItself(atEnd) || atEnd.contains(hit));
  return (atEnd && isContent(atEnd) ? atEnd : (hits.find(isInside) ?? atEnd)) ?? wholePage();
}

function wholePage(): Element {
  return document.body ?? document.documentElement;
}

/** Strokes that touch make one figure, as a cross does. Two rings apart are two. */
function figures(strokes: Point[][]): Point[][] {
  return strokes.reduce<Point[][]>((found, stroke) => {
    const touches = (figure: Point[]): boolean => overlaps(grown(bounds(figure), TOUCHING), bounds(stroke));
    return found.filter((figure) => !touches(figure)).concat([stroke.concat(...found.filter(touches))]);
  }, []);
}

function mostCrossed(hits: Map<Element, number>): Element[] {
  const byHits = [...hits].sort(([, a], [, b]) => b - a).map(([element]) => element);
  const behind = new Set(byHits.flatMap((element) => lineage(element).slice(1)));
  return byHits
    .filter((element) => !behind.has(element) && !isPageItself(element))
    .slice(0, MOST_WHEN_NONE_ENCLOSED);
}

function regionOf(points: Point[]): Point[] {
  const outline = hull(points);
  const { width, height } = bounds(points);
  if (polygonArea(outline) > THINNEST * Math.hypot(width, height)) return outline;
  const band = ({ x, y }: Point): Point[] =>
    corners({ x: x - BAND.below, y: y - BAND.above, width: 2 * BAND.below, height: BAND.above + BAND.below });
  return hull(points.flatMap(band));
}

/** How often each element is on top within the region. */
function sample(region: Point[], picker: Picker): Map<Element, number> {
  const box = bounds(region);
  const step = Math.max(CLOSEST_SAMPLES, Math.sqrt(area(box) / SAMPLES));
  const hits = new Map<Element, number>();
  for (const point of grid(box, Math.ceil(box.width / step), Math.ceil(box.height / step))) {
    const element = hullContains(region, point) && picker.at(point);
    if (element) hits.set(element, (hits.get(element) ?? 0) + 1);
  }
  return hits;
}

function enclosedAmong(candidates: Set<Element>, region: Point[]): Element[] {
  const enclosed = [...candidates].filter((element) => isEnclosed(element, region));
  let named = outermost(enclosed.filter(isSomething));
  // Too many to list are better named by the table or list that holds them.
  if (named.length > MAX_ELEMENTS) named = outermost(enclosed);
  // A loose ring around rows also catches bits of the rows next to them.
  const lists = new Set(named.filter((element) => element.matches(ROW)).map((row) => row.parentElement));
  const isStray = (element: Element): boolean =>
    lineage(element)
      .slice(1)
      .some((around) => around.matches(ROW) && lists.has(around.parentElement));
  const inOrder = named
    .filter((element) => !isStray(element))
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  // The smallest kind of thing first, and things of one tag in reading order.
  const size = (kind: Element[]): number => Math.min(...kind.map((element) => area(extentOf(element))));
  return [...Map.groupBy(inOrder, (element) => element.localName).values()]
    .sort((a, b) => size(a) - size(b))
    .flat();
}

function outermost(elements: Element[]): Element[] {
  const all = new Set(elements);
  return elements.filter(
    (element) =>
      !lineage(element)
        .slice(1)
        .some((around) => all.has(around)),
  );
}

function isEnclosed(element: Element, region: Point[]): boolean {
  const box = extentOf(element);
  const share = (points: Point[]): number =>
    points.filter((point) => hullContains(region, point)).length / points.length;
  const enclosed = area(box) ? share(grid(box, 7, 7)) : 0;
  if (isContent(element) || element.matches(ROW)) return enclosed >= ENCLOSED;
  if (enclosed < ENCLOSED_CONTAINER) return false;
  const leaves = [...element.querySelectorAll("*")]
    .slice(0, MOST_LEAVES)
    .filter((inner) => isContent(inner) && isRendered(inner));
  return !leaves.length || share(leaves.map((leaf) => centre(extentOf(leaf)))) >= WHOLE;
}

/** Whether a person sees it as a thing, and not as the space that other things are in. */
function isSomething(element: Element): boolean {
  if (element.matches(SCAFFOLDING)) return false;
  if (isContent(element) || element.matches(ROW) || testIdOf(element) || isGraphic(element)) return true;
  const style = getComputedStyle(element);
  return (
    style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
    style.backgroundImage !== "none" ||
    style.boxShadow !== "none" ||
    style.borderLeftWidth !== "0px"
  );
}

/** Bars, dots or stars made of bare elements are one picture to a person. */
function isGraphic(element: Element): boolean {
  return (
    element.childElementCount >= FEWEST_GRAPHIC_PARTS && !rawText(element) && !element.querySelector(CONTENT)
  );
}

export function isContent(element: Element): boolean {
  return element.matches(CONTENT) || hasOwnText(element);
}

function extentOf(element: Element): Box {
  return element.matches(CONTENT) || !hasOwnText(element)
    ? element.getBoundingClientRect()
    : wordsBox(element);
}
