import { rootOf } from "../tree";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
export const TEST_ID_SELECTOR = TEST_IDS.map((name) => `[${name}]`).join();
const NAMING = ["name", "aria-label", "href", "alt", "for"];
const LONGEST_NAME = 60;

/** Made by a framework or a build, and different the next time. */
const GENERATED =
  /^[:«_]|^(css|sc|jsx|svelte|radix|headlessui|ember|mui|ng|react-aria)-?[\w:«]*[\d:«]|[\da-f]{8}|\d{5}/i;
/** Says what state an element is in or how it is styled, and not what it is. */
const PASSING = /^(is-|has-)|^(active|open|show|selected|hover|focus(ed)?|disabled|visible)$|[^\w-]/;

export function testIdOf(element: Element): string | null {
  return TEST_IDS.map((name) => element.getAttribute(name)).find(Boolean) ?? null;
}

export function stableIdOf(element: Element): string | null {
  // Not `element.id`, which on a form can be its field of that name.
  const id = element.getAttribute("id");
  return id && id.length <= LONGEST_NAME && !GENERATED.test(id) ? id : null;
}

export function stableClassesOf(element: Element): string[] {
  return [...element.classList].filter(
    (name) => name.length <= LONGEST_NAME && !GENERATED.test(name) && !PASSING.test(name),
  );
}

/** Selectors that match this element alone: one for the document, and one for each shadow root on the way. */
export function pathTo(element: Element): string[] {
  const root = rootOf(element);
  return [...(root instanceof ShadowRoot ? pathTo(root.host) : []), selectorIn(root, element)];
}

/** The root that a path's last selector applies to, if the shadow hosts on the way are there. */
export function rootAt(path: string[]): Document | ShadowRoot | null {
  return path
    .slice(0, -1)
    .reduce<Document | ShadowRoot | null>(
      (root, step) => root?.querySelector(step)?.shadowRoot ?? null,
      document,
    );
}

function selectorIn(root: Document | ShadowRoot, element: Element): string {
  const selects = (target: Element) => (selector: string) => {
    const matches = root.querySelectorAll(selector);
    return matches.length === 1 && matches[0] === target;
  };
  const own = namesOf(element);
  const alone = own.find(selects(element));
  if (alone) return alone;

  // Scope it by the nearest ancestor with a name of its own, keeping no more of the steps between than it takes.
  const steps = [stepTo(element)];
  let scope = ":host";
  for (let around = element.parentElement; around; around = around.parentElement) {
    const name = namesOf(around).find(selects(around)) ?? (around.parentNode === document && ":root");
    if (name) {
      scope = name;
      break;
    }
    steps.unshift(stepTo(around));
  }
  const inner = [
    ...own,
    ...steps.slice(0, -1).flatMap((step) => own.map((name) => `${step} ${name}`)),
    ...steps.map((_, index) => steps.slice(-index - 1).join(" > ")),
  ];
  const prefix = scope === ":host" ? "" : `${scope} `;
  return inner.map((each) => prefix + each).find(selects(element)) ?? [scope, ...steps].join(" > ");
}

/** Ways to name an element by itself, best first. */
function namesOf(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const id = stableIdOf(element);
  const classes = stableClassesOf(element).map((name) => `.${CSS.escape(name)}`);
  const byAttribute = (name: string): string[] => {
    const value = element.getAttribute(name);
    const isPlain = value && value.length <= LONGEST_NAME && !/["\\\p{C}]|[?@]/u.test(value);
    return isPlain ? [`[${name}="${value}"]`] : [];
  };
  return [
    ...TEST_IDS.flatMap(byAttribute),
    ...(id ? [`#${CSS.escape(id)}`] : []),
    ...NAMING.flatMap(byAttribute).map((attribute) => tag + attribute),
    ...classes.slice(0, 3).map((name) => tag + name),
    tag,
  ];
}

/** Tells an element from its siblings, by name where it can and else by position. */
function stepTo(element: Element): string {
  const alike = [...(element.parentNode?.children ?? [])].filter(
    (each) => each.localName === element.localName,
  );
  const names = namesOf(element);
  const byClass = names.find((name) => name.startsWith(`${CSS.escape(element.localName)}.`));
  return (
    names.find((name) => alike.every((each) => each === element || !each.matches(name))) ??
    `${byClass ?? names.at(-1)}:nth-of-type(${alike.indexOf(element) + 1})`
  );
}
