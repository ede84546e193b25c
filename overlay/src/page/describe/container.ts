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
const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const TITLE = `${HEADING}, legend, caption, [class*=title]`;
const MOST_RIVALS = 200;
/** Row numbers, ticks and initials tell rows apart too, but say nothing. */
const SHORTEST_TELLING_NAME = 3;

interface Surroundings {
  container: Container | null;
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
    const others = [...rivals].filter((rival) => !rival.contains(around) && !around.contains(rival));
    // Words other than a heading would misname a card, and are worth that only to tell twins apart.
    const needsHeading = !around.matches(ROW) && (!twins.length || aroundTwins.has(around));
    const name = nameOnlyOf(around, element, others, needsHeading);
    if (name) return { container: { kind: kind ?? "item", name } };
  }
  return { container: null };
}

function twinsOf(element: Element): Element[] {
  const text = rawText(element);
  return [...rootOf(element).querySelectorAll(CSS.escape(element.localName))].filter(
    (other) => other !== element && rawText(other) === text,
  );
}

function nameOnlyOf(
  container: Element,
  without: Element,
  rivals: Element[],
  needsHeading: boolean,
): string | undefined {
  const taken = new Set(rivals.flatMap((rival) => [...phrases(rival)]));
  const ownIn = (part: Element): string[] =>
    [...phrases(part, without)].filter((phrase) => !taken.has(phrase));
  const heading =
    (container.matches("section") && headingOver(without, container)) || container.querySelector(TITLE);
  const title = heading && (precedes(heading, without) || !needsHeading) ? ownIn(heading) : [];
  const own = title.length || needsHeading ? title : ownIn(container);
  return own.find((phrase) => phrase.length >= SHORTEST_TELLING_NAME) ?? own[0];
}

/** A section can have several parts, one after another or each in a block, and each with its heading. */
function headingOver(element: Element, section: Element): Element | undefined {
  const headings = [...section.querySelectorAll(HEADING)];
  const block = lineage(element).find((each) => headings.some((heading) => each.contains(heading)));
  const own = headings.filter((heading) => block?.contains(heading));
  const above = own.filter((heading) => precedes(heading, element));
  // What opens a part belongs to the section's first heading only if that is of another rank.
  if (!above.length) return own[0]?.localName === headings[0]?.localName ? own[0] : headings[0];
  // A lesser heading in a block of its own, such as a card's, ends with that block.
  return above.findLast((each) => each.parentNode === block || each.localName === above[0]?.localName);
}

function precedes(one: Element, other: Element): boolean {
  return !!(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
}
