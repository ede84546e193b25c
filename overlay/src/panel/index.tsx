import { render } from "preact";
import { ACCENT, type Secrets } from "../protocol";
import { sheetOf } from "../sheet";
import { App } from "./components/App";
import { listenToKeys } from "./keyboard";
import { PageLink } from "./page-link";
import css from "./panel.css";
import { reportRegions } from "./regions";
import { Review } from "./review";
import { Server } from "./server";

/** A page's own sandboxed frame can get this far too, so nothing starts without the page side's port. */
export function startPanel(secrets: Secrets): void {
  const waiting = new AbortController();
  const start = ({ data, source, ports: [port] }: MessageEvent): void => {
    if (source !== parent || data !== secrets.port || !port) return;
    waiting.abort();
    const page = new PageLink(port);
    const review = new Review(new Server(secrets.binding), page);
    document.documentElement.lang = "en";
    document.adoptedStyleSheets = [sheetOf(`:root{--accent:${ACCENT}}${css}`)];
    listenToKeys(review);
    reportRegions((boxes) => page.send({ type: "regions", boxes }));
    render(<App review={review} />, document.body);
  };
  addEventListener("message", start, { signal: waiting.signal });
}
