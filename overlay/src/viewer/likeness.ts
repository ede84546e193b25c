import { centre } from "../geometry";
import type { Likeness } from "../protocol";
import { pointBox, shareOf } from "./boxes";
import { legendLabelOf } from "./legend";
import { areTwins, type Looks, match, seatOf } from "./matching";
import { classesOf, idOf, isLasting, label, titleOf } from "./naming";
import type { Parts } from "./parts";

const COLUMNS = 8;
const SAMPLES = 96;
/** Tracing more shapes than this would stall the page. They are then told apart by their places alone. */
const MOST_PROFILED = 300;

interface Candidate extends Looks {
  element: Element;
}

/** Describes the parts of one drawing, and finds those of another among them. */
export class Likenesses {
  readonly #parts: Parts;
  readonly #kin = new Map<string, Candidate[]>();
  #byKind: Map<string, Element[]> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  of(element: Element): Likeness {
    const kind = this.#kindOf(element);
    const kin = this.#kinOf(kind);
    const index = kin.findIndex((each) => each.element === element);
    // Keys and selectors can choose what no pointer would.
    const own = kin[index] ?? this.#candidate(element, false);
    const twins = [own, ...kin.filter((other) => other !== own && areTwins(own, other))];
    const { element: _, ...looks } = own;
    const [count, seat] = [kin.length, seatOf(own, twins)];
    return { ...looks, kind, kin: count, index: index < 0 ? count : index, twins: twins.length - 1, seat };
  }

  find(was: Likeness, isSameDrawing: boolean): Element | null {
    const kin = this.#kinOf(was.kind);
    const found = isSameDrawing
      ? kin[was.index]
      : match(was, kin, ({ element }) => this.#parts.isComposite(element));
    return found?.element ?? null;
  }

  #kinOf(kind: string): Candidate[] {
    this.#byKind ??= Map.groupBy(this.#parts.all(), (element) => this.#kindOf(element));
    const elements = this.#byKind.get(kind) ?? [];
    return this.#kin.getOrInsertComputed(kind, () =>
      elements.map((each) => this.#candidate(each, elements.length <= MOST_PROFILED)),
    );
  }

  /** A lasting id is a kind of its own, wherever it has been moved to. */
  #kindOf(element: Element): string {
    if (isLasting(idOf(element))) return label(`#${element.id}`);
    const steps = [element, ...this.#parts.groupsAround(element)];
    return label(
      steps
        .map((each) => `${each.localName}#${idOf(each).replace(/\d+$/, "")}.${classesOf(each)[0] ?? ""}`)
        .join("<"),
    );
  }

  #candidate(element: Element, isProfiled: boolean): Candidate {
    const parts = this.#parts;
    const says = titleOf(element) || label(parts.textsOf(element).join(" "));
    return {
      element,
      id: label(idOf(element)),
      says,
      paint: label(parts.leavesOf(element)[0]?.paint ?? ""),
      series: isProfiled ? label(legendLabelOf(element, parts)) : "",
      profile: isProfiled && !says ? this.#profileOf(element) : [],
      box: parts.sheet.toShares(parts.boxOf(element)),
    };
  }

  #profileOf(element: Element): number[] {
    const [leaves, box] = [this.#parts.leavesOf(element), this.#parts.boxOf(element)];
    const points =
      leaves.length > COLUMNS
        ? leaves.map((leaf) => centre(leaf.box))
        : leaves.flatMap((leaf) => leaf.samples(0, SAMPLES));
    const shares = points.map((point) => shareOf(pointBox(point), box));
    const columns = Map.groupBy(shares, ({ x }) =>
      Math.min(COLUMNS - 1, Math.max(0, Math.floor(x * COLUMNS))),
    );
    return Array.from({ length: COLUMNS }, (_, index) => {
      const column = columns.get(index) ?? [];
      return Number((column.reduce((sum, { y }) => sum + y, 0) / (column.length || 1)).toFixed(3));
    });
  }
}
