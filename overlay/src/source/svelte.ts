import { type Step, stemOf } from "./step";

interface Place {
  file: string;
  line: number;
  column: number;
}

/** A component's tag, or a block such as `{#if}`. */
interface Enclosure extends Place {
  type: string;
  componentTag?: string;
  parent: Enclosure | null;
}

export function* svelteSteps(element: Element): Generator<Step> {
  const meta: { loc: Place; parent?: Enclosure | null } | undefined = Reflect.get(element, "__svelte_meta");
  if (!meta) return;
  const step = (tag: string, { file, line, column }: Place): Step => {
    return { tag, owner: stemOf(file), file, line, column };
  };
  yield step(element.localName, meta.loc);
  let { file } = meta.loc;
  const seen = new Set<Enclosure>();
  for (let around = meta.parent; around && !seen.has(around); around = around.parent) {
    seen.add(around);
    // A component that was only handed the element as its content is written in the same file.
    if (around.type !== "component" || around.file === file) continue;
    yield step(around.componentTag ?? "", around);
    ({ file } = around);
  }
}
