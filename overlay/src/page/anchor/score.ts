import type { Anchor, Traits } from "../../protocol";

export interface Candidate {
  traits: Traits;
  /** It is where the anchor's selectors lead, or is the node that the mark was last on. */
  isInPlace: boolean;
  /** Its row or card has the name that the anchor's had. */
  isWithin: boolean;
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

type Evidence = Record<keyof typeof WEIGHTS, boolean>;

/** The candidate that is good and clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(
  anchor: Anchor,
  candidates: C[],
  tagCount: number,
): C | undefined {
  const weighed = candidates.map((candidate) => ({ candidate, evidence: evidenceFor(anchor, candidate) }));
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

function evidenceFor({ traits: was }: Anchor, { traits, isInPlace, isWithin }: Candidate): Evidence {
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
  if (anchor.within) {
    const isSurelyIt =
      evidence.id || (evidence.testid && anchor.testid_is_unique) || (evidence.before && evidence.after);
    return !evidence.within && !(isSurelyIt && evidence.text && !hadTwins);
  }
  // With a twin gone or added, only its id or both its neighbours tell it from the others.
  return hadTwins && twinsNow !== anchor.twins && !evidence.id && !(evidence.before && evidence.after);
}

function isNamed(anchor: Anchor, evidence: Evidence): boolean {
  return evidence.id || evidence.text || evidence.label || (evidence.testid && anchor.testid_is_unique);
}

function scoreOf(evidence: Evidence): number {
  const names = Object.keys(WEIGHTS) as (keyof Evidence)[];
  return names.reduce((score, name) => score + (evidence[name] ? WEIGHTS[name] : 0), 0);
}
