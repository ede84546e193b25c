import { render } from "preact";
import { ACCENT, AGENT_COLOR, type Secrets } from "../protocol";
import { sheetOf } from "../sheet";
import { takeWelcome } from "../threshold";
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

function start(secrets: Secrets, port: MessagePort): void {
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
}

const welcome = takeWelcome();
if (welcome) start(welcome.secrets, welcome.port);
