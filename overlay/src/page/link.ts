import type { FromPage, FromPanel } from "../messages";
import {
  Channel,
  contentDocumentOf,
  contentWindowOf,
  dataOf,
  listen,
  port1Of,
  port2Of,
  post,
  postTo,
  startPort,
  transferring,
} from "./builtins";

interface Listener {
  connected(): void;
  receive(message: FromPanel): void;
}

/** The page side's end of the port to the panel. */
export class PanelLink {
  #port: MessagePort | undefined;
  #panel: Window | undefined;
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get isConnected(): boolean {
    return this.#port !== undefined;
  }

  /** For the top document. Each time the panel's frame enters it, there is a new panel in that. */
  connect(frame: HTMLIFrameElement, secret: string): void {
    const panel = contentWindowOf(frame);
    // A frame that we can look into has lost its sandbox, and the page could listen there.
    if (!panel || panel === this.#panel || contentDocumentOf(frame)) return;
    this.#panel = panel;
    const channel = new Channel();
    postTo(panel, secret, "*", transferring(port2Of(channel)));
    this.#open(port1Of(channel));
  }

  /** For a frame. Anyone around it can offer a port, so the first word through it must be the password. */
  consider(port: MessagePort, password: string): void {
    listen<MessageEvent>(port, "message", (event) => dataOf(event) === password && this.#open(port), {
      once: true,
    });
    startPort(port);
  }

  send(message: FromPage, port?: MessagePort): void {
    if (this.#port) post(this.#port, message, port ? transferring(port) : []);
  }

  #open(port: MessagePort): void {
    this.#port = port;
    listen<MessageEvent>(
      port,
      "message",
      (event) => this.#port === port && this.#listener.receive(dataOf(event)),
    );
    startPort(port);
    this.#listener.connected();
  }
}
