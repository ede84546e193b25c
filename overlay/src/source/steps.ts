import { reactSteps } from "./react";
import type { Step } from "./step";
import { svelteSteps } from "./svelte";
import { vueSteps } from "./vue";

/** Enough to climb out of a component library. */
const MOST_STEPS = 24;

/** Empty unless a framework's development build made the element. */
export function stepsFrom(element: Element): Step[] {
  for (const steps of [reactSteps, svelteSteps, vueSteps]) {
    const found = [...steps(element).take(MOST_STEPS)];
    if (found.length) return found;
  }
  return [];
}

export function componentOf(element: Element): string | undefined {
  return stepsFrom(element)[0]?.owner;
}
