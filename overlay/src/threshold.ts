// The panel is half of the overlay's code, so only its own frame is given it, by the server and on request.
import { BINDING, type Secrets, type Start } from "./protocol";

const KEY = Symbol.for("annotate.panel");

export type Binding = (secret: string, message: string) => Promise<string>;

interface Welcome {
  secrets: Secrets;
  port: MessagePort;
}

/** A page's own sandboxed frame can get this far too, so nothing is asked for without the page side's port. */
export function askForPanel(secrets: Secrets): void {
  const waiting = new AbortController();
  const ask = (event: MessageEvent): void => {
    const [port] = event.ports;
    if (event.source !== parent || event.data !== secrets.port || !port) return;
    // A new tab's frame can be given the script twice, and two panels would share one port and one document.
    event.stopImmediatePropagation();
    waiting.abort();
    Reflect.set(window, KEY, { secrets, port } satisfies Welcome);
    const binding: Binding = Reflect.get(window, BINDING);
    void binding(secrets.binding, JSON.stringify({ type: "start" } satisfies Start));
  };
  addEventListener("message", ask, { signal: waiting.signal });
}

/** The panel's code holds no secret, because it reaches whatever the frame has become meanwhile. */
export function takeWelcome(): Welcome | undefined {
  const welcome = Reflect.get(window, KEY);
  Reflect.deleteProperty(window, KEY);
  return welcome;
}
