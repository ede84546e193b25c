// Which elements are worth scoring, and all that the scoring needs to know of them.
import type { Traits } from "../../protocol";
import { rootAt } from "../describe/selector";
import type { Candidate, Identity } from "./evidence";
import { straysOf } from "./landmarks";
import { neighboursOf } from "./likeness";
import { positionIn, rankAmong, recordAround } from "./record";
import type { Spot, Survey } from "./survey";
import { classesOf, dressOf, namesakesOf, sceneryOf, traitsOf } from "./traits";

/** More namesakes than this are looked at only near a clue. */
const FEW_NAMESAKES = 40;
/** A phrase that the page has more often than this is no clue to where the element is. */
const RARE = 3;
/** How many phrases from a clue the element may be. */
const REACH = 8;
const SMALL_PAGE = 5000;

export function candidatesAt(
  spots: Spot[],
  identity: Identity,
  lastNode: Element | null,
  survey: Survey,
): (Candidate & { element: Element })[] {
  const { traits: was, within, landmarks } = identity;
  const { innermost } = namesakesOf(was, survey);
  const page = {
    namesakes: innermost.length,
    tagCount: survey.withTag(was.tag).length,
    neighboursLeft: neighboursOf(was).filter((phrase) => survey.positionsOf(phrase).length > 0),
  };
  return spots.map((spot) => {
    const record = recordAround(spot, identity.within_size);
    const isTwin = identity.twins > 0 && survey.textOf(spot) === was.text;
    return {
      element: spot.element,
      traits: traitsOf(spot, survey),
      dress: isTwin ? dressOf(spot) : "",
      scenery: isTwin ? sceneryOf(spot, survey) : "",
      isHeld: spot.element === lastNode,
      isAtSelector: spot.element.matches(selectorOf(identity)),
      words: within.filter((word) => positionIn(record, spot, word, survey) !== undefined),
      rank: rankAmong(innermost, spot, record),
      strays: straysOf(spot, landmarks, survey),
      page,
    };
  });
}

/** Those that the anchor names outright, and those near its clues. */
export function spotsFor(identity: Identity, lastNode: Element | null, survey: Survey): Spot[] {
  const { traits: was, path } = identity;
  const root = rootAt(path);
  const clues = cluesTo(identity, survey);
  // A selector is slow on a large page, and says little where there are words to go by.
  const needsSelector = !clues.length || survey.spots.length <= SMALL_PAGE;
  const named = [
    lastNode,
    was.id ? root?.getElementById(was.id) : null,
    ...(identity.testid_is_unique ? survey.withTestId(was.testid).slice(0, FEW_NAMESAKES) : []),
    needsSelector ? root?.querySelector(selectorOf(identity)) : null,
  ].flatMap((element) => survey.spotOf(element) ?? []);

  const centres = new Set([...clues, ...named.map(({ start }) => start)]);
  const near = new Set([...centres].flatMap((at) => survey.startingIn(at - REACH, at + REACH)));
  const { all, innermost } = namesakesOf(was, survey);
  const namesakes = innermost.length <= FEW_NAMESAKES ? all : [];
  return [...new Set([...named, ...namesakes, ...near.values().filter((spot) => mayBe(was, spot, survey))])];
}

function selectorOf({ path }: Identity): string {
  return path.at(-1) ?? ":not(*)";
}

/** The positions in the page's text near which the element should be. */
function cluesTo({ traits, within, landmarks }: Identity, survey: Survey): number[] {
  const rarePositionsOf = (phrase: string): number[] => {
    const positions = survey.positionsOf(phrase);
    return positions.length <= RARE ? positions : [];
  };
  return [
    ...[...within, ...neighboursOf(traits)].flatMap(rarePositionsOf),
    ...landmarks.flatMap(({ text, offset }) => rarePositionsOf(text).map((position) => position - offset)),
  ];
}

/** It has kept its tag, a neighbour, its classes or its text. */
function mayBe(was: Traits, spot: Spot, survey: Survey): boolean {
  const { start, end, tag, element } = spot;
  return (
    tag === was.tag ||
    survey.phrases.slice(Math.max(0, start - 2), start).includes(was.before) ||
    survey.phrases.slice(end, end + 2).includes(was.after) ||
    (was.classes !== "" && classesOf(element) === was.classes) ||
    (was.text !== "" && survey.textOf(spot) === was.text)
  );
}
