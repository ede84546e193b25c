// Taken before any page script runs, so that one that patches them breaks nothing here and overhears no port.
// A page that sets out to can still reach the rest of this side, which is why the panel decides.
const { apply, getOwnPropertyDescriptor } = Reflect;
const ITERATOR: symbol = Symbol.iterator;

function method<Self, Args extends unknown[], Result>(original: (this: Self, ...args: Args) => Result) {
  return (self: Self, ...args: Args): Result => apply(original, self, args);
}

function getter<Self extends object, Key extends keyof Self>(prototype: Self, key: Key) {
  return method(getOwnPropertyDescriptor(prototype, key)?.get as (this: Self) => Self[Key]);
}

const createElement = method(Document.prototype.createElementNS);
const addEventListener = method(EventTarget.prototype.addEventListener);

export const append = method(Node.prototype.appendChild);
export const attachShadow = method(Element.prototype.attachShadow);
export const setAttribute = method(Element.prototype.setAttribute);
export const contentDocumentOf = getter(HTMLIFrameElement.prototype, "contentDocument");
export const contentWindowOf = getter(HTMLIFrameElement.prototype, "contentWindow");
export const nextSiblingOf = getter(Node.prototype, "nextSibling");
export const dataOf = getter(MessageEvent.prototype, "data");
export const originOf = getter(MessageEvent.prototype, "origin");
export const sourceOf = getter(MessageEvent.prototype, "source");
export const portsOf = getter(MessageEvent.prototype, "ports");
export const port1Of = getter(MessageChannel.prototype, "port1");
export const port2Of = getter(MessageChannel.prototype, "port2");
export const post = method<MessagePort, [unknown, Transferable[]], void>(MessagePort.prototype.postMessage);
export const startPort = method(MessagePort.prototype.start);
export const postTo = method<Window, [unknown, string, Transferable[]?], void>(window.postMessage);
export const nextFrame = requestAnimationFrame.bind(window);
export const later = setTimeout.bind(window);
export const {
  MessageChannel: Channel,
  IntersectionObserver,
  MutationObserver,
  ResizeObserver,
  parent: outerWindow,
} = window;
export const isTop = window === top;

export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, parent?: Node) {
  return create("http://www.w3.org/1999/xhtml", tag, className, parent) as HTMLElementTagNameMap[Tag];
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, className: string, parent: Node) {
  return create("http://www.w3.org/2000/svg", tag, className, parent) as SVGElementTagNameMap[Tag];
}

/** Listens in the capture phase, where on `window` we come before the page. */
export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
  options: AddEventListenerOptions = {},
): void {
  addEventListener(target, type, listener as EventListener, { capture: true, ...options });
}

/** A list of one port. An array would be read through its prototype's iterator, which is the page's. */
export function transferring(port: MessagePort): Transferable[] {
  let reads = 0;
  const next = () => ({ value: port, done: reads++ > 0 });
  return { [ITERATOR]: () => ({ next }) } as unknown as Transferable[];
}

function create(namespace: string, tag: string, className: string, parent?: Node): Element {
  const element = createElement(document, namespace, tag);
  if (className) setAttribute(element, "class", className);
  if (parent) append(parent, element);
  return element;
}
