import { computeAccessibleName, getRole } from "dom-accessibility-api";
import type { Element as Described } from "../../protocol";
import { surroundingsOf } from "./container";
import { pathTo, stableClassesOf, stableIdOf, testIdOf } from "./selector";
import { tidy, visibleText } from "./text";

const FIELD = "input, textarea, select";
const MOST_CLASSES = 4;

/** What the agent is told about an element. It never holds what was typed into a field. */
export function describe(element: Element): Omit<Described, "box" | "end" | "source" | "styles" | "part"> {
  const role = getRole(element);
  const orNull = (text: string | null): string | null => tidy(text) || null;
  return {
    tag: tidy(element.localName),
    selector: pathTo(element).join(" >> "),
    id: orNull(stableIdOf(element)),
    testid: orNull(testIdOf(element)),
    classes: orNull(stableClassesOf(element).slice(0, MOST_CLASSES).join(" ")),
    role: role === "generic" ? null : orNull(role),
    name: orNull(nameOf(element)),
    text: orNull(visibleText(element)),
    within: surroundingsOf(element).container,
  };
}

export function nameOf(element: Element): string {
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const labelledBy = (element.ariaLabelledByElements ?? []) as Element[];
  // The standard computation reads out the value of any field that it meets on its way.
  const meetsAnotherField = [element, ...labels, ...labelledBy].some(
    (part) =>
      (part !== element && part.matches(FIELD)) ||
      [...part.querySelectorAll(FIELD)].some((field) => field !== element),
  );
  if (meetsAnotherField || labelledBy.includes(element)) {
    return element.getAttribute("aria-label") ?? [...labelledBy, ...labels].map(visibleText).join(" ");
  }
  return computeAccessibleName(element) || (element.getAttribute("placeholder") ?? "");
}
