// Gives each frame in this document a port of its own to the panel, and says where it lies.
// What is marked in a frame thus never passes through the page around it.
import type { Pane } from "../messages";
import {
  Channel,
  contentWindowOf,
  dataOf,
  originOf,
  outerWindow,
  port1Of,
  port2Of,
  portsOf,
  postTo,
  sourceOf,
  transferring,
} from "./builtins";
import { pathTo, stableIdOf, testIdOf } from "./describe/selector";
import { tidy } from "./describe/text";
import type { PanelLink } from "./link";
import { viewport } from "./placement";
import { everyElement, isRendered } from "./tree";

const HELLO = "annotate-mcp: hello";
const INVITATION = "annotate-mcp: invitation";

interface Child {
  id: number;
  origin: string;
  element: HTMLIFrameElement;
}

export class Frames {
  readonly #link: PanelLink;
  readonly #onInvitation: (port: MessagePort) => void;
  #children: Child[] = [];
  #lastId = 0;

  constructor(link: PanelLink, onInvitation: (port: MessagePort) => void) {
    this.#link = link;
    this.#onInvitation = onInvitation;
  }

  /** Those that run a page side of their own. */
  get elements(): Element[] {
    return this.#children.map(({ element }) => element).filter(({ isConnected }) => isConnected);
  }

  /** Asks the document around this one for a port. */
  sayHello(): void {
    postTo(outerWindow, HELLO, "*");
  }

  inviteAll(): void {
    for (const child of this.#children) this.#invite(child);
  }

  /** Returns whether the message was ours, which the page need not hear. */
  hear(event: MessageEvent): boolean {
    const [data, source] = [dataOf(event), sourceOf(event)];
    if (data !== HELLO && data !== INVITATION) return false;
    const port = portsOf(event)[0];
    if (data === INVITATION && source === outerWindow && port) this.#onInvitation(port);
    else if (data === HELLO) this.#welcome(source, originOf(event));
    return true;
  }

  locate(id: number): Pane | null {
    const child = this.#children.find((each) => each.id === id);
    if (!child?.element.isConnected) return null;
    const { element, origin } = child;
    const outer = element.getBoundingClientRect();
    const scale = isRendered(element) && element.offsetWidth ? outer.width / element.offsetWidth : 0;
    const { paddingLeft, paddingTop } = getComputedStyle(element);
    const box = {
      x: outer.x + (element.clientLeft + Number.parseFloat(paddingLeft)) * scale,
      y: outer.y + (element.clientTop + Number.parseFloat(paddingTop)) * scale,
      width: element.clientWidth * scale,
      height: element.clientHeight * scale,
    };
    const frame = { selector: pathTo(element).join(" >> "), origin: tidy(origin), key: keyOf(element) };
    return { frame, box, scale, around: viewport() };
  }

  #welcome(source: MessageEventSource | null, origin: string): void {
    const holdsIt = (element: Element): boolean => isFrame(element) && contentWindowOf(element) === source;
    const element = [...document.querySelectorAll("iframe")].find(holdsIt) ?? everyElement().find(holdsIt);
    if (!element || !isFrame(element)) return;
    const known = this.#children.find((child) => child.element === element);
    const child = { id: known?.id ?? ++this.#lastId, origin, element };
    this.#children = [
      ...this.#children.filter((other) => other !== known && other.element.isConnected),
      child,
    ];
    this.#invite(child);
  }

  #invite({ id, origin, element }: Child): void {
    const inner = contentWindowOf(element);
    if (!inner || !this.#link.isConnected) return;
    const channel = new Channel();
    postTo(inner, INVITATION, origin === "null" ? "*" : origin, transferring(port2Of(channel)));
    this.#link.send({ type: "frame", id, origin }, port1Of(channel));
  }
}

function isFrame(element: Element): element is HTMLIFrameElement {
  return element instanceof HTMLIFrameElement;
}

/** Its name, and its place among any of that name. With one of those gone, none can be told from the rest. */
function keyOf(frame: HTMLIFrameElement): string {
  const nameOf = (each: HTMLIFrameElement): string =>
    tidy(
      testIdOf(each) ||
        stableIdOf(each) ||
        each.title ||
        (each.getAttribute("src") ?? "").replace(/[?#].*/, ""),
    );
  const root = frame.getRootNode() as ParentNode;
  const alike = [...root.querySelectorAll("iframe")].filter((other) => nameOf(other) === nameOf(frame));
  const host = root instanceof ShadowRoot ? pathTo(root.host) : [];
  return [...host, nameOf(frame), `${alike.indexOf(frame) + 1} of ${alike.length}`].join(" ");
}
