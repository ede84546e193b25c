import { nameOf } from "../page/describe/element";
import { hasOwnText, tidy, visibleText } from "../page/describe/text";
import { everyElement, isSeen } from "../page/tree";
import { controlsIn } from "./elements";
import { isDisabled } from "./fields";
import type { Ids } from "./ids";
import { wholeText } from "./reading";
import { boxOf, floats, hitAt, holds, isOverlay, isVisible, mentionOf } from "./sight";

export const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const FURNITURE = "header, nav, main, [role=banner], [role=navigation], [role=main], :has(main, [role=main])";
const ABOUT_COOKIES = /cookie|consent|gdpr|dsgvo|rgpd/i;
const KINDS = ["cookie banner", "dialog", "overlay"] as const;
/** Across and down a box, where to look for what is on top. */
const SAMPLES = [0.05, 0.5, 0.95];
const LONGEST_BUTTON = 50;

// In English, German, French, Spanish, Italian, Portuguese and Dutch.
const REFUSES =
  /\b(reject|decline|refuse|deny|disagree|ablehnen|refuser|rechazar|rifiuta|rejeitar|recusar|weigeren)\b|\b(only|nur|solo|apenas|alleen)\b.*(necess|necesa|essen|required|notwendig|noodzak)|(necessary|essential|required)\b.*\bonly|without accepting|sans accepter|(do not|don.t) (accept|agree|consent)/i;
const CLOSES =
  /^[×✕✖xX]$|^(close|dismiss|schlie(ß|ss)en|fermer|cerrar|chiudi|fechar|sluiten)( (this |the )?(dialog|modal|popup|banner|window|message|notice|notification))?$|^(no,? thanks|no,? thank you|not now|maybe later|skip|cancel|got it)\b[.!]?$/i;
const ACCEPTS =
  /\b(accept|agree|allow|understand|ok|okay|akzeptieren|zustimmen|accepter|aceptar|accetta|aceitar|accepteren)\b/i;
const NAMED_CLOSE = "[data-dismiss], [data-bs-dismiss], [class*=close i], [id*=close i]";

/** What lies over the page: first what is most likely to have a way out. */
export function blockers(leastShare: number, ids: Ids) {
  const all = [...everyElement()].filter((element) => !isOverlay(element));
  const found = all
    .filter((element) => isLifted(element) && isInTheWay(element))
    .map((element) => ({ element, kind: kindOf(element), share: shareOf(element) }))
    .filter(({ element, kind, share }) => kind !== "overlay" || (share >= leastShare && hides(element, all)));
  return found
    .filter(
      ({ element }) => !found.some((other) => other.element !== element && holds(other.element, element)),
    )
    .sort((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) || other.share - one.share)
    .map(({ element, kind, share }) => ({
      id: ids.of(element),
      ...mentionOf(element),
      kind,
      share,
      zIndex: getComputedStyle(element).zIndex,
      box: boxOf(element),
    }));
}

/** The button that sends an overlay away. Only a cookie banner with no other is accepted. */
export function closerOf(overlay: Element, ids: Ids) {
  const buttons = controlsIn(overlay)
    .filter(
      (control) => !isDisabled(control) && !control.matches(`${DIALOG}, [type=checkbox], [role=switch]`),
    )
    .map((element) => ({ element, words: tidy(nameOf(element) || visibleText(element)) }))
    .filter(({ words }) => words.length <= LONGEST_BUTTON);
  const saying = (pattern: RegExp) => buttons.find(({ words }) => pattern.test(words));
  // An icon. With words of its own it could be "Close account".
  const cross = buttons.find(
    ({ element }) => element.matches(NAMED_CLOSE) && !/\p{L}{2}/u.test(visibleText(element)),
  );
  const isOfCookies = kindOf(overlay) === "cookie banner";
  const chosen = (isOfCookies && saying(REFUSES)) || saying(CLOSES) || cross;
  const button = chosen || (isOfCookies && saying(ACCEPTS));
  return button ? { id: ids.of(button.element), words: button.words, accepts: !chosen } : null;
}

function isLifted(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  const isRaised = position === "sticky" || (position === "absolute" && Number(zIndex) > 0);
  return isRaised || floats(element) || element.matches(DIALOG);
}

function kindOf(element: Element): (typeof KINDS)[number] {
  if (element.matches(FURNITURE)) return "overlay";
  const clues = `${element.getAttribute("id")} ${element.getAttribute("class")} ${wholeText(element)}`;
  if (ABOUT_COOKIES.test(clues)) return "cookie banner";
  return element.matches(DIALOG) || element.querySelector(DIALOG) ? "dialog" : "overlay";
}

function shareOf(element: Element): number {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const across = Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0));
  const down = Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
  return (across * down) / (innerWidth * innerHeight);
}

/** Shown, and on top somewhere in the viewport. */
export function isInTheWay(element: Element): boolean {
  if (!isVisible(element)) return false;
  const { x, y, width, height } = boxOf(element);
  return SAMPLES.some((across) =>
    SAMPLES.some((down) => {
      const hit = hitAt({ x: x + across * width, y: y + down * height });
      return hit && holds(element, hit);
    }),
  );
}

/** A sidebar has the page's content beside it. An overlay has some in its own column. */
function hides(element: Element, all: Element[]): boolean {
  if (element.matches(FURNITURE)) return false;
  const { left, right } = element.getBoundingClientRect();
  return all.some((other) => {
    if (!(hasOwnText(other) || other.matches("input, img")) || !isSeen(other) || holds(element, other))
      return false;
    const box = other.getBoundingClientRect();
    return box.bottom > 0 && box.left < right && box.right > left;
  });
}
