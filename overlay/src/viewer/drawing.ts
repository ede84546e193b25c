import { centre, heading, moved, rounded } from "../geometry";
import { pathTo } from "../page/describe/selector";
import { tidy } from "../page/describe/text";
import type { Caption, Subject } from "../page/viewer";
import {
  type Box,
  type Element as Described,
  MAX_ANCESTORS,
  MAX_HITS,
  MAX_TEXTS,
  type OnFigure,
  PATH_START_LENGTH,
  type Point,
  type Size,
  type Spot,
} from "../protocol";
import { pointBox } from "./boxes";
import { geometryOf } from "./leaf";
import { legendLabelOf } from "./legend";
import { Likenesses } from "./likeness";
import { classesOf, shortNameOf, titleOf } from "./naming";
import { Parts } from "./parts";
import { Picking } from "./picking";
import { Region } from "./region";
import type { Sheet } from "./sheet";

/** People stop an arrow short of the thing. In screen pixels. */
const ARROW_REACH = [0, 8, 16];

/** What every mark is made with. `box` is the mark's, in the viewport. */
export interface Making {
  token: string;
  box: Box;
  room: Size;
}

/** Says what a gesture on one drawing of the figure is about. It takes and gives the viewport's points. */
export class Drawing {
  readonly sheet: Sheet;
  readonly parts: Parts;
  readonly likenesses: Likenesses;
  readonly #picking: Picking;
  #caption: { element: Element; words: string } | undefined;

  constructor(sheet: Sheet) {
    this.sheet = sheet;
    this.parts = new Parts(sheet);
    this.likenesses = new Likenesses(this.parts);
    this.#picking = new Picking(this.parts);
  }

  at(point: Point): Element {
    return this.#picking.at(this.sheet.fromScreen(point));
  }

  isPart(element: Element): boolean {
    return element !== this.sheet.root && this.sheet.root.contains(element);
  }

  /** The element and the groups around it, or around the point if the element is no part. */
  trailOf(element: Element, point: Point): Element[] {
    const trail = this.isPart(element)
      ? [element, ...this.parts.groupsAround(element)]
      : [this.sheet.root, ...this.#picking.groupsAt(this.sheet.fromScreen(point))];
    return trail.slice(0, MAX_ANCESTORS + 1);
  }

  captionOf(element: Element): Caption | null {
    if (!this.isPart(element)) return null;
    if (this.#caption?.element !== element)
      this.#caption = {
        element,
        words: tidy(
          this.parts.textsOf(element).join(" ") || titleOf(element) || legendLabelOf(element, this.parts),
        ),
      };
    return {
      box: this.sheet.toScreen(this.parts.boxOf(element)),
      tag: shortNameOf(element),
      words: this.#caption.words,
    };
  }

  pin(chosen: Element, making: Making): Subject {
    const tip = making.box;
    const beneath = this.trailOf(this.at(tip), tip);
    const [element = chosen, ...outer] = this.trailOf(chosen, tip);
    const trail = beneath.includes(element) ? beneath : [element, ...outer];
    const names = trail.map((each) => (this.isPart(each) ? shortNameOf(each) : "This point"));
    return this.#subject(
      element,
      [this.#described(element, tip)],
      tip,
      making,
      {},
      names,
      trail.indexOf(element),
    );
  }

  arrow(tail: Point, head: Point, making: Making): Subject {
    const [to, from] = [this.#pointedAt(head, tail), this.#pointedAt(tail, head)];
    const elements = [this.#described(to, head), this.#described(from, tail)];
    return this.#subject(to, elements, head, making, {
      ends: [tail, head].map((end) => this.#spotOf(pointBox(end))),
    });
  }

  region(polygons: Point[][], making: Making): Subject {
    const { sheet } = this;
    const region = new Region(
      this.parts,
      polygons.map((polygon) => polygon.map((point) => sheet.fromScreen(point))),
    );
    const [hits, middle] = [region.hits(), centre(making.box)];
    const named = hits.length ? hits.slice(0, MAX_HITS) : [{ element: sheet.root, coverage: null }];
    const elements = named.map(({ element, coverage }) => this.#described(element, middle, coverage));
    const found = { texts: region.texts().slice(0, MAX_TEXTS), hit_count: hits.length };
    return this.#subject(hits[0]?.element ?? sheet.root, elements, middle, making, found);
  }

  #pointedAt(end: Point, otherEnd: Point): Element {
    const angle = heading(otherEnd, end);
    const ahead = ARROW_REACH.map((reach) =>
      this.at({ x: end.x + reach * Math.cos(angle), y: end.y + reach * Math.sin(angle) }),
    );
    return ahead.find((element) => this.isPart(element)) ?? this.sheet.root;
  }

  #subject(
    element: Element,
    elements: Described[],
    pivot: Point,
    { token, box, room }: Making,
    found: Partial<OnFigure>,
    trail: string[] = [],
    level = 0,
  ): Subject {
    const { sheet } = this;
    const { width, height } = sheet.toScreen(sheet.frame);
    const { x, y } = this.#spotOf(pointBox(pivot)).share;
    const spot = this.#spotOf(box);
    const part = this.isPart(element) ? this.likenesses.of(element) : null;
    return {
      element,
      elements,
      box: this.captionOf(element)?.box ?? null,
      anchor: {
        token,
        version: sheet.version,
        part,
        box: spot.share,
        pivot: { x, y },
        shown: { width, height },
        room,
        trail,
        level,
      },
      figure: {
        unit: sheet.unit,
        view_box: sheet.viewBox,
        spot,
        ends: [],
        texts: [],
        hit_count: 0,
        ...found,
      },
    };
  }

  #spotOf(onScreen: Box): Spot {
    const box = this.sheet.boxFromScreen(onScreen);
    return { units: this.sheet.toUnits(box), share: this.sheet.toShares(box) };
  }

  #described(element: Element, point: Point, coverage: number | null = null): Described {
    const { parts, sheet } = this;
    const [box, isPart] = [parts.boxOf(element), this.isPart(element)];
    const texts = isPart ? parts.textsOf(element).slice(0, MAX_TEXTS) : [];
    const orNull = (text: string): string | null => (isPart && tidy(text)) || null;
    return {
      tag: tidy(element.localName),
      selector: pathTo(element).join(" >> "),
      box: rounded(moved(sheet.toScreen(box), { x: scrollX, y: scrollY })),
      id: orNull(element.id),
      classes: orNull(classesOf(element).join(" ")),
      name: orNull(titleOf(element) || legendLabelOf(element, parts)),
      text: orNull(texts.join(" ")),
      testid: null,
      role: null,
      within: null,
      end: null,
      source: null,
      styles: null,
      part: {
        is_space: !isPart,
        ancestors: this.trailOf(element, point).slice(1).map(shortNameOf),
        box: sheet.toUnits(box),
        texts,
        path: isPart && !parts.isComposite(element) ? this.#pathStartOf(element) : null,
        color: (isPart && !texts.length && parts.leavesOf(element)[0]?.color) || null,
        coverage,
        line: Number(element.getAttribute("data-source-line") ?? 1),
      },
    };
  }

  #pathStartOf(element: Element): string | null {
    const [first] = this.parts.leavesOf(element);
    const data = first && geometryOf(first.element)?.getAttribute("d");
    return data ? tidy(data).slice(0, PATH_START_LENGTH).toWellFormed() : null;
  }
}
