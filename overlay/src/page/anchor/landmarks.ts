// A landmark is a phrase that the page has only once. Among rows that read alike, it says how far down we are.
import type { Landmark } from "../../protocol";
import { hasNumber } from "./likeness";
import { countWhile, type Spot, type Survey } from "./survey";

const ON_EACH_SIDE = 2;
/** In phrases. */
const REACH = 100;

export function landmarksOf({ start, end }: Spot, survey: Survey): Landmark[] {
  const nearest = (phrases: string[], step: number): Landmark[] =>
    phrases
      .map((text, distance) => ({ text, offset: step * (distance + 1) }))
      .filter(({ text }) => survey.positionsOf(text).length === 1 && !hasNumber(text))
      .slice(0, ON_EACH_SIDE);
  return [
    ...nearest(survey.phrases.slice(Math.max(0, start - REACH), start).reverse(), -1),
    ...nearest(survey.phrases.slice(end, end + REACH), 1),
  ];
}

/** How many phrases an element is from where each landmark points, leaving out those that have gone. */
export function straysOf({ start, end }: Spot, landmarks: Landmark[], survey: Survey): number[] {
  return landmarks.flatMap(({ text, offset }) => {
    const expected = offset < 0 ? start + offset : end + offset - 1;
    const positions = survey.positionsOf(text);
    const next = countWhile(positions, (position) => position < expected);
    const nearest = positions.slice(Math.max(0, next - 1), next + 1);
    return nearest.length ? Math.min(...nearest.map((position) => Math.abs(position - expected))) : [];
  });
}
