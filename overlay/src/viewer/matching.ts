// Which part of a new drawing is the one that was marked. Detached is better than wrong.
import { area, centre, distance } from "../geometry";
import type { Box, Likeness } from "../protocol";
import { around, overlap, shareOf } from "./boxes";
import { isLasting } from "./naming";

/** All are shares: of a part's height, of the box around some twins, and of the figure. */
const SAME_PROFILE = 0.06;
const SAME_SEAT = 0.04;
const SAME_PLACE = 0.002;
const NEARBY = 0.25;
const WORD = /\p{L}{3,}/gu;

export type Looks = Pick<Likeness, "id" | "says" | "paint" | "series" | "profile" | "box">;

export function areTwins(a: Looks, b: Looks): boolean {
  if (a.says || b.says) return a.says === b.says;
  return a.profile.every((height, index) => Math.abs(height - (b.profile[index] ?? -1)) < SAME_PROFILE);
}

export function seatOf({ box }: Looks, twins: Looks[]): Box {
  return shareOf(box, around(twins.map((twin) => twin.box)));
}

/** `kin` are the parts of its kind. `isComposite` says whether such a part is made of others. */
export function match<Part extends Looks>(
  was: Likeness,
  kin: Part[],
  isComposite: (part: Part) => boolean,
): Part | undefined {
  if (isLasting(was.id)) return only(kin.filter(({ id }) => id === was.id));
  // A plotting tool deals out colours and ids in turn, so only the legend says which series is which.
  const namesake = was.series ? only(kin.filter(({ series }) => series === was.series)) : undefined;
  if (namesake && was.twins === 0 && (areTwins(was, namesake) || isMuchInPlace(was, namesake)))
    return namesake;
  const twins = kin.filter((part) => areTwins(was, part));
  const found =
    twins.length > was.twins || kin.length !== was.kin
      ? amongTwins(was, twins)
      : edited(was, kin, isComposite);
  return found && couldBe(was, found) ? found : undefined;
}

/** One with another name, or a straight line of another colour, is the same only if it has not moved. */
function couldBe(was: Likeness, part: Looks): boolean {
  const isStraight = !was.says && Math.min(was.box.width, was.box.height) < SAME_PLACE;
  const isRenamed = !!was.series && !!part.series && part.series !== was.series;
  return differ(part.box, was.box) < SAME_PLACE || !(isRenamed || (isStraight && part.paint !== was.paint));
}

function isMuchInPlace(was: Looks, part: Looks): boolean {
  const common = overlap(part.box, was.box);
  return !!common && area(common) > area(around([part.box, was.box])) / 2;
}

function amongTwins<Part extends Looks>(was: Likeness, twins: Part[]): Part | undefined {
  const unmoved = only(twins.filter(({ box }) => differ(box, was.box) < SAME_PLACE));
  if (unmoved || twins.length !== was.twins + 1) return unmoved;
  const seated = only(twins.filter((twin) => differ(seatOf(twin, twins), was.seat) < SAME_SEAT));
  // A tick's "0.5" may have gone from one panel, and come into another.
  const isCommonplace = was.twins > 0 || (was.says !== "" && !was.says.match(WORD));
  return seated && !(isCommonplace && distance(centre(seated.box), centre(was.box)) > NEARBY)
    ? seated
    : undefined;
}

/** Nothing of its kind has come or gone, so the one in its turn may be it, reworded or with other data. */
function edited<Part extends Looks>(
  was: Likeness,
  kin: Part[],
  isComposite: (part: Part) => boolean,
): Part | undefined {
  const part = kin[was.index];
  if (!part || was.twins > 0) return undefined;
  if (!was.says) {
    const hasOwnPaint = only(kin.filter(({ paint }) => paint === was.paint)) === part;
    const isKnown = hasOwnPaint && (was.series ? part.series === was.series : isMuchInPlace(was, part));
    return !part.says && (isKnown || kin.length === 1) ? part : undefined;
  }
  if (isComposite(part) && kin.length === 1) return part;
  const common = overlap(part.box, was.box);
  const isInPlace = !!common && area(common) > Math.min(area(part.box), area(was.box)) / 2;
  const sharesAWord = new Set(was.says.match(WORD)).intersection(new Set(part.says.match(WORD))).size > 0;
  return isInPlace && sharesAWord ? part : undefined;
}

function differ(a: Box, b: Box): number {
  return Math.max(...(["x", "y", "width", "height"] as const).map((side) => Math.abs(a[side] - b[side])));
}

function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
