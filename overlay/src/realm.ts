import { BINDING } from "./protocol";

const PLAYWRIGHT_BINDING = "__playwright__binding__";

/** Whether this is a blank frame with an origin of its own, which no page script can reach into. */
export function isPanelFrame(): boolean {
  if (location.href !== "about:blank" || window === top || parent !== top || canReadTop()) return false;
  // Only a sandbox makes even this frame's own blank children foreign to it.
  const probe = document.createElement("iframe");
  (document.documentElement ?? document).append(probe);
  const isSandboxed = probe.contentDocument === null;
  probe.remove();
  return isSandboxed;
}

/** Cuts this window off from the server. Returns false if that was done before. */
export function sealBinding(): boolean {
  Reflect.deleteProperty(window, BINDING);
  return Reflect.defineProperty(window, PLAYWRIGHT_BINDING, {
    value: () => {},
    writable: false,
    configurable: false,
    enumerable: false,
  });
}

/** All sandboxed frames share one password, so another site's page in one is marked as a whole. */
export function mayTakePart(): boolean {
  const isStrangersInSandbox =
    origin === "null" &&
    location.protocol.startsWith("http") &&
    [...location.ancestorOrigins].some((ancestor) => ancestor !== location.origin);
  return !location.protocol.startsWith("chrome") && !isStrangersInSandbox;
}

function canReadTop(): boolean {
  try {
    return top?.location.href !== undefined;
  } catch {
    return false;
  }
}
