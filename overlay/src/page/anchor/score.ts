import { type Candidate, evidenceFor, type Identity } from "./evidence";
import { nameOf } from "./likeness";

type Evidence = ReturnType<typeof evidenceFor>;
/** For a candidate that has the name which the element alone had, a name which it shared, or another name. */
type ByCase = readonly [sole: number, twin: number, renamed: number];

/**
 * In log-odds, so that a score above 0 is likelier the element than not. They were fitted to the tuning
 * sites of `benchmarks/anchoring.py`, held to the cases in the tests, and rounded.
 */
const WEIGHTS: Record<keyof Evidence, ByCase> = {
  sameNode: [1, 1, 1],
  sameId: [6, 6, 8.5],
  otherId: [-6, -3.5, -2],
  likeName: [0, 0, 2],
  longerText: [0, 0, 5],
  otherInSeries: [-0.5, 0, -3.5],
  wordless: [-2, -0.5, 1.5],
  sameLabel: [0, 0, 2],
  sameDetail: [0, 0, 1.5],
  otherDetail: [-3, -2, -2],

  sameTag: [0, 0, 1],
  likeClasses: [1.5, 0.5, 0.5],
  otherTagAndClasses: [0, -1, -6.5],
  likeChildren: [4.5, 3.5, 4.5],
  sameDepthOfText: [2.5, 3.5, 5],
  lookOfNoTwin: [0, 2, 0.5],

  inRecord: [0, 1.5, 0],
  recordNamed: [1.5, 0.5, 2],
  otherRecordNumber: [0, -2.5, 0],
  sameRank: [3, 0, 0],
  sameRankAmongOthers: [2.5, 3, 0],
  sameRankFromOneEnd: [0, 1.5, 1.5],
  twinsInRecord: [0, -1, -1],

  betweenNeighbours: [0, 0, 3],
  neighboursGone: [-6.5, -2.5, -5.5],
  neighboursRecounted: [-2.5, -6, -7],
  neighboursElsewhere: [-2, -4.5, -2],
  likeRings: [3, 2.5, 0],
  atLandmark: [0.5, 1.5, 1.5],
  farFromLandmarks: [-0.5, 0, -1],
  landmarksGone: [-1, -5.5, -5],
  movedWithItsRow: [0, 4.5, 5],

  atSelector: [0, 0, 1.5],
  sameSeats: [0, 0, 1.5],
  sameNearSeats: [0.5, 0, 0],
  wordlessInSeat: [0, 1, 4],
  seatRefilled: [0, 0, -3.5],
  otherSeatInSameLayout: [-0.5, -1.5, -2],
  moreSiblings: [1, 2, 1.5],

  bystanderLook: [-3.5, -3.5, -9.5],
  bystanderSetting: [-2.5, -3.5, -5.5],
  bystanderDress: [0, -4, -1.5],
  bystanderScenery: [0, -6.5, 0],
  wasNeighbour: [0, 0, -4],
  asManyNamesakes: [5.5, 4.5, 0],
  fewerNamesakes: [3.5, 0, 3],
  fewerOfTag: [0.5, -0.5, -1],
  wordlessAndFewerOfTag: [-0.5, 0, -5.5],
};
/** A candidate's score before any evidence. */
const START: ByCase = [-12.5, -12, -18.5];
export const GOOD_ENOUGH = 0;
/** No element that reads differently is likely to rival this. */
export const BEYOND_DOUBT = 4;
const CLEAR_LEAD = 1.5;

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

export function ranked<C extends Candidate>(
  identity: Identity,
  candidates: C[],
): { candidate: C; score: number }[] {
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
