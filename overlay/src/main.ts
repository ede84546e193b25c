// Runs in every frame before the page's scripts, and becomes the page side, the panel or nothing.
import { startPageSide } from "./page";
import { isPanelFrame, mayTakePart, sealBinding } from "./realm";
import { installHooks } from "./source/hooks";
import { askForPanel } from "./threshold";

if (isPanelFrame()) askForPanel(secrets);
else if (sealBinding() && mayTakePart()) {
  startPageSide(secrets);
  installHooks(ownOrigins);
}
