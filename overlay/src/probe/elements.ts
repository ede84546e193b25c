import { getRole } from "dom-accessibility-api";
import { nameOf } from "../page/describe/element";
import { testIdOf } from "../page/describe/selector";
import { tidy, visibleText } from "../page/describe/text";
import { everyElement } from "../page/tree";
import type { Box } from "../protocol";
import { controlOf, currentValue, fieldIn, isChecked, isDisabled } from "./fields";
import type { Ids } from "./ids";
import { isPassword } from "./passwords";
import {
  boxOf,
  coverOf,
  faceOf,
  holds,
  isFoldedAway,
  isVisible,
  mentionOf,
  shortNameOf,
  surroundings,
} from "./sight";

const ROLES = `button link tab menuitem menuitemcheckbox menuitemradio option treeitem
  checkbox radio switch textbox searchbox combobox slider spinbutton`.split(/\s+/);
const CONTROL = [
  "a[href], button, input, select, textarea, summary, [onclick], [tabindex]:not([tabindex^='-'])",
  "[contenteditable]:not([contenteditable=false])",
  ...ROLES.map((role) => `[role=${role}]`),
].join();
/** What a scripted select keeps its value in. */
const DECOY = "[aria-hidden=true][tabindex='-1']";
const LONGEST_TEXT = 80;
const LONGEST_LINK = 200;

/** What can be pressed or typed in: real controls in order, then what only its cursor gives away. */
export function controlsIn(scope: ParentNode): Element[] {
  const all = [...everyElement(scope)];
  if (scope instanceof Element)
    all.unshift(scope, ...(scope.shadowRoot ? everyElement(scope.shadowRoot) : []));
  const real = all.filter((element) => element.matches(CONTROL) && !element.matches(DECOY));
  return [...real, ...all.filter(looksPressable)].filter((control) => {
    const face = faceOf(control);
    return face && !isFoldedAway(face);
  });
}

export function elements(scope: ParentNode, most: number, ids: Ids) {
  return controlsIn(scope)
    .slice(0, most)
    .map((element) => ({ id: ids.of(element), ...facts(element) }));
}

/** With what an action must know of it. */
export function summary(element: Element) {
  const field = controlOf(element);
  return {
    ...facts(element),
    isControl:
      element.matches(CONTROL) && !element.matches("dialog, [tabindex]:not([role$=button], button, a)"),
    isPassword: isPassword(fieldIn(element) ?? field),
    fieldType: field instanceof HTMLInputElement ? field.type : null,
    sentTo: field instanceof HTMLInputElement ? formAddressOf(field) : null,
  };
}

export function facts(element: Element) {
  const face = faceOf(element) ?? element;
  const cover = coverOf(face);
  const role = getRole(element);
  const text = visibleText(element);
  const attribute = (name: string, longest = LONGEST_TEXT) => tidy(element.getAttribute(name), longest);
  return {
    tag: shortNameOf(element),
    type: element instanceof HTMLInputElement ? element.type : "",
    role: role === "generic" ? "" : tidy(role),
    label: tidy(labelOf(element, text), LONGEST_TEXT),
    text: tidy(text, LONGEST_TEXT),
    link: attribute("href", LONGEST_LINK),
    name: attribute("name"),
    placeholder: attribute("placeholder"),
    testid: tidy(testIdOf(element), LONGEST_TEXT),
    value: tidy([currentValue(element) ?? []].flat().join(", "), LONGEST_TEXT),
    checked: isChecked(element),
    disabled: isDisabled(element),
    box: boxOf(face),
    cover: cover && mentionOf(cover),
  };
}

/** The boxes of the nearest controls in view. One that spans half the viewport would only bloat a crop. */
export function contextOf(target: Element, count: number): Box[] {
  if (!count) return [];
  const own = boxOf(target);
  const gap = ({ x, y, width, height }: Box): number =>
    Math.hypot(
      Math.max(0, x - own.x - own.width, own.x - x - width),
      Math.max(0, y - own.y - own.height, own.y - y - height),
    );
  return everyElement()
    .filter((element) => element.matches(CONTROL) && !holds(target, element) && isVisible(element))
    .map(boxOf)
    .filter(({ width, height }) => width <= innerWidth / 2 && height <= innerHeight / 2)
    .filter(({ x, y, width, height }) => x + width > 0 && y + height > 0 && x < innerWidth && y < innerHeight)
    .toArray()
    .sort((one, other) => gap(one) - gap(other))
    .slice(0, count);
}

/** The standard computation is slow, and most controls are plainly named. */
function labelOf(element: Element, text: string): string {
  if (element.hasAttribute("aria-labelledby")) return nameOf(element);
  const isPlain = element.matches("a, button") && !element.querySelector("[alt], [aria-label], title, slot");
  return element.ariaLabel?.trim() || (isPlain && text) || nameOf(element);
}

function looksPressable(element: Element): boolean {
  const points = (each: Element | null) => each && getComputedStyle(each).cursor === "pointer";
  if (!points(element) || surroundings(element).some((each) => each.matches(`${CONTROL}, label`)))
    return false;
  return !points(element.parentElement) && !element.querySelector(CONTROL) && !element.shadowRoot;
}

/** Not `form.action`, which can be its field of that name. */
function formAddressOf(field: HTMLInputElement): string | undefined {
  return URL.parse(field.form?.getAttribute("action") ?? "", document.baseURI)?.href;
}
