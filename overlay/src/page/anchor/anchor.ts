import { centre, clamp, contains, grown } from "../../geometry";
import type { Anchor, Box, Point } from "../../protocol";
import { pathTo } from "../describe/selector";
import { hasOwnText, wordsBox } from "../describe/text";
import { bystandersOf } from "./bystanders";
import { candidatesAt, spotsFor } from "./candidates";
import type { Identity } from "./evidence";
import { landmarksOf } from "./landmarks";
import { looksAlike } from "./likeness";
import { rankAmong, recordOf } from "./record";
import { BEYOND_DOUBT, bestOf, GOOD_ENOUGH, ranked } from "./score";
import { isInside, type Spot, Survey } from "./survey";
import { appearanceOf, dressOf, namesakesOf, sceneryOf, traitsOf } from "./traits";

const NEAR_WORDS = 8;

/** Describes an element so that it can be found again, and where in it a mark at `box` has its `pivot`. */
export function anchorTo(element: Element, box: Box, pivot: Point, token: string): Anchor {
  const isBlock = /^(block|list-item|table-cell|flex)$/.test(getComputedStyle(element).display);
  const isOnWords = isBlock && hasOwnText(element) && contains(grown(wordsBox(element), NEAR_WORDS), pivot);
  const { x, y, width, height } = isOnWords ? wordsBox(element) : element.getBoundingClientRect();
  const middle = centre(box);
  const shareOf = (offset: number, size: number): number =>
    Number(clamp(offset / (size || 1), 0, 1).toFixed(4));
  const share = { x: shareOf(pivot.x - x, width), y: shareOf(pivot.y - y, height) };
  return {
    token,
    ...identityOf(element),
    is_on_words: isOnWords,
    passage: null,
    share,
    beyond: {
      x: Number((middle.x - x - share.x * width).toFixed(1)),
      y: Number((middle.y - y - share.y * height).toFixed(1)),
    },
  };
}

/** Where a mark of that size now lies in the viewport. It moves, and never stretches. */
export function markBox({ share, beyond, is_on_words }: Anchor, node: Element, { width, height }: Box): Box {
  const element = is_on_words ? wordsBox(node) : node.getBoundingClientRect();
  return {
    x: element.x + share.x * element.width + beyond.x - width / 2,
    y: element.y + share.y * element.height + beyond.y - height / 2,
    width,
    height,
  };
}

/** The element that an anchor describes, if one clearly is it. */
export function find(anchor: Anchor, lastNode: Element | null): Element | null {
  const survey = Survey.now();
  const spots = spotsFor(anchor, lastNode, survey);
  const bestAmong = (some: Spot[], least: number): Element | undefined =>
    bestOf(anchor, candidatesAt(some, anchor, lastNode, survey), least)?.element;
  // Most elements come back unchanged, and then those that read differently need no scoring.
  const readAlike = spots.filter((spot) => survey.textOf(spot) === anchor.traits.text);
  return bestAmong(readAlike, BEYOND_DOUBT) ?? bestAmong(spots, GOOD_ENOUGH) ?? null;
}

function identityOf(element: Element): Identity {
  const survey = Survey.now();
  const spot = survey.spotOf(element) ?? survey.root;
  const traits = traitsOf(spot, survey);
  const { all, innermost } = namesakesOf(traits, survey);
  const isApart = (other: Spot): boolean => !isInside(other, spot) && !isInside(spot, other);
  const twins = innermost.filter(isApart);
  const { record, words, size } = recordOf(spot, twins, survey);
  const { before, after } = rankAmong(innermost, spot, record);
  const identity = {
    path: pathTo(element),
    traits,
    within: words,
    within_size: size,
    twins: twins.length,
    twins_before: before,
    twins_after: after,
    look_is_unique: !all.some((other) => isApart(other) && looksAlike(traits, appearanceOf(other, survey))),
    bystanders: [],
    landmarks: landmarksOf(spot, survey),
    tag_count: survey.withTag(traits.tag).length,
    testid_is_unique: survey.withTestId(traits.testid).length === 1,
  };
  const others = spotsFor(identity, null, survey).filter((other) => other !== spot);
  const closest = ranked(identity, candidatesAt(others, identity, null, survey)).map(
    ({ candidate }) => candidate,
  );
  return {
    ...identity,
    bystanders: bystandersOf({ traits, dress: dressOf(spot), scenery: sceneryOf(spot, survey) }, closest),
  };
}
