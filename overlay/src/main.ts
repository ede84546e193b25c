// Runs in every frame before the page's scripts, and becomes the page side, the panel or nothing.
import { startPageSide } from "./page";
import { startPanel } from "./panel";
import { isPanelFrame, mayTakePart, sealBinding } from "./realm";
import { installHooks } from "./source/hooks";

if (isPanelFrame()) startPanel(secrets);
else if (sealBinding() && mayTakePart()) {
  startPageSide(secrets);
  installHooks(ownOrigins);
}
