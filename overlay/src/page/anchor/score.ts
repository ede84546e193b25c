import type { Anchor, Traits } from "../../protocol";

export interface Candidate {
  traits: Traits;
  /** It is where the anchor's selectors lead, or is the node that the mark was last on. */
  isInPlace: boolean;
  /** How many of the words that told the anchor's row or card apart are in its own. */
  wordsAround: number;
}

const WEIGHTS = {
  id: 6,
  testid: 5,
  text: 5,
  label: 4,
  within: 4,
  before: 3,
  after: 3,
  place: 2,
  tag: 1,
  classes: 1,
};
const GOOD_ENOUGH = 7;
const CLEAR_LEAD = 2;
const SHORTEST_NAME = 10;

type Evidence = Record<keyof typeof WEIGHTS, boolean>;

/** The candidate that is good and clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(
  anchor: Anchor,
  candidates: C[],
  tagCount: number,
): C | undefined {
  const mostWords = candidates.reduce((most, { wordsAround }) => Math.max(most, wordsAround), 1);
  // A few of its words do for a row that has kept its place while its other cells changed.
  const isWithin = ({ wordsAround, isInPlace }: Candidate): boolean =>
    wordsAround === mostWords &&
    (wordsAround > anchor.within.length / 2 || (isInPlace && tagCount === anchor.tag_count));
  const weighed = candidates.map((candidate) => ({
    candidate,
    evidence: evidenceFor(anchor, candidate, isWithin(candidate)),
  }));
  const alike = candidates.filter(
    ({ traits }) => traits.tag === anchor.traits.tag && traits.text === anchor.traits.text,
  );
  const possible = weighed.filter(({ evidence }) => !isAnother(anchor, evidence, alike.length - 1));
  const named = possible.filter(({ evidence }) => isNamed(anchor, evidence));
  // Reworded between the same neighbours, unless one of its kind has gone and the next may have slid in.
  const reworded = possible.filter(
    ({ evidence }) => evidence.before && evidence.after && tagCount >= anchor.tag_count,
  );
  const [best, second] = (named.length ? named : reworded)
    .map(({ candidate, evidence }) => ({ candidate, score: scoreOf(evidence) }))
    .sort((a, b) => b.score - a.score);
  const isClear = best && best.score >= GOOD_ENOUGH && best.score - (second?.score ?? 0) >= CLEAR_LEAD;
  return isClear ? best.candidate : undefined;
}

function evidenceFor({ traits: was }: Anchor, { traits, isInPlace }: Candidate, isWithin: boolean): Evidence {
  const has = (trait: keyof Traits): boolean => was[trait] !== "" && traits[trait] === was[trait];
  return {
    id: has("id"),
    testid: has("testid"),
    text: has("text"),
    label: has("label"),
    within: isWithin,
    before: traits.before === was.before,
    after: traits.after === was.after,
    place: isInPlace,
    tag: has("tag"),
    classes: traits.classes === was.classes,
  };
}

function isAnother(anchor: Anchor, evidence: Evidence, twinsNow: number): boolean {
  const hadTwins = anchor.twins > 0;
  // In a row of another name it is another record's, however alike, unless only the name has changed.
  if (anchor.within.length) {
    const isSurelyIt =
      evidence.id || (evidence.testid && anchor.testid_is_unique) || (evidence.before && evidence.after);
    return !evidence.within && !(isSurelyIt && evidence.text && !hadTwins);
  }
  // With a twin gone or added, only its id or both its neighbours tell it from the others.
  return hadTwins && twinsNow !== anchor.twins && !evidence.id && !(evidence.before && evidence.after);
}

function isNamed(anchor: Anchor, evidence: Evidence): boolean {
  if (evidence.id || (evidence.testid && anchor.testid_is_unique)) return true;
  // Any view may have a "Delete", so one word needs something around it to agree.
  const hasContext = evidence.within || evidence.before || evidence.after;
  return (["text", "label"] as const).some(
    (trait) => evidence[trait] && (hasContext || anchor.traits[trait].length >= SHORTEST_NAME),
  );
}

function scoreOf(evidence: Evidence): number {
  const names = Object.keys(WEIGHTS) as (keyof Evidence)[];
  return names.reduce((score, name) => score + (evidence[name] ? WEIGHTS[name] : 0), 0);
}
