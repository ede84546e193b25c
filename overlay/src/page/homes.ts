import { focusedElement, lineage } from "./tree";

export const CLOSES_AT_A_PRESS = ":popover-open:not([popover=manual]), dialog[open][closedby=any]";
const HOME = `:modal, ${CLOSES_AT_A_PRESS}`;

/** The page's modals, fullscreen element and popovers. No API gives their order, so we note when each appears. */
export class Homes {
  #byAge: Element[] = [];

  topmost(): Element | undefined {
    const open = [...document.querySelectorAll(HOME), ...aroundTheFocus()].filter(canHoldChildren);
    const kept = this.#byAge.filter((element) => element.isConnected && element.matches(HOME));
    this.#byAge = [...new Set([...kept, ...open])];
    return this.#byAge.at(-1);
  }
}

/** A modal takes the focus, which is how one in a shadow root is found. */
function aroundTheFocus(): Element[] {
  const focused = focusedElement();
  const inRoots = (focused ? lineage(focused) : []).flatMap(({ shadowRoot }) => [
    ...(shadowRoot?.querySelectorAll(HOME) ?? []),
  ]);
  return inRoots.reverse();
}

function canHoldChildren(element: Element): boolean {
  return !element.matches("video, img, canvas, iframe, svg") && !element.shadowRoot;
}
