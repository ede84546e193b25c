import type { Box } from "../protocol";
import { nextFrame } from "./builtins";
import type { Host } from "./host";
import type { PanelLink } from "./link";
import type { Marks } from "./marks/marks";
import { type Placed, pinOn } from "./placement";
import type { Pose } from "./pose";
import { isSeen } from "./tree";
import { isOnFigure, viewer } from "./viewer";

/** How long the overlay stays hidden at most, should the server never say that it has its picture. */
const VEIL_MILLISECONDS = 2000;

/** What tools ask of the panel. A mark is shown at once, and stays if the panel agrees. */
export class Proposals {
  readonly #host: Host;
  readonly #marks: Marks;
  readonly #link: PanelLink;
  readonly #pose: Pose;

  constructor(host: Host, marks: Marks, link: PanelLink, pose: Pose) {
    this.#pose = pose;
    this.#host = host;
    this.#marks = marks;
    this.#link = link;
  }

  /** A new mark, or a change to an unsaved one. One that `gathers` joins the open note. */
  place(placed: Placed, { capture = true, gathers = false } = {}): void {
    const placement = { ...placed.placement, hovered: this.#pose.holds(placed.element) };
    if (capture) this.#host.veil(placement.anchor.token, VEIL_MILLISECONDS);
    this.#link.send({ type: "placed", placement, capture, gathers });
    this.#marks.put(placed, null);
    if (capture && isSeen(placed.element)) nextFrame(() => nextFrame(() => this.#keepInSight(placed)));
  }

  move(id: number, placed: Placed): void {
    this.#host.veil(placed.placement.anchor.token, VEIL_MILLISECONDS);
    this.#link.send({ type: "moved", id, placement: placed.placement });
    this.#marks.put(placed, id);
  }

  /** Makes the open pin on a figure one about a group around its part, or about that part again. */
  retarget(level: number): void {
    const mark = this.#marks.open;
    if (!mark?.tether.element || !isOnFigure(mark.shape.anchor)) return;
    const { id, anchor } = mark.shape;
    const tip = mark.measure().box;
    const element = viewer()?.atLevel(level, anchor, mark.tether.element, tip);
    if (!element) return;
    if (id === null) this.place(pinOn(element, tip, anchor.token));
    else this.move(id, pinOn(element, tip));
  }

  /** What a click on a mark means is the panel's to decide. */
  pick(id: number): void {
    this.#link.send({ type: "picked", id });
  }

  enter(): void {
    this.#link.send({ type: "entered" });
  }

  gesture(isOn: boolean): void {
    this.#link.send({ type: "gesture", isOn });
  }

  hover(id: number, box: Box): void {
    this.#link.send({ type: "hovered", id, box });
  }

  unhover(): void {
    this.#link.send({ type: "unhovered" });
  }

  /** A mark takes the pointer from under it, which closes a menu that shows on hover. */
  #keepInSight(placed: Placed): void {
    const { element, placement } = placed;
    if (!element.isConnected || isSeen(element)) return;
    this.#pose.bringBack(element, () => {
      const isStillOpen = this.#marks.open?.shape.anchor === placement.anchor;
      if (isStillOpen && this.#marks.open?.shape.id === null) this.place(placed);
    });
  }
}
