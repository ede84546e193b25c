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
  startPort,
  transferring,
} from "./builtins";

/** The page side's end of the port to the panel. */
export class PanelLink {
  #port: MessagePort | undefined;
  #panel: Window | undefined;
  readonly #secret: string;
  readonly #onMessage: (message: FromPanel) => void;

  constructor(secret: string, onMessage: (message: FromPanel) => void) {
    this.#secret = secret;
    this.#onMessage = onMessage;
  }

  /** Each time its frame enters the document, there is a new panel in it. */
  connect(frame: HTMLIFrameElement): void {
    const panel = contentWindowOf(frame);
    // A frame that we can look into has lost its sandbox, and the page could listen there.
    if (!panel || panel === this.#panel || contentDocumentOf(frame)) return;
    this.#panel = panel;
    const channel = new Channel();
    this.#port = port1Of(channel);
    listen<MessageEvent>(this.#port, "message", (event) => this.#onMessage(dataOf(event)));
    startPort(this.#port);
    panel.postMessage(this.#secret, "*", transferring(port2Of(channel)));
  }

  send(message: FromPage): void {
    if (this.#port) post(this.#port, message);
  }
}
