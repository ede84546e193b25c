import type { Container } from "../../protocol";
import { lineage, rootOf } from "../tree";
import { phrases, rawText } from "./text";

export const ROW = "tr, li, [role=row], [role=listitem]";

const KINDS: [Container["kind"], string][] = [
  ["row", "tr, [role=row]"],
  ["item", "li, [role=listitem]"],
  ["card", "article, .card, [class$=-card], [class*='-card ']"],
  ["form", "form, fieldset"],
  ["dialog", "dialog, [role=dialog]"],
  ["section", "section"],
];
const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading], [class*=title]";
const MOST_RIVALS = 200;
/** Row numbers, ticks and initials tell rows apart too, but say nothing. */
const SHORTEST_TELLING_NAME = 3;

export interface Surroundings {
  container: Container | null;
  /** How many levels above the element the container is. */
  height: number;
  /** The others of its tag that say the same. */
  twins: number;
}

/** Finds the row or card that tells an element from its twins, named by words that only it has. */
export function surroundingsOf(element: Element): Surroundings {
  const twins = twinsOf(element);
  const line = lineage(element);
  const aroundTwins = new Set(twins.flatMap(lineage));
  const widestWithoutTwins = twins.length ? line.findLast((each) => !aroundTwins.has(each)) : undefined;
  const twinLines = twins.slice(0, MOST_RIVALS).map(lineage);

  for (const [height, around] of line.entries()) {
    const kind = KINDS.find(([, selector]) => around.matches(selector))?.[0];
    if (!height || (!kind && around !== widestWithoutTwins)) continue;
    const siblings = [...(around.parentNode?.children ?? [])].filter(
      (each) => each.localName === around.localName,
    );
    const rivals = new Set([
      ...siblings.slice(0, MOST_RIVALS),
      ...twinLines.flatMap((other) => other[height] ?? []),
    ]);
    const name = nameOf(
      around,
      element,
      [...rivals].filter((rival) => !rival.contains(around) && !around.contains(rival)),
    );
    if (name) return { container: { kind: kind ?? "item", name }, height, twins: twins.length };
  }
  return { container: null, height: 0, twins: twins.length };
}

/** Whether what is `height` levels around `element` has those words, apart from the element's own. */
export function isWithin(element: Element, name: string, height: number): boolean {
  const around = lineage(element)[height];
  return around !== undefined && phrases(around, element).some((phrase) => phrase === name);
}

function twinsOf(element: Element): Element[] {
  const text = rawText(element);
  return [...rootOf(element).querySelectorAll(CSS.escape(element.localName))].filter(
    (other) => other !== element && rawText(other) === text,
  );
}

function nameOf(container: Element, without: Element, rivals: Element[]): string | undefined {
  const taken = new Set(rivals.flatMap((rival) => [...phrases(rival)]));
  const heading = container.querySelector(HEADING);
  const own = [...(heading ? phrases(heading, without) : []), ...phrases(container, without)].filter(
    (phrase) => !taken.has(phrase),
  );
  return own.find((phrase) => phrase.length >= SHORTEST_TELLING_NAME) ?? own[0];
}
