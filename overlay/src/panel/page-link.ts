import type { FromPage, FromPanel } from "../messages";

/** Far above what a hand and a 240 Hz screen produce. */
const MOST_MESSAGES_A_SECOND = 1000;
const MOST_MARKS_A_SECOND = 40;

/** The panel's end of a port to one document. What comes through it may be the page's own doing. */
export class PageLink {
  readonly #port: MessagePort;

  /** Drops what comes too fast or has the wrong form. The server checks the size and every field. */
  constructor(port: MessagePort, listener: (message: FromPage, port?: MessagePort) => void) {
    this.#port = port;
    const admitsMessage = limiter(MOST_MESSAGES_A_SECOND);
    const admitsMark = limiter(MOST_MARKS_A_SECOND);
    port.onmessage = ({ data, ports }: MessageEvent<FromPage>) => {
      if (!admitsMessage() || !isWellFormed(data) || ("placement" in data && !admitsMark())) return;
      listener(data, ports[0]);
    };
  }

  send(message: FromPanel): void {
    this.#port.postMessage(message);
  }

  close(): void {
    this.#port.close();
  }
}

/** Checks the fields that the panel itself relies on. */
function isWellFormed(message: FromPage | undefined): boolean {
  switch (message?.type) {
    case "placed":
    case "moved":
      return typeof message.placement?.anchor?.token === "string";
    case "spot":
    case "hovered":
      return (["x", "y", "width", "height"] as const).every((side) => Number.isFinite(message.box?.[side]));
    case "detached":
      return Array.isArray(message.ids);
    default:
      return typeof message?.type === "string";
  }
}

function limiter(mostASecond: number): () => boolean {
  let [second, count] = [0, 0];
  return () => {
    const now = Math.floor(performance.now() / 1000);
    [second, count] = [now, now === second ? count + 1 : 1];
    return count <= mostASecond;
  };
}
