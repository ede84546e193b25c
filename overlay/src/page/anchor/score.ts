import type { Anchor, Traits } from "../../protocol";
import {
  digest,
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

export interface Candidate {
  traits: Traits;
  /** It is the node that the mark was last on. */
  isHeld: boolean;
  /** It is where the anchor's selector leads. */
  isInPlace: boolean;
  /** Those of the words that told the anchor's row or card apart which are in its own. */
  words: string[];
  /** How many elements of the anchor's name come before it and after it there. */
  rank: { before: number; after: number };
  page: {
    /** How many elements have the anchor's name. */
    namesakes: number;
    tagCount: number;
    /** The text around the anchor that is still somewhere. */
    neighboursLeft: string[];
    /** The words of its row or card that are. */
    wordsLeft: string[];
  };
}

const WEIGHTS = {
  id: 6,
  testid: 6,
  soleName: 7,
  soleLook: 4,
  sharedName: 2,
  likeName: 4,
  detail: 1.5,
  label: 1,
  tag: 2,
  classes: 2,
  children: 1,
  ancestors: 2,
  before: 1.5,
  after: 1.5,
  between: 4,
  within: 2,
  rank: 4,
  census: 1,
  place: 1,
  held: 2,
  otherId: -2,
  otherDetail: -1,
  otherRank: -3,
  otherRecord: -3,
  recordElsewhere: -2,
  otherView: -5,
  bystander: -6,
  slidIn: -3,
  emptied: -5,
  rebuilt: -3,
  fewerOfTag: -1,
  otherNumbers: -2,
  neighboursElsewhere: -1,
  ownText: 1,
  flanked: 1,
  steady: 1,
  steadyTwin: 1,
  rewordedInPlace: 1,
  rewordedInLook: 1,
  twinGone: -1,
  nameGone: 1,
  amongCopies: -1,
  wordless: 1,
  longName: 1,
  otherRecordAtAll: -1,
  twinInRecord: 1,
};
const GOOD_ENOUGH = 10;
const CLEAR_LEAD = 1;
const MOST_BYSTANDERS = 32;
/** A number in a row changes by itself more often than a word does. */
const NUMBER_WORTH = 0.5;

/** How far each thing that speaks for or against a candidate is true of it, from 0 to 1. */
type Evidence = Record<keyof typeof WEIGHTS, number | boolean>;

/** The candidate that is good and clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(identity: Identity, candidates: C[]): C | undefined {
  const [best, second] = ranked(identity, candidates);
  const isClear = best && best.score >= GOOD_ENOUGH && best.score - (second?.score ?? 0) >= CLEAR_LEAD;
  return isClear ? best.candidate : undefined;
}

/** Remembers the others that come closest while the element is still there to tell them from. */
export function bystandersOf(identity: Identity, others: Candidate[]): string[] {
  const digests = new Set(ranked(identity, others).map(({ candidate }) => digestOf(candidate.traits)));
  return [...digests].slice(0, MOST_BYSTANDERS);
}

function ranked<C extends Candidate>(identity: Identity, candidates: C[]): { candidate: C; score: number }[] {
  return candidates
    .map((candidate) => ({ candidate, score: scoreOf(evidenceFor(identity, candidate)) }))
    .sort((a, b) => b.score - a.score);
}

export function evidenceFor(identity: Identity, candidate: Candidate): Evidence {
  const { traits: was, within, twins } = identity;
  const { traits: now, page, rank } = candidate;
  const has = (trait: keyof Traits): boolean => was[trait] !== "" && now[trait] === was[trait];
  const differs = (trait: keyof Traits): boolean => was[trait] !== "" && now[trait] !== "" && !has(trait);
  const shareOf = (words: string[]): number => (within.length ? worthOf(words) / worthOf(within) : 0);

  const [oldName, name] = [nameOf(was), nameOf(now)];
  const isNamesake = name === oldName;
  const hasSoleLook = isNamesake && twins > 0 && identity.look_is_unique && looksAlike(was, now);
  const isTwin = isNamesake && twins > 0 && !hasSoleLook;
  const hasRank = rank.before === identity.twins_before && rank.after === identity.twins_after;
  const inRecord = within.length ? shareOf(candidate.words) : 1;
  const before = sharedNeighbours([was.before, ...was.further_before], [now.before, ...now.further_before]);
  const after = sharedNeighbours([was.after, ...was.further_after], [now.after, ...now.further_after]);
  const classes = was.classes || now.classes ? sharedWords(was.classes, now.classes) : 0.5;
  const likeName = isNamesake ? 0 : sharedWords(withoutNumbers(oldName), withoutNumbers(name));
  const ancestors = sharedWords(was.ancestors, now.ancestors);
  const [oldNeighbours, neighbours] = [neighboursOf(was), neighboursOf(now)];
  const shareOfNeighbours = (some: string[]): number => some.length / (oldNeighbours.length || 1);
  const fingerprint = digestOf(now);
  return {
    id: has("id"),
    testid: has("testid") && identity.testid_is_unique,
    soleName: isNamesake && !twins,
    soleLook: hasSoleLook,
    sharedName: isNamesake && twins > 0,
    likeName,
    detail: has("detail"),
    label: has("label"),
    tag: has("tag"),
    classes,
    children: was.children === now.children ? 1 : sharedWords(was.children, now.children),
    ancestors,
    before,
    after,
    between: before * after,
    within: inRecord,
    rank: isNamesake && twins > 0 && hasRank ? inRecord : 0,
    census: isNamesake && page.namesakes === twins + 1,
    place: candidate.isInPlace,
    held: candidate.isHeld,
    otherId: differs("id"),
    otherDetail: differs("detail"),
    otherRank: isTwin && !hasRank,
    otherRecord: isNamesake && !isTwin ? 0 : 1 - inRecord,
    recordElsewhere: shareOf(page.wordsLeft) - shareOf(candidate.words),
    otherView: shareOfNeighbours(
      oldNeighbours.filter((each) => !page.neighboursLeft.includes(each) && !/\d/.test(each)),
    ),
    otherNumbers: shareOfNeighbours(
      oldNeighbours.filter((each) => !page.neighboursLeft.includes(each) && /\d/.test(each)),
    ),
    neighboursElsewhere: shareOfNeighbours(page.neighboursLeft.filter((each) => !neighbours.includes(each))),
    ownText: was.children.startsWith(OWN_TEXT) === now.children.startsWith(OWN_TEXT),
    flanked: was.before === now.before && was.after === now.after,
    steady: candidate.isInPlace && page.tagCount === identity.tag_count ? Math.min(before, after) : 0,
    steadyTwin: candidate.isInPlace && isTwin && page.namesakes === twins + 1 ? Math.min(before, after) : 0,
    rewordedInPlace: !isNamesake ? before * after : 0,
    rewordedInLook: !isNamesake && has("classes"),
    twinGone: isTwin && page.namesakes <= twins,
    nameGone: !isNamesake && page.namesakes <= twins,
    amongCopies: isTwin && identity.twins_before + identity.twins_after > 0,
    wordless: !was.text && !now.text && !isNamesake && has("tag"),
    longName: isNamesake && !twins && oldName.length >= 10,
    otherRecordAtAll: inRecord === 0,
    twinInRecord: isTwin && identity.twins_before + identity.twins_after === 0 ? inRecord : 0,
    bystander: identity.bystanders.includes(fingerprint) && (!isNamesake || fingerprint !== digestOf(was)),
    slidIn: !isNamesake && now.text !== "" && (now.text === was.before || now.text === was.after),
    emptied: !was.text !== !now.text,
    rebuilt: !isNamesake && !has("tag") && !has("classes") ? 1 - likeName : 0,
    fewerOfTag: page.tagCount < identity.tag_count && has("tag") && !(isNamesake && page.namesakes > twins),
  };
}

function digestOf(traits: Traits): string {
  const { tag, text, label, classes, detail } = traits;
  return digest(`${tag} ${withoutNumbers(text || label) || classes} ${detail}`);
}

function worthOf(words: string[]): number {
  return words.reduce((worth, word) => worth + (/\d/.test(word) ? NUMBER_WORTH : 1), 0);
}

function scoreOf(evidence: Evidence): number {
  const names = Object.keys(WEIGHTS) as (keyof Evidence)[];
  return names.reduce((score, name) => score + WEIGHTS[name] * Number(evidence[name]), 0);
}
