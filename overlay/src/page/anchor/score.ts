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
  sameId: [6, 6, 6],
  otherId: [-2.5, -2.5, -1.5],
  likeName: [0, 0, 3.5],
  longerText: [0, 0, 5],
  otherInSeries: [0, 0, -6],
  wordless: [-2, -0.5, 2.5],
  sameDetail: [0, 0.5, 2],
  otherDetail: [-2.5, -1, -2],

  sameTag: [0.5, 0.5, 1.5],
  likeClasses: [1, 1.5, 2],
  otherTagAndClasses: [-1.5, -0.5, -6.5],
  likeChildren: [4.5, 3.5, 4],
  sameDepthOfText: [3.5, 2.5, 3.5],
  lookOfNoTwin: [0, 3, 0],

  inRecord: [1.5, 6, 0],
  recordNamed: [2, 1, 2.5],
  sameRankInRecord: [3, 4, 2],
  twinsInRecord: [0, -3, -2],

  betweenNeighbours: [2.5, 0, 3.5],
  neighboursGone: [-7, -7.5, -7],
  neighboursElsewhere: [-3, -2.5, -4],
  likeRings: [2.5, 2.5, 0],
  atLandmark: [0.5, 2, 0.5],
  farFromLandmarks: [-2, -1.5, -2],
  landmarksGone: [-4.5, -1.5, -7.5],
  atSelector: [1.5, 1, 1.5],
  sameSeats: [0, 0, 1.5],

  bystanderLook: [-3.5, -2, -6.5],
  bystanderSetting: [-2.5, -8.5, -5.5],
  wasNeighbour: [0, 0, -2.5],
  asManyNamesakes: [3, 2, 0],
  fewerNamesakes: [0.5, -2.5, 1.5],
  fewerOfTag: [0, -1.5, -1.5],
};
const START: ByCase = [-9, -13, -16.5];
const GOOD_ENOUGH = 0.5;
const CLEAR_LEAD = 1;
const MOST_BYSTANDERS = 32;

const WEIGHED = Object.keys(WEIGHTS) as (keyof Evidence)[];

/** The candidate that is good and clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(identity: Identity, candidates: C[]): C | undefined {
  const [best, second] = ranked(identity, candidates);
  const isClear = best && best.score >= GOOD_ENOUGH && (!second || best.score - second.score >= CLEAR_LEAD);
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
