import { listen, MutationObserver } from "./builtins";
import { Input } from "./input";
import { Overlay } from "./overlay";

/** Keeps one overlay in the top document, whichever that is: pages replace and rewrite theirs. */
export function startPageSide(portSecret: string): void {
  let overlay: Overlay | undefined;
  const input = new Input(() => overlay);
  const rootWatcher = new MutationObserver(settle);
  const remount = (event: Event): void => {
    if (event.target !== overlay?.host.element) overlay?.host.mount();
  };

  function settle(): void {
    // `document.open()` drops every listener. Adding one that is still there does nothing.
    input.listen();
    listen(window, "readystatechange", settle);
    listen(window, "pageshow", reloadIfRestored);
    listen(window, "toggle", remount);
    listen(window, "fullscreenchange", remount);
    rootWatcher.observe(document, { childList: true });
    if (document.readyState === "loading" || !(document.documentElement instanceof HTMLElement)) return;
    if (overlay?.host.top !== document.documentElement) {
      overlay?.end();
      overlay = new Overlay(portSecret);
    }
  }

  settle();
}

/** An attached browser's back/forward cache brings a page back with a panel that the server cannot hear. */
function reloadIfRestored({ isTrusted, persisted }: PageTransitionEvent): void {
  if (isTrusted && persisted) location.reload();
}
