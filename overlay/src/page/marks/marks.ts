import { bounds, corners, grown } from "../../geometry";
import type { ShownShape } from "../../messages";
import { BADGE_SIZE, type Box, type Point, type Shape, type Sighting } from "../../protocol";
import { Tether } from "../anchor/tether";
import type { Host } from "../host";
import { inDocument, scroll, viewport } from "../placement";
import { Mark, type Position } from "./mark";
import { Watcher } from "./watcher";

/** The note box keeps clear of an element up to this height, and else only of the mark. */
const TALLEST_SPOT = 240;

/** This page's marks, kept on their elements. */
export class Marks {
  readonly #host: Host;
  readonly #onSpot: (box: Box) => void;
  readonly #watcher = new Watcher((contentChanged) => this.#layOut(contentChanged));
  /** By id, or for a draft by its anchor's token. */
  #marks = new Map<number | string, Mark>();
  #openToken: string | null = null;

  constructor(host: Host, onSpot: (box: Box) => void) {
    this.#host = host;
    this.#onSpot = onSpot;
  }

  /** The draft whose note box is open. */
  get open(): Mark | undefined {
    return this.#marks.get(this.#openToken ?? "");
  }

  setOpen(token: string | null): void {
    if (token === this.#openToken) return;
    this.#openToken = token;
    this.#layOut(false);
  }

  /** Shows a mark that was just placed, without waiting for the panel to confirm it. */
  addDraft(shape: Shape, element: Element): void {
    const { token } = shape.anchor;
    this.#marks.get(token)?.node.remove();
    this.#marks.set(
      token,
      new Mark({ ...shape, id: null, status: "draft" }, new Tether(shape.anchor, element)),
    );
    this.#openToken = token;
    this.#layOut(false);
  }

  show(shapes: ShownShape[]): void {
    const before = this.#marks;
    this.#marks = new Map();
    for (const shape of shapes) {
      const { token } = shape.anchor;
      const key = shape.id ?? token;
      const mark = before.get(key) ?? new Mark(shape, before.get(token)?.tether ?? new Tether(shape.anchor));
      mark.shape = shape.id === null ? mark.shape : shape;
      this.#marks.set(key, mark);
    }
    for (const [key, mark] of before) if (!this.#marks.has(key)) mark.node.remove();
    this.#layOut(false);
  }

  /** The saved mark under a point. Marks take the pointer only while the eraser is in hand. */
  idAt({ x, y }: Point): number | undefined {
    const node = this.#host.root.elementFromPoint(x, y)?.closest(".mark");
    return this.#marks.values().find((mark) => mark.node === node)?.shape.id ?? undefined;
  }

  sighting(): Sighting {
    const marks = [...this.#layOut(true)].flatMap(([{ shape }, { box, badge, element, clipped }]) =>
      shape.id === null
        ? []
        : { id: shape.id, box: inDocument(box), badge, element: element && inDocument(element), clipped },
    );
    return { viewport: viewport(), marks };
  }

  /** Reads every position before it writes any. */
  #layOut(verify: boolean): Map<Mark, Position> {
    const marks = [...this.#marks.values()];
    if (!marks.length) {
      this.#watcher.stop();
      return new Map();
    }
    for (const { tether } of marks) if (verify || tether.element?.isConnected === false) tether.verify();
    const scrolled = scroll();
    const positions = new Map(marks.map((mark) => [mark, mark.measure(scrolled)]));
    const { documentLayer, viewportLayer } = this.#host;
    const [documentOrigin, viewportOrigin] = [
      documentLayer.getBoundingClientRect(),
      viewportLayer.getBoundingClientRect(),
    ];

    for (const [mark, position] of positions) {
      if (position.element && mark.tether.isFixed) mark.paint(position, viewportLayer, viewportOrigin);
      else mark.paint(position, documentLayer, documentOrigin);
      if (mark === this.open) this.#onSpot(spotOf(mark, position));
    }
    this.#watcher.watch(marks.flatMap(({ tether }) => tether.element ?? []));
    return positions;
  }
}

/** What the note box points at and must not cover. */
function spotOf({ shape }: Mark, { box, badge, element }: Position): Box {
  const number = grown({ x: box.x + badge.x, y: box.y + badge.y, width: 0, height: 0 }, BADGE_SIZE / 2);
  const isAboutElement = shape.kind === "pin" && element && element.height <= TALLEST_SPOT;
  const { y, height } = bounds([box, number, ...(isAboutElement ? [element] : [])].flatMap(corners));
  return { x: box.x, y, width: box.width, height };
}
