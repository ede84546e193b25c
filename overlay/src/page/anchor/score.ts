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
  before: 2,
  after: 2,
  place: 2,
  tag: 1,
  classes: 1,
};
const GOOD_ENOUGH = 7;
const CLEAR_LEAD = 2;

/** The candidate that is good and clearly ahead. Detached is better than wrong. */
export function bestOf<C extends Candidate>(anchor: Anchor, candidates: C[]): C | undefined {
  const alike = candidates.filter(
    ({ traits }) => traits.tag === anchor.traits.tag && traits.text === anchor.traits.text,
  );
  const [best, second] = candidates
    .map((candidate) => ({ candidate, score: scoreOf(anchor, candidate, alike.length !== anchor.twins + 1) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= GOOD_ENOUGH && best.score - (second?.score ?? 0) >= CLEAR_LEAD
    ? best.candidate
    : undefined;
}

function scoreOf(anchor: Anchor, { traits, isInPlace, isWithin }: Candidate, twinsChanged: boolean): number {
  const was = anchor.traits;
  const has = (trait: keyof Traits): boolean => was[trait] !== "" && traits[trait] === was[trait];
  const evidence: Record<keyof typeof WEIGHTS, boolean> = {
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
  const hasSameNeighbours = evidence.before && evidence.after;
  const hasTwins = anchor.twins > 0;

  // The same button in another row, or another row's content in the same node.
  if (anchor.within && !isWithin && (hasTwins || !evidence.text)) return 0;
  // With one of its twins gone or added, nothing says that this is not another of them.
  if (hasTwins && twinsChanged && !isWithin && !evidence.id && !hasSameNeighbours) return 0;
  // What merely slid into a removed element's place keeps at most one of its neighbours.
  const isNamed =
    evidence.id || evidence.text || evidence.label || (evidence.testid && anchor.testid_is_unique);
  if (!isNamed && !(hasSameNeighbours && isInPlace)) return 0;

  return (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).reduce(
    (score, name) => score + (evidence[name] ? WEIGHTS[name] : 0),
    0,
  );
}
