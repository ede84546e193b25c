// Runs in every frame before the page's scripts, and becomes the page side, the panel or nothing.
import { startPageSide } from "./page";
import { startPanel } from "./panel";
import { isPanelFrame, sealBinding } from "./realm";

if (isPanelFrame()) startPanel(secrets);
else if (sealBinding() && window === top && !location.protocol.startsWith("chrome")) {
  startPageSide(secrets.port);
}
