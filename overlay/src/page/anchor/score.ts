import { type Candidate, evidenceFor, type Identity } from "./evidence";
import { lookDigestOf, nameOf, settingDigestsOf } from "./likeness";

type Evidence = ReturnType<typeof evidenceFor>;
/** For a candidate that has the name which the element alone had, a name which it shared, or another name. */
type ByCase = readonly [sole: number, twin: number, renamed: number];

/**
 * In log-odds, so that a score above 0 is likelier the element than not. They were fitted to the tuning
 * sites of `benchmarks/anchoring.py`, held to the cases in the tests, and rounded.
 */
const WEIGHTS: Record<keyof Evidence, ByCase> = {
  sameNode: [1, 1, 1],
  sameId: [6, 6, 6.5],
  otherId: [-2.5, -2.5, -1.5],
  likeName: [0, 0, 2.5],
  longerText: [0, 0, 5.5],
  otherInSeries: [0, 0, -5.5],
  wordless: [-2, -1, 3],
  sameLabel: [1, 0.5, 1.5],
  sameDetail: [0, 0, 2],
  otherDetail: [-3, -1, -2],

  sameTag: [0.5, 0.5, 1.5],
  likeClasses: [1, 1.5, 2],
  otherTagAndClasses: [-1.5, -0.5, -6],
  likeChildren: [4, 3.5, 4.5],
  sameDepthOfText: [3, 2.5, 4],
  lookOfNoTwin: [0, 2.5, 0],

  inRecord: [1, 4, 0],
  recordNamed: [2, 1, 2],
  otherRecordNumber: [0, -2, -4.5],
  sameRank: [2, 3, 0.5],
  sameRankFromOneEnd: [1.5, 2, 3],
  twinsInRecord: [0, -3.5, -2],

  betweenNeighbours: [2, 0, 4],
  neighboursGone: [-6.5, -4, -5.5],
  neighboursRecounted: [-4, -5.5, -7],
  neighboursElsewhere: [-2.5, -2, -3.5],
  likeRings: [3, 3, 0],
  atLandmark: [0.5, 1.5, 0.5],
  farFromLandmarks: [-2.5, -2, -2],
  landmarksGone: [-4.5, -4, -7.5],
  atSelector: [1.5, 1, 1],
  sameSeats: [0.5, 0, 1.5],

  bystanderLook: [-3.5, -2, -6.5],
  bystanderSetting: [-2.5, -9, -5.5],
  wasNeighbour: [0, 0, -2.5],
  asManyNamesakes: [3, 2, 0],
  fewerNamesakes: [0.5, -2.5, 1.5],
  fewerOfTag: [0, -1, -1.5],
};
/** A candidate's score before any evidence. */
const START: ByCase = [-9, -12, -18];
export const GOOD_ENOUGH = 0;
/** No element that reads differently is likely to rival this. */
export const BEYOND_DOUBT = 7;
const CLEAR_LEAD = 2;
const MOST_BYSTANDERS = 32;

const WEIGHED = Object.keys(WEIGHTS) as (keyof Evidence)[];

/** The candidate that scores at least `least` and is clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(
  identity: Identity,
  candidates: C[],
  least: number,
): C | undefined {
  const [best, second] = ranked(identity, candidates);
  const isClear = best && best.score >= least && (!second || best.score - second.score >= CLEAR_LEAD);
  return isClear ? best.candidate : undefined;
}

/** Remembers the others that come closest, while the element is still there to tell them from. */
export function bystandersOf(identity: Identity, others: Candidate[]): string[] {
  const closest = ranked(identity, others).map(({ candidate }) => candidate.traits);
  const own = [lookDigestOf(identity.traits), ...settingDigestsOf(identity.traits)];
  const isTelling = (digest: string): boolean => !own.includes(digest);
  const looks = closest.map(lookDigestOf).filter(isTelling);
  const settings = closest.flatMap((traits) => settingDigestsOf(traits).find(isTelling) ?? []);
  return [looks, settings].flatMap((digests) => [...new Set(digests)].slice(0, MOST_BYSTANDERS));
}

function ranked<C extends Candidate>(identity: Identity, candidates: C[]): { candidate: C; score: number }[] {
  return candidates
    .map((candidate) => ({ candidate, score: scoreOf(identity, candidate) }))
    .sort((a, b) => b.score - a.score);
}

function scoreOf(identity: Identity, candidate: Candidate): number {
  const evidence = evidenceFor(identity, candidate);
  const namesakeCase = identity.twins ? 1 : 0;
  const column = nameOf(candidate.traits) === nameOf(identity.traits) ? namesakeCase : 2;
  return WEIGHED.reduce(
    (score, name) => score + WEIGHTS[name][column] * Number(evidence[name]),
    START[column],
  );
}
