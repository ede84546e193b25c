// Which elements are worth scoring, and all that the scoring needs to know of them.
import { rootAt } from "../describe/selector";
import { neighboursOf } from "./likeness";
import { positionIn, rankAmong, recordAround } from "./record";
import type { Candidate, Identity } from "./score";
import type { Spot, Survey } from "./survey";
import { namesakesOf, traitsOf } from "./traits";

/** More namesakes than this are looked at only near a landmark. */
const FEW_NAMESAKES = 40;
/** A phrase that the page has more often than this is no landmark. */
const RARE = 3;
/** How many phrases from a landmark the element may be. */
const REACH = 8;
const SMALL_PAGE = 5000;

export function candidatesFor(
  identity: Identity,
  lastNode: Element | null,
  survey: Survey,
): (Candidate & { element: Element })[] {
  const { traits: was, within, path } = identity;
  const { innermost } = namesakesOf(was, survey);
  const neighbours = neighboursOf(was);
  const isOnPage = (phrase: string): boolean => survey.positionsOf(phrase).length > 0;
  const page = {
    namesakes: innermost.length,
    tagCount: survey.withTag(was.tag).length,
    neighboursLeft: neighbours.filter(isOnPage),
    wordsLeft: within.filter(isOnPage),
  };
  return spotsFor(identity, [...within, ...neighbours], lastNode, survey).map((spot) => {
    const record = recordAround(spot, identity);
    return {
      element: spot.element,
      traits: traitsOf(spot, survey),
      isHeld: spot.element === lastNode,
      isInPlace: spot.element.matches(path.at(-1) ?? ":not(*)"),
      words: within.filter((word) => positionIn(record, spot, word, survey) !== undefined),
      rank: rankAmong(innermost, spot, record),
      page,
    };
  });
}

function spotsFor(identity: Identity, phrases: string[], lastNode: Element | null, survey: Survey): Spot[] {
  const { traits: was, path } = identity;
  const root = rootAt(path);
  const { all: namesakes, innermost } = namesakesOf(was, survey);
  const rarePositionsOf = (phrase: string): number[] => {
    const positions = survey.positionsOf(phrase);
    return positions.length <= RARE ? positions : [];
  };
  const landmarks = phrases.flatMap(rarePositionsOf);
  // A selector is slow on a large page, and says little where there are words to go by.
  const needsSelector = !landmarks.length || survey.spots.length <= SMALL_PAGE;
  const named = [
    lastNode,
    was.id ? root?.getElementById(was.id) : null,
    ...(identity.testid_is_unique ? survey.withTestId(was.testid).slice(0, FEW_NAMESAKES) : []),
    needsSelector ? root?.querySelector(path.at(-1) ?? ":not(*)") : null,
  ].flatMap((element) => survey.spotOf(element) ?? []);

  const centres = landmarks.length ? landmarks : named.map(({ start }) => start);
  const near = new Set([...new Set(centres)].flatMap((at) => survey.startingIn(at - REACH, at + REACH)));
  const isBetween = ({ start, end }: Spot): boolean =>
    survey.phrases.slice(Math.max(0, start - 2), start).includes(was.before) ||
    survey.phrases.slice(end, end + 2).includes(was.after);
  const isPossible = (spot: Spot): boolean =>
    spot.tag === was.tag || isBetween(spot) || (was.text !== "" && survey.textOf(spot) === was.text);
  const few = innermost.length <= FEW_NAMESAKES ? namesakes : [];
  return [...new Set([...named, ...few, ...near.values().filter(isPossible)])];
}
