// A script of its own, which the server runs on a marked element. `annotate_mcp.source.clues` has its limits too.
import { records } from "./records";
import type { Step } from "./step";
import { stepsFrom } from "./steps";

const LONGEST_TEXT = 300;
const MOST_ATTRIBUTES = 24;
const MOST_ANCESTORS = 5;
const MOST_DESCENDANTS = 8;

/** The clues as JSON, the element, and the stacks, which the clues name by position. Empty if it has gone. */
export function read(root: Document, path: string[], tag: string, properties: string[]): unknown[] {
  const element = path.reduce<ParentNode | null | undefined>(
    (host, step) => ((host as Element | null)?.shadowRoot ?? host)?.querySelector(step),
    root,
  );
  if (!(element instanceof Element) || element.localName !== tag) return [];
  const style = getComputedStyle(element);
  const stacks: Error[] = [];
  const creation = records()?.stacks.get(element);
  const keep = (stack: Error | undefined) => (stack instanceof Error ? stacks.push(stack) - 1 : undefined);
  const plain = ({ stack, props, ...step }: Step) => ({
    ...step,
    stack: keep(stack),
    props: texts(Object.entries(props ?? {})),
  });
  const { previousElementSibling: before, nextElementSibling: after } = element;
  const clues = {
    steps: stepsFrom(element).map(plain),
    styles: Object.fromEntries(
      properties.map((name) => [name, style.getPropertyValue(name).slice(0, LONGEST_TEXT)]),
    ),
    creation: keep(creation),
    looks: {
      ...sketch(element),
      ancestors: ancestorsOf(element).map(sketch),
      descendants: [...element.querySelectorAll("*").values().take(MOST_DESCENDANTS).map(sketch)],
      before: before && sketch(before),
      after: after && sketch(after),
    },
  };
  const json = JSON.stringify(clues, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  return [json, element, ...stacks];
}

function sketch(element: Element) {
  const words = [...element.childNodes].map((node) =>
    node instanceof Text ? node.data : node instanceof Element ? " " : "",
  );
  return {
    tag: element.localName.slice(0, LONGEST_TEXT),
    attributes: texts([...element.attributes].map(({ name, value }) => [name, value])),
    words: words.join("").replace(/\s+/g, " ").trim().slice(0, LONGEST_TEXT),
  };
}

/** Without `value`, which frameworks keep equal to what is typed into a field. */
function texts(entries: [string, unknown][]): Record<string, string> {
  const kept = entries.flatMap(([name, value]) =>
    typeof value === "string" && name !== "value" && name.length <= LONGEST_TEXT
      ? [[name, value.slice(0, LONGEST_TEXT)]]
      : [],
  );
  return Object.fromEntries(kept.slice(0, MOST_ATTRIBUTES));
}

function ancestorsOf(element: Element): Element[] {
  const found: Element[] = [];
  for (let each = element.parentElement; each && found.length < MOST_ANCESTORS; each = each.parentElement) {
    found.push(each);
  }
  return found;
}
