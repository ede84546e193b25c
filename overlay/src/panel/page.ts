import type { FromPage, FromPanel, ShownShape } from "../messages";
import { passwordFor } from "../password";
import type { Box, Sighted } from "../protocol";
import {
  addressOf,
  inTopViewport,
  type Panes,
  placementInTop,
  scaleOf,
  shapeInFrame,
  shapeWithoutFrame,
  sightedInTop,
} from "./framing";
import { Side } from "./side";

const MOST_FRAMES = 500;

/** The top document and all its frames, which the rest of the panel deals with as one page. */
export class Page {
  readonly #top: Side;
  readonly #secret: string;
  readonly #listeners: ((message: FromPage) => void)[] = [];
  #frames: Side[] = [];
  /** Where the reviewer last was. */
  #active: Side;
  #mode: FromPanel | undefined;
  #shapes: ShownShape[] = [];
  #spot: { side: Side; box: Box } | undefined;
  readonly #veiledLooks = new Set<number>();
  readonly #detached = new WeakMap<Side, number[]>();

  constructor(port: MessagePort, secret: string) {
    this.#secret = secret;
    this.#top = this.#active = new Side(port, this.#hear);
    this.#top.isShowing = true;
  }

  listen(listener: (message: FromPage) => void): void {
    this.#listeners.push(listener);
  }

  send(message: FromPanel): void {
    switch (message.type) {
      case "shapes":
        this.#shapes = message.shapes;
        this.#deal();
        break;
      case "look":
        if (message.veiled) this.#veiledLooks.add(message.ticket);
        this.#top.send(message);
        break;
      case "regions":
      case "blurred":
        this.#top.send(message);
        break;
      case "ping":
      case "step":
        this.#active.send(message);
        break;
      default:
        if (message.type === "mode") this.#mode = message;
        for (const side of [this.#top, ...this.#frames]) side.send(message);
    }
  }

  readonly #hear = async (message: FromPage, side: Side, port?: MessagePort): Promise<void> => {
    switch (message.type) {
      case "frame":
        return port && void this.#admit(side, message.id, message.origin, port);
      case "leaving":
        return side.outer ? this.#drop(side) : undefined;
      case "focus":
        return this.#top.send(message);
      case "passed":
        return this.send({ type: "pass", isOn: false });
      case "entered":
      case "shortcut":
      case "gesture":
        this.#active = side;
        side.isShowing = true;
        this.#tell(message);
        if (message.type === "shortcut") side.send({ type: "heard", shortcut: message.shortcut });
        return;
      case "shifted":
        return this.#spot?.side.outer
          ? this.#hear({ type: "spot", box: this.#spot.box }, this.#spot.side)
          : undefined;
      case "spot":
      case "hovered": {
        if (message.type === "spot") this.#spot = { side, box: message.box };
        return this.#tell({
          ...message,
          box: inTopViewport(message.box, (side.outer && (await side.locate())) ?? []),
        });
      }
      case "detached": {
        this.#detached.set(side, message.ids);
        const ids = [this.#top, ...this.#frames].flatMap((each) => this.#detached.get(each) ?? []);
        return this.#tell({ ...message, ids });
      }
      case "placed":
      case "moved":
        return this.#tellOfPlace(message, side);
      case "sighted": {
        if (side.outer) return;
        const { ticket, sighting } = message;
        if (this.#veiledLooks.delete(ticket)) await this.#veil(ticket, this.#frames);
        const inFrames = await Promise.all(this.#frames.map((frame) => this.#sightedIn(frame)));
        return this.#tell({
          ...message,
          sighting: { ...sighting, marks: sighting.marks.concat(...inFrames) },
        });
      }
      case "pose": {
        const panes = side.outer ? await side.locate() : [];
        if (panes) this.#tell({ ...message, frames: panes.map(({ frame }) => frame.selector) });
        return;
      }
      default:
        return this.#tell(message);
    }
  };

  #tell(message: FromPage): void {
    for (const listener of this.#listeners) listener(message);
  }

  async #tellOfPlace(message: FromPage & { type: "placed" | "moved" }, side: Side): Promise<void> {
    const { token } = message.placement.anchor;
    const isPictured = message.type === "moved" || message.capture;
    // Asked first, because the page around the frame may move while the veils come down.
    const panes = await side.locate();
    if (isPictured) await this.#veil(token, side.outer ? [this.#top, ...this.#frames] : this.#frames);
    if (!side.outer) this.#tell({ ...message, placement: { ...message.placement, frame: null } });
    else if (panes && scaleOf(panes)) {
      this.#name(side, panes);
      this.#tell({ ...message, placement: placementInTop(message.placement, panes) });
    } else this.send({ type: "unveil", reason: token });
  }

  async #veil(reason: number | string, sides: Side[]): Promise<void> {
    await Promise.all(
      sides.filter(({ isShowing }) => isShowing).map((side) => side.ask({ type: "veil", ticket: 0, reason })),
    );
  }

  async #sightedIn(frame: Side): Promise<Sighted[]> {
    const own = this.#shapes.filter((shape) => this.#homeOf(shape) === frame);
    if (!own.length) return [];
    const [answer, panes] = await Promise.all([
      frame.ask({ type: "look", ticket: 0, veiled: false }),
      frame.locate(),
    ]);
    if (!panes || !scaleOf(panes)) {
      const badge = { x: 0, y: 0 };
      return own.flatMap(({ id, box }) =>
        id === null
          ? []
          : {
              id,
              box,
              badge,
              element: null,
              clipped: false,
              strokes: null,
              is_rescaled: false,
              renamed: null,
            },
      );
    }
    if (answer?.type !== "sighted") return [];
    const { marks, viewport } = answer.sighting;
    return marks
      .filter((seen) => own.some(({ id }) => id === seen.id))
      .map((seen) => sightedInTop(seen, viewport, panes));
  }

  async #admit(outer: Side, id: number, origin: string, port: MessagePort): Promise<void> {
    const before = this.#frames.find((frame) => frame.outer === outer && frame.id === id);
    if (before) this.#drop(before);
    if (this.#frames.length >= MOST_FRAMES) return;
    port.postMessage(passwordFor(origin, this.#secret));
    const frame = new Side(port, this.#hear, outer, id);
    this.#frames.push(frame);
    if (this.#mode) frame.send(this.#mode);
    const panes = await frame.locate();
    if (panes?.at(-1)?.frame.origin === origin) this.#name(frame, panes);
    this.#deal();
  }

  #name(frame: Side, panes: Panes): void {
    frame.address = addressOf(panes.map((pane) => pane.frame));
  }

  #drop(gone: Side): void {
    for (const frame of this.#frames) if (frame.isWithin(gone)) frame.close();
    this.#frames = this.#frames.filter((frame) => !frame.isWithin(gone));
    if (this.#active.isWithin(gone)) this.#active = this.#top;
    this.#deal();
  }

  #homeOf({ frame }: ShownShape): Side {
    const address = frame && addressOf(frame.path);
    return (address && this.#frames.find((each) => each.address === address)) || this.#top;
  }

  /** Gives each document its own marks, and no others. */
  #deal(): void {
    const byHome = Map.groupBy(this.#shapes, (shape) => this.#homeOf(shape));
    this.#top.show(
      (byHome.get(this.#top) ?? []).map((shape) => (shape.frame ? shapeWithoutFrame(shape) : shape)),
    );
    for (const frame of this.#frames) frame.show((byHome.get(frame) ?? []).map(shapeInFrame));
  }
}
