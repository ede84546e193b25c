import { passwordFor } from "../password";
import type { Secrets } from "../protocol";
import { isTop, listen, MutationObserver } from "./builtins";
import { Frames } from "./frames";
import { Input } from "./input";
import { PanelLink } from "./link";
import { Overlay } from "./overlay";

/** Keeps one overlay in this window's document, whichever that is: pages replace and rewrite theirs. */
export function startPageSide(secrets: Secrets): void {
  let overlay: Overlay | undefined;
  // Worked out now, while the built-ins are still the browser's.
  const password = isTop ? "" : passwordFor(origin, secrets.frames);
  const link = new PanelLink({
    connected: () => {
      overlay?.meetPanel();
      frames.inviteAll();
    },
    receive: (message) => overlay?.receive(message),
  });
  const frames = new Frames(link, (port) => !isTop && link.consider(port, password));
  const input = new Input(() => overlay);
  const rootWatcher = new MutationObserver(settle);
  const remount = (event: Event): void => {
    if (event.target !== overlay?.host.element) overlay?.host.remount();
  };
  const hear = (event: MessageEvent): void => {
    if (event.isTrusted && frames.hear(event)) event.stopImmediatePropagation();
  };
  const leave = (): void => link.send({ type: "leaving" });

  function settle(): void {
    // `document.open()` drops every listener. Adding one that is still there does nothing.
    input.listen();
    listen(window, "readystatechange", settle);
    listen(window, "message", hear);
    listen(window, isTop ? "pageshow" : "pagehide", isTop ? reloadIfRestored : leave);
    listen(window, "toggle", remount);
    listen(window, "fullscreenchange", remount);
    rootWatcher.observe(document, { childList: true });
    if (document.readyState === "loading" || !(document.documentElement instanceof HTMLElement)) return;
    if (overlay?.host.top !== document.documentElement) {
      overlay?.end();
      overlay = new Overlay(link, frames, isTop ? (frame) => link.connect(frame, secrets.port) : null);
      if (isTop) overlay.host.mount();
      else frames.sayHello();
    }
  }

  settle();
}

/** An attached browser's back/forward cache brings a page back with a panel that the server cannot hear. */
function reloadIfRestored({ isTrusted, persisted }: PageTransitionEvent): void {
  if (isTrusted && persisted) location.reload();
}
