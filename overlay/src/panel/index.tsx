import { render } from "preact";
import { ACCENT, AGENT_COLOR, type Secrets } from "../protocol";
import { sheetOf } from "../sheet";
import { App } from "./components/App";
import { Controls } from "./controls";
import { listenToKeys } from "./keyboard";
import { Page } from "./page";
import { directPageSide } from "./page-side";
import { reportRegions } from "./regions";
import { Server } from "./server";
import base from "./styles/base.css";
import dock from "./styles/dock.css";
import list from "./styles/list.css";
import note from "./styles/note.css";
import thread from "./styles/thread.css";

/** A page's own sandboxed frame can get this far too, so nothing starts without the page side's port. */
export function startPanel(secrets: Secrets): void {
  const waiting = new AbortController();
  const start = (event: MessageEvent): void => {
    const [port] = event.ports;
    if (event.source !== parent || event.data !== secrets.port || !port) return;
    // A new tab's frame can be given the script twice, and two panels would share one port and one document.
    event.stopImmediatePropagation();
    waiting.abort();
    const page = new Page(port, secrets.frames);
    const controls = new Controls(new Server(secrets.binding), page);
    document.documentElement.lang = "en";
    document.title = "Annotate";
    document.adoptedStyleSheets = [
      `:root{--accent:${ACCENT};--agent:${AGENT_COLOR}}`,
      base,
      dock,
      list,
      note,
      thread,
    ].map(sheetOf);
    directPageSide(controls);
    listenToKeys(controls);
    reportRegions((boxes) => page.send({ type: "regions", boxes }));
    render(<App controls={controls} />, document.body);
  };
  addEventListener("message", start, { signal: waiting.signal });
}
