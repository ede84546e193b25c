// Ways to compare two descriptions of an element.
import type { Traits } from "../../protocol";

export type Appearance = Pick<Traits, "tag" | "classes" | "label" | "text" | "detail">;

/** Comes first among the children of an element that has text of its own. */
export const OWN_TEXT = "#text";

/** What a neighbour is worth when something has come between, and when its numbers have changed. */
const SHIFTED = 0.7;
const RECOUNTED = 0.7;
const LONGEST_DIGESTED = 2000;

/** What a person would call an element. */
export function nameOf({ text, label, tag, detail, classes }: Appearance): string {
  return text || label || `<${tag} ${detail || classes}>`;
}

export function neighboursOf({ before, after, further_before, further_after }: Traits): string[] {
  return [before, after, ...further_before, ...further_after].filter(Boolean);
}

export function looksAlike(one: Appearance, other: Appearance): boolean {
  return one.tag === other.tag && one.classes === other.classes && one.detail === other.detail;
}

/** The share of their words that two lines have in common. */
export function sharedWords(one: string, other: string): number {
  if (!one || !other) return 0;
  if (one === other) return 1;
  const [ones, others] = [new Set(one.split(" ")), new Set(other.split(" "))];
  return (2 * ones.intersection(others).size) / (ones.size + others.size);
}

/** Compares the text on one side of two elements, nearest first. The nearer it is, the more it counts. */
export function sharedNeighbours(was: string[], now: string[]): number {
  let [shared, whole] = [0, 0];
  for (const [distance, phrase] of was.entries()) {
    const weight = 1 / (distance + 1);
    const facing = now[distance] ?? "";
    whole += weight;
    if (phrase === facing) shared += weight;
    else if (now.includes(phrase)) shared += weight * SHIFTED;
    else if (withoutNumbers(phrase) === withoutNumbers(facing)) shared += weight * RECOUNTED;
  }
  return shared / whole;
}

export function hasNumber(text: string): boolean {
  return /\d/.test(text);
}

export function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, "0");
}

export function digest(text: string): string {
  return hash(text).toString(36);
}

/** FNV-1a. */
export function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < Math.min(text.length, LONGEST_DIGESTED); index++)
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return state >>> 0;
}
