import { type MarkKey, type ShownShape, UNSAVED } from "../../messages";
import { BADGE_SIZE, type Box, type Point, type Shape, type Sighting } from "../../protocol";
import { Seeker } from "../anchor/seeker";
import { Tether } from "../anchor/tether";
import type { Tie } from "../anchor/tie";
import { later } from "../builtins";
import type { Host } from "../host";
import { inDocument, type Placed, scroll, viewport } from "../placement";
import { isOnFigure, viewer } from "../viewer";
import { badgeApart } from "./badge";
import { Ink } from "./ink";
import { Mark, type Position } from "./mark";
import { Watcher } from "./watcher";

const REVEAL_MILLISECONDS = 2000;
/** How long to wait for a page that renders a mark's element late. */
const ARRIVAL_MILLISECONDS = 5000;

/** This page's marks, kept on their elements. */
export class Marks {
  readonly #host: Host;
  readonly #onSpot: (box: Box) => void;
  readonly #onDetached: (ids: number[]) => void;
  readonly #threads: Ink;
  readonly #seeker = new Seeker(
    () => this.#tethers(),
    () => this.layOut(),
  );
  readonly #watcher = new Watcher(
    (changes) => this.#seeker.notice(changes),
    () => this.layOut(this.#inSight()),
  );
  #marks = new Map<MarkKey, Mark>();
  #detached: number[] = [];
  #openKey: MarkKey | null = null;
  #awaited: { id: number; until: number } | undefined;

  constructor(host: Host, onSpot: (box: Box) => void, onDetached: (ids: number[]) => void) {
    this.#host = host;
    this.#onSpot = onSpot;
    this.#onDetached = onDetached;
    this.#threads = new Ink(host.documentLayer, "thread");
  }

  /** The mark that the note box points at. */
  get open(): Mark | undefined {
    return this.#marks.get(this.#openKey ?? "");
  }

  setOpen(key: MarkKey | null): void {
    if (key === this.#openKey) return;
    this.#openKey = key;
    this.layOut();
  }

  /** Shows a mark that was just placed or moved, without waiting for the panel to confirm it. */
  put({ placement, element }: Placed, id: number | null): void {
    const key = id ?? placement.anchor.token;
    const before = this.#marks.get(key);
    const shape: ShownShape = { ...placement, ...UNSAVED, id, thread: before?.shape.thread ?? null };
    before?.node.remove();
    this.#marks.set(key, new Mark(shape, tieTo(placement.anchor, element)));
    if (id === null) this.#openKey = key;
    this.layOut();
  }

  show(shapes: ShownShape[]): void {
    const before = this.#marks;
    this.#marks = new Map();
    // Where a figure could not be shown, neither are its marks.
    for (const shape of shapes.filter(({ anchor }) => viewer() || !isOnFigure(anchor))) {
      const { token } = shape.anchor;
      const key = shape.id ?? token;
      const known = before.get(key);
      const mark =
        known?.shape.anchor.token === token
          ? known
          : new Mark(shape, before.get(token)?.tether ?? tieTo(shape.anchor));
      // Of an unsaved mark's figure, this side has the newer word.
      mark.shape = shape.id === null ? { ...mark.shape, thread: shape.thread } : shape;
      this.#marks.set(key, mark);
    }
    for (const [key, mark] of before) if (this.#marks.get(key) !== mark) mark.node.remove();
    this.layOut();
  }

  /** The mark that a pointer event is on. */
  at(event: PointerEvent): Mark | undefined {
    if (event.composedPath()[0] !== this.#host.element) return undefined;
    const node = this.#host.root.elementFromPoint(event.x, event.y)?.closest(".mark");
    return this.#marks.values().find((mark) => mark.node === node);
  }

  /** Scrolls to a mark and draws the eye to it; again when its element is there, if that comes late. */
  reveal(id: number): void {
    const mark = this.#marks.get(id);
    if (!mark) return;
    const isAttached = mark.tether.box() !== null;
    this.#awaited = isAttached ? undefined : { id, until: performance.now() + ARRIVAL_MILLISECONDS };
    mark.tether.bringIntoView();
    const { y, height } = mark.measure().box;
    if (y + height < 0 || y > innerHeight)
      scrollBy({ top: y + height / 2 - innerHeight / 2, behavior: "instant" });
    mark.node.toggleAttribute("data-revealed", true);
    later(() => mark.node.removeAttribute("data-revealed"), REVEAL_MILLISECONDS);
  }

  /** On a figure, a mark that has left it still wants its after picture. */
  get awaitedBadges(): Element[] {
    return [...this.#marks.values()].flatMap(({ shape, badge }) =>
      shape.isAwaited ? (viewer()?.desk ?? badge) : [],
    );
  }

  sighting(): Omit<Sighting, "pin"> {
    this.#watcher.flush();
    this.#seeker.searchNow();
    const marks = [...this.layOut()].flatMap(
      ([{ shape, tether }, { box, strokes, badge, element, clipped }]) =>
        shape.id === null
          ? []
          : {
              id: shape.id,
              box: inDocument(box),
              strokes: strokes === shape.strokes ? null : strokes,
              badge,
              element: element && inDocument(element),
              clipped,
              is_rescaled: false,
              renamed: null,
              ...tether.remarks?.(),
            },
    );
    return { viewport: viewport(), marks };
  }

  /** Reads every position before it writes any. */
  layOut(marks = [...this.#marks.values()]): Map<Mark, Position> {
    if (!this.#marks.size) {
      this.#watcher.stop();
      this.#threads.draw([]);
      this.#reportDetached();
      return new Map();
    }
    const awaited = this.#awaited;
    if (awaited && performance.now() < awaited.until && this.#marks.get(awaited.id)?.tether.box())
      this.reveal(awaited.id);
    const scrolled = scroll();
    const positions = new Map(marks.map((mark) => [mark, mark.measure(scrolled)]));
    keepNumbersApart(positions);
    this.#paint(positions);
    this.#watcher.watch(this.#tethers());
    this.#reportDetached();
    return positions;
  }

  /** A thread or the note box can be in sight when its mark is not. */
  #inSight(): Mark[] {
    const [view, scrolled] = [{ x: 0, y: 0, width: innerWidth, height: innerHeight }, scroll()];
    return [...this.#marks.values()].filter(
      (mark) => mark === this.open || mark.shape.thread !== null || !mark.isOutOfSight(view, scrolled),
    );
  }

  #reportDetached(): void {
    const ids = [...this.#marks.values()].flatMap(({ shape, isDetached }) => (isDetached && shape.id) || []);
    if (`${ids}` === `${this.#detached}`) return;
    this.#detached = ids;
    this.#onDetached(ids);
  }

  #tethers(): Tether[] {
    return Array.from(this.#marks.values(), ({ tether }) => tether).filter(
      (tether) => tether instanceof Tether,
    );
  }

  #paint(positions: Map<Mark, Position>): void {
    const { documentLayer, viewportLayer } = this.#host;
    const documentOrigin = documentLayer.getBoundingClientRect();
    const viewportOrigin = viewportLayer.getBoundingClientRect();
    const threads = new Map<string, [number, number][]>();
    for (const [mark, position] of positions) {
      if (position.element && mark.tether.isFixed) mark.paint(position, viewportLayer, viewportOrigin);
      else mark.paint(position, documentLayer, documentOrigin);
      if (mark === this.open) this.#onSpot(mark.spot(position));
      const { thread, isHidden } = mark.shape;
      if (thread === null || isHidden || position.clipped) continue;
      const { box, badge } = position;
      const knot: [number, number] = [box.x + badge.x - documentOrigin.x, box.y + badge.y - documentOrigin.y];
      threads.set(thread, [...(threads.get(thread) ?? []), knot]);
    }
    this.#threads.draw([...threads.values()].filter((knots) => knots.length > 1));
  }
}

/** The later of two marks gives way. */
function keepNumbersApart(positions: Map<Mark, Position>): void {
  // By rows of a number's height, so that each is held only against those that it could touch.
  const rows = new Map<number, Point[]>();
  for (const [{ shape }, position] of positions) {
    const { box, clipped } = position;
    if (shape.isHidden || clipped) continue;
    const row = Math.floor((box.y + position.badge.y) / BADGE_SIZE);
    const taken = [row - 1, row, row + 1].flatMap((each) => rows.get(each) ?? []);
    position.badge = badgeApart(position.badge, box, taken);
    rows.set(row, [...(rows.get(row) ?? []), { x: box.x + position.badge.x, y: box.y + position.badge.y }]);
  }
}

function tieTo(anchor: Shape["anchor"], known?: Element): Tie {
  return isOnFigure(anchor) ? (viewer()?.tie(anchor, known) as Tie) : new Tether(anchor, known);
}
