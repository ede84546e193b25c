// What speaks for and against a candidate. Nothing here reads the page.
import type { Anchor, Traits } from "../../protocol";
import { digestsOf, type Seen } from "./bystanders";
import {
  hasNumber,
  looksAlike,
  nameOf,
  neighboursOf,
  OWN_TEXT,
  sharedNeighbours,
  sharedWords,
  withoutNumbers,
} from "./likeness";

/** The part of an anchor that says which element it is. */
export type Identity = Omit<Anchor, "token" | "share" | "beyond" | "is_on_words" | "passage">;

export interface Candidate extends Seen {
  /** It is the node that the mark was last on. */
  isHeld: boolean;
  /** It is where the anchor's selector leads. */
  isAtSelector: boolean;
  /** Those of the words that told the anchor's row or card apart which are in its own. */
  words: string[];
  /** How many elements of the anchor's name come before it and after it there. */
  rank: { before: number; after: number };
  /** How many phrases it is from where each landmark points, leaving out those that have gone. */
  strays: number[];
  page: {
    /** How many elements have the anchor's name. */
    namesakes: number;
    tagCount: number;
    /** The text around the anchor that is still somewhere. */
    neighboursLeft: string[];
  };
}

/** A number in a row changes by itself more often than a word does. */
const NUMBER_WORTH = 0.5;
/** In phrases: a neighbour or two may come or go. */
const SMALL_STRAY = 2;
/** Its own, its parent's and its grandparent's. */
const NEAR_SEATS = 3;

/** How far each thing is true of the candidate, from 0 to 1. */
export function evidenceFor(identity: Identity, candidate: Candidate) {
  return {
    ...ofName(identity, candidate),
    ...ofBuild(identity, candidate),
    ...ofRecord(identity, candidate),
    ...ofSurroundings(identity, candidate),
    ...ofSeat(identity, candidate),
    ...ofOthers(identity, candidate),
  };
}

function ofName({ traits: was, testid_is_unique }: Identity, { traits: now, isHeld }: Candidate) {
  const [oldName, name] = [withoutNumbers(nameOf(was)), withoutNumbers(nameOf(now))];
  return {
    sameNode: isHeld,
    sameId: keeps("id", was, now) || (keeps("testid", was, now) && testid_is_unique),
    otherId: differs("id", was, now) || differs("testid", was, now),
    likeName: sharedWords(oldName, name),
    longerText: was.text !== "" && now.text.includes(was.text),
    // As "Row 7" is to "Row 3" in a list of numbered rows.
    otherInSeries: name === oldName && neighboursOf(was).some((each) => withoutNumbers(each) === name),
    wordless: !was.text && !now.text,
    sameLabel: keeps("label", was, now),
    sameDetail: keeps("detail", was, now),
    otherDetail: differs("detail", was, now),
  };
}

function ofBuild({ traits: was, twins, look_is_unique }: Identity, { traits: now }: Candidate) {
  return {
    sameTag: was.tag === now.tag,
    likeClasses: was.classes || now.classes ? sharedWords(was.classes, now.classes) : 0.5,
    otherTagAndClasses: was.tag !== now.tag && was.classes !== now.classes,
    likeChildren: was.children === now.children ? 1 : sharedWords(was.children, now.children),
    sameDepthOfText: was.children.startsWith(OWN_TEXT) === now.children.startsWith(OWN_TEXT),
    lookOfNoTwin: twins > 0 && look_is_unique && looksAlike(was, now),
  };
}

function ofRecord({ within, twins, twins_before, twins_after }: Identity, { words, rank, page }: Candidate) {
  const inRecord = within.length ? worthOf(words) / worthOf(within) : 1;
  const names = within.filter((word) => !hasNumber(word));
  const [fromStart, fromEnd] = [rank.before === twins_before, rank.after === twins_after];
  return {
    inRecord,
    recordNamed: names.length > 0 && names.every((name) => words.includes(name)),
    otherRecordNumber: within.length > 0 && !names.length && !words.length,
    sameRank: fromStart && fromEnd ? inRecord : 0,
    sameRankAmongOthers: fromStart && fromEnd && page.namesakes !== twins + 1 ? inRecord : 0,
    sameRankFromOneEnd: fromStart || fromEnd ? inRecord : 0,
    twinsInRecord: twins_before + twins_after > 0,
  };
}

function ofSurroundings({ traits: was, landmarks }: Identity, candidate: Candidate) {
  const { traits: now, strays, page } = candidate;
  const before = sharedNeighbours([was.before, ...was.further_before], [now.before, ...now.further_before]);
  const after = sharedNeighbours([was.after, ...was.further_after], [now.after, ...now.further_after]);
  const [oldNeighbours, neighbours] = [neighboursOf(was), neighboursOf(now)];
  const gone = oldNeighbours.filter((each) => !page.neighboursLeft.includes(each));
  const recounted = gone.filter((each) => neighbours.map(withoutNumbers).includes(withoutNumbers(each)));
  const elsewhere = page.neighboursLeft.filter((each) => !neighbours.includes(each));
  return {
    betweenNeighbours: before * after,
    neighboursGone: share(gone.length - recounted.length, oldNeighbours),
    neighboursRecounted: share(recounted.length, oldNeighbours),
    neighboursElsewhere: share(elsewhere.length, oldNeighbours),
    likeRings: sharedWords(was.rings, now.rings),
    atLandmark: strays.includes(0),
    farFromLandmarks: share(strays.filter((stray) => stray > SMALL_STRAY).length, landmarks),
    landmarksGone: share(landmarks.length - strays.length, landmarks),
    movedWithItsRow: keepsInnermostRing(was, now) ? share(elsewhere.length, oldNeighbours) : 0,
  };
}

function ofSeat({ traits: was }: Identity, { traits: now, isAtSelector }: Candidate) {
  const [oldSeats, seats] = [seatsIn(was), seatsIn(now)];
  const [oldSizes, sizes] = [oldSeats.map(sizeAt), seats.map(sizeAt)];
  const sameSeats = keeps("seats", was, now);
  const isReworded = withoutNumbers(nameOf(was)) !== withoutNumbers(nameOf(now));
  return {
    atSelector: isAtSelector,
    sameSeats,
    sameNearSeats: oldSeats.slice(0, NEAR_SEATS).join() === seats.slice(0, NEAR_SEATS).join(),
    wordlessInSeat: sameSeats && !was.text && !now.text,
    // As in a virtual list, where a row keeps its place and all its words change.
    seatRefilled: sameSeats && isReworded && !keepsInnermostRing(was, now),
    // Nothing has come or gone that would have pushed it there.
    otherSeatInSameLayout: !sameSeats && oldSizes.join() === sizes.join(),
    moreSiblings: (sizes[0] ?? 0) > (oldSizes[0] ?? 0),
  };
}

/** Signs that the element has gone, and that the candidate is one which was there all along. */
function ofOthers(identity: Identity, candidate: Candidate) {
  const { traits: was, twins, twins_before, twins_after, within, tag_count, bystanders } = identity;
  const { traits: now, words, page } = candidate;
  const digests = digestsOf(candidate);
  const known = ` ${bystanders.join(" ")} `;
  const isKnown = (digest: string): boolean => known.includes(` ${digest} `);
  // Stripes and states pass from row to row, so they count only where words cannot tell.
  const isToldByWords = words.length > 0 && words.length === within.length && !twins_before && !twins_after;
  const fewerOfTag = was.tag === now.tag && page.tagCount < tag_count;
  return {
    bystanderLook: digests.look.some(isKnown),
    bystanderSetting: digests.setting.some(isKnown),
    bystanderDress: !isToldByWords && digests.dress.some(isKnown),
    bystanderScenery: !isToldByWords && digests.scenery.some(isKnown),
    wasNeighbour: now.text !== "" && (now.text === was.before || now.text === was.after),
    asManyNamesakes: page.namesakes === twins + 1,
    fewerNamesakes: page.namesakes <= twins,
    fewerOfTag,
    wordlessAndFewerOfTag: fewerOfTag && !was.text && !now.text,
  };
}

function keeps(trait: keyof Traits, was: Traits, now: Traits): boolean {
  return was[trait] !== "" && now[trait] === was[trait];
}

function differs(trait: keyof Traits, was: Traits, now: Traits): boolean {
  return was[trait] !== "" && now[trait] !== "" && now[trait] !== was[trait];
}

function keepsInnermostRing(was: Traits, now: Traits): boolean {
  return was.rings.split(" ")[0] === now.rings.split(" ")[0];
}

function seatsIn({ seats }: Traits): string[] {
  return seats.split(" ");
}

/** The 5 of `2/5`. */
function sizeAt(seat: string): number {
  return Number(seat.slice(seat.indexOf("/") + 1));
}

function share(count: number, all: unknown[]): number {
  return count / (all.length || 1);
}

function worthOf(words: string[]): number {
  return words.reduce((worth, word) => worth + (hasNumber(word) ? NUMBER_WORTH : 1), 0);
}
