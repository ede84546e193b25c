import type { Traits } from "../../protocol";
import { stableClassesOf, stableIdOf, testIdOf } from "../describe/selector";
import { hasOwnText, tidy } from "../describe/text";
import { type Appearance, digest, hash, nameOf, OWN_TEXT } from "./likeness";
import { isInside, type Spot, type Survey } from "./survey";

const LABELS = ["aria-label", "name", "alt", "placeholder", "title"];
const DETAILS = ["href", "src", "type", "for"];
const ICON_DETAILS = ["d", "points", "x", "cx", "href", "src"];
const SCENERY = ["class", "src", "style"];
const MOST_ICON_PARTS = 12;
const NEIGHBOURS = 4;
const MOST_CHILDREN = 8;
const MOST_SEATS = 10;
const MOST_RINGS = 5;
const MOST_LAYERS = 6;
const MOST_SCENERY = 40;

/** Elements of one name, in the page's order. */
interface Namesakes {
  all: Spot[];
  /** Without the wrappers, which say the same only because of what is in them. */
  innermost: Spot[];
}

export function appearanceOf(spot: Spot, survey: Survey): Appearance {
  const { element } = spot;
  return {
    tag: tidy(spot.tag),
    classes: classesOf(element),
    label: labelOf(element),
    text: survey.textOf(spot),
    detail: detailOf(spot, survey),
  };
}

export function traitsOf(spot: Spot, survey: Survey): Traits {
  const { phrases } = survey;
  const [before = "", ...furtherBefore] = phrases
    .slice(Math.max(0, spot.start - NEIGHBOURS), spot.start)
    .reverse();
  const [after = "", ...furtherAfter] = phrases.slice(spot.end, spot.end + NEIGHBOURS);
  return {
    ...appearanceOf(spot, survey),
    id: tidy(stableIdOf(spot.element)),
    testid: tidy(testIdOf(spot.element)),
    before,
    after,
    further_before: furtherBefore,
    further_after: furtherAfter,
    children: childrenOf(spot, survey),
    seats: seatsOf(spot),
    rings: ringsOf(spot, survey),
  };
}

/** The elements that say the same. Those without text must be of the same tag too. */
export function namesakesOf(traits: Appearance, survey: Survey): Namesakes {
  const { text, tag } = traits;
  const name = nameOf(traits);
  return survey.remembered(`namesakes ${text ? "" : tag} ${name}`, () => {
    const all = text ? withText(text, survey) : (wordlessByName(tag, survey).get(name) ?? []);
    const innermost = all.filter((spot, index) => {
      const following = all[index + 1];
      return !following || !isInside(following, spot);
    });
    return { all, innermost };
  });
}

function wordlessByName(tag: string, survey: Survey): Map<string, Spot[]> {
  return survey.remembered(`wordless ${tag}`, () =>
    Map.groupBy(
      survey.withTag(tag).filter(({ start, end }) => start === end),
      (spot) => nameOf(appearanceOf(spot, survey)),
    ),
  );
}

function withText(text: string, survey: Survey): Spot[] {
  // Its first phrase may end at any space.
  const openings = [...text.matchAll(/ |$/g)].map(({ index }) => text.slice(0, index));
  return openings
    .flatMap((opening) => survey.positionsOf(opening))
    .sort((a, b) => a - b)
    .flatMap((position) => survey.startingIn(position, position))
    .filter((spot) => survey.textOf(spot) === text);
}

export function classesOf(element: Element): string {
  return element.hasAttribute("class") ? tidy(stableClassesOf(element).join(" ")) : "";
}

export function labelOf(element: Element): string {
  for (const name of LABELS) {
    const label = element.getAttribute(name);
    if (label) return tidy(label);
  }
  return "";
}

/** A digest, because an address can be long, and can hold a secret. */
function detailOf({ element, index, next, start, end }: Spot, { spots }: Survey): string {
  const iconParts = start === end && next - index <= MOST_ICON_PARTS ? spots.slice(index + 1, next) : [];
  const details = [
    ...DETAILS.map((name) => element.getAttribute(name)),
    ...iconParts.flatMap((part) => ICON_DETAILS.map((name) => part.element.getAttribute(name))),
    ...iconParts.map((part) => part.tag === "i" && classesOf(part.element)),
  ].filter((detail) => detail && detail !== "#");
  return details.length ? digest(details.join()) : "";
}

function childrenOf({ element, index, next }: Spot, { spots }: Survey): string {
  const tags = hasOwnText(element) ? [OWN_TEXT] : [];
  for (let child = spots[index + 1]; child && child.index < next; child = spots[child.next])
    if (tags.push(child.tag) === MOST_CHILDREN) break;
  return tidy(tags.join(" "));
}

/** Where it sits among its siblings, then where its parent does, and so on. */
function seatsOf(spot: Spot): string {
  const seats: string[] = [];
  for (let each = spot; each.parent?.parent && seats.length < MOST_SEATS; each = each.parent)
    seats.push(`${each.seat}/${each.parent.childCount}`);
  return tidy(seats.join(" "));
}

/** A ring is the text that an ancestor adds. Its digest is a sum, so sorting rows leaves it alone. */
function ringsOf(spot: Spot, survey: Survey): string {
  const sums = survey.remembered("running sums", () => {
    const running = [0];
    for (const phrase of survey.phrases) running.push((running.at(-1) ?? 0) + hash(phrase));
    return running;
  });
  const sumOf = ({ start, end }: Spot): number => (sums[end] ?? 0) - (sums[start] ?? 0);
  const rings: string[] = [];
  for (let each = spot; each.parent && rings.length < MOST_RINGS; each = each.parent) {
    const added = sumOf(each.parent) - sumOf(each);
    if (added) rings.push((added >>> 0).toString(36));
  }
  return rings.join(" ");
}

/** Its classes and those around it, which tell a green card from a red one that reads the same. */
export function dressOf(spot: Spot): string {
  const classes: string[] = [];
  for (let each: Spot | null = spot; each && classes.length < MOST_LAYERS; each = each.parent)
    classes.push(classesOf(each.element));
  return classes.join();
}

/** The pictures, icons and colours beside it, as far out as its innermost ring. */
export function sceneryOf(spot: Spot, { spots }: Survey): string {
  let around = spot;
  while (around.parent && around.end - around.start === spot.end - spot.start) around = around.parent;
  const parts = spots.slice(around.index, Math.min(around.next, around.index + MOST_SCENERY));
  return parts
    .map(({ element }) => SCENERY.map((name) => element.getAttribute(name) ?? "").join(""))
    .join("");
}
