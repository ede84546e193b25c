import type { Traits } from "../../protocol";
import { stableClassesOf, stableIdOf, testIdOf } from "../describe/selector";
import { rawText, tidy } from "../describe/text";
import { lineage } from "../tree";

const LABELS = ["aria-label", "name", "alt", "placeholder", "title"];
const FARTHEST_NEIGHBOUR = 8;

type OwnTraits = Omit<Traits, "before" | "after">;

export function ownTraitsOf(element: Element): OwnTraits {
  return {
    tag: tidy(element.localName),
    id: tidy(stableIdOf(element)),
    testid: tidy(testIdOf(element)),
    classes: tidy(stableClassesOf(element).join(" ")),
    label: tidy(LABELS.map((name) => element.getAttribute(name)).find(Boolean) ?? null),
    text: rawText(element),
  };
}

export function traitsOf(element: Element): Traits {
  return {
    ...ownTraitsOf(element),
    before: neighbourText(element, "previousSibling"),
    after: neighbourText(element, "nextSibling"),
  };
}

/** The nearest text on that side of an element. */
function neighbourText(element: Element, side: "previousSibling" | "nextSibling"): string {
  for (const each of lineage(element)) {
    let sibling = each[side];
    for (let distance = 0; sibling && distance < FARTHEST_NEIGHBOUR; distance++, sibling = sibling[side]) {
      const text = rawText(sibling);
      if (text) return text;
    }
  }
  return "";
}
