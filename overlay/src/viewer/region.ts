// What a ring or a box on a figure holds.
import { area, bounds, centre, contains, corners, grid, hullContains, overlaps } from "../geometry";
import type { Box, Point } from "../protocol";
import { around, overlap } from "./boxes";
import type { Leaf } from "./leaf";
import { TICK } from "./naming";
import type { Parts } from "./parts";

/** How much of each of a group's leaves must be inside for the group to be named in their place. */
const ENCLOSED = 0.4;
const MOST_SAMPLES = 400;
const SAMPLES_ACROSS = 6;

export interface Hit {
  element: Element;
  /** The share of it that is inside. */
  coverage: number;
}

export class Region {
  readonly #parts: Parts;
  readonly #polygons: Point[][];
  readonly #box: Box;
  /** Of the leaves that it touches. */
  readonly #coverage = new Map<Leaf, number>();

  /** The polygons are convex, and on the sheet. */
  constructor(parts: Parts, polygons: Point[][]) {
    this.#parts = parts;
    this.#polygons = polygons;
    this.#box = around(polygons.map(bounds));
    for (const leaf of parts.leaves) {
      const coverage = overlaps(leaf.box, this.#box) && !parts.backgrounds.has(leaf) && this.#shareOf(leaf);
      if (coverage) this.#coverage.set(leaf, coverage);
    }
  }

  /** The best covered first, and of those the largest. Ticks and grid lines would crowd out the data. */
  hits(): Hit[] {
    const parts = this.#parts;
    const touched = [...this.#coverage.keys()];
    const inFront = touched.filter((leaf) => !this.#isBehind(leaf));
    const own = new Set((inFront.length ? inFront : touched.slice(-1)).map((leaf) => parts.partOf(leaf)));
    const sizes = new Map<Element, number>();
    const named = new Set([...own].map((part) => this.#outermostEnclosed(part, sizes)));
    const rank = ({ element, coverage }: Hit): number => {
      const isRuling = element.closest(TICK) && !parts.textsOf(element).length;
      return Math.round(coverage * 10) - (isRuling ? 11 : 0);
    };
    return [...named]
      .filter((element) => !parts.groupsAround(element).some((group) => named.has(group)))
      .map((element) => ({ element, coverage: this.#coverageOf(element) }))
      .sort((a, b) => rank(b) - rank(a) || area(parts.boxOf(b.element)) - area(parts.boxOf(a.element)));
  }

  /** Row by row, each from the left. */
  texts(): string[] {
    const runs = [...this.#coverage].flatMap(([leaf, share]) =>
      leaf.words && share >= ENCLOSED ? leaf : [],
    );
    const rows: Leaf[][] = [];
    for (const run of runs.sort((a, b) => centre(a.box).y - centre(b.box).y)) {
      const row = rows.at(-1);
      if (row?.[0] && isLevel(row[0].box, run.box)) row.push(run);
      else rows.push([run]);
    }
    const inOrder = rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x));
    return [...new Set(inOrder.map(({ words }) => `${words}`))];
  }

  #holds(point: Point): boolean {
    return this.#polygons.some((polygon) => hullContains(polygon, point));
  }

  #shareOf(leaf: Leaf): number {
    const spacing = Math.min(
      this.#box.width,
      this.#box.height,
      Math.hypot(leaf.box.width, leaf.box.height) / 8,
    );
    const samples = leaf.samples(spacing / SAMPLES_ACROSS, MOST_SAMPLES);
    const inside = samples.filter((point) => this.#holds(point)).length;
    if (inside || !leaf.isSurface) return inside && inside / samples.length;
    // A small region can lie between the samples of a large surface.
    const common = overlap(leaf.box, this.#box) as Box;
    const points = grid(common, SAMPLES_ACROSS, SAMPLES_ACROSS);
    const share = points.filter((point) => this.#holds(point) && leaf.encloses(point)).length / points.length;
    return (share * area(common)) / (area(leaf.box) || 1);
  }

  /** A panel, a band or a frame that the region only lies on. */
  #isBehind(leaf: Leaf): boolean {
    if (this.#parts.frames.has(leaf)) return true;
    return leaf.isSurface && corners(this.#box).every((corner) => contains(leaf.box, corner));
  }

  /** A wrapper adds nothing to its only part, and a name for the whole figure says nothing. */
  #outermostEnclosed(part: Element, sizes: Map<Element, number>): Element {
    const parts = this.#parts;
    const sizeIfEnclosed = (element: Element): number =>
      sizes.getOrInsertComputed(element, () => {
        const leaves = this.#drawnIn(element);
        const isAll = leaves.length === parts.leaves.length - parts.backgrounds.size;
        return !isAll && leaves.every((leaf) => (this.#coverage.get(leaf) ?? 0) >= ENCLOSED)
          ? leaves.length
          : 0;
      });
    return parts
      .groupsAround(part)
      .reduce((inner, group) => (sizeIfEnclosed(group) > sizeIfEnclosed(inner) ? group : inner), part);
  }

  #coverageOf(element: Element): number {
    const leaves = this.#drawnIn(element);
    return Math.min(
      1,
      leaves.reduce((sum, leaf) => sum + (this.#coverage.get(leaf) ?? 0), 0) / leaves.length,
    );
  }

  #drawnIn(element: Element): Leaf[] {
    return this.#parts.leavesOf(element).filter((leaf) => !this.#parts.backgrounds.has(leaf));
  }
}

function isLevel(a: Box, b: Box): boolean {
  return Math.abs(centre(a).y - centre(b).y) < Math.min(a.height, b.height) / 2;
}
