// A bystander is an element that could be taken for the marked one once that has gone. An anchor keeps digests
// of them, each of which survives a different kind of edit.
import type { Traits } from "../../protocol";
import { digest, nameOf, withoutNumbers } from "./likeness";

export interface Seen {
  traits: Traits;
  /** Empty unless it may be a twin, as is `scenery`. */
  dress: string;
  scenery: string;
}

/** As many as the store takes. */
const MOST_BYSTANDERS = 64;

export function digestsOf({ traits, dress, scenery }: Seen) {
  const { tag, text, label, classes, detail } = traits;
  const [name, rings] = [nameOf(traits), traits.rings.split(" ")];
  return {
    look: [digest(`${tag} ${withoutNumbers(text || label) || classes} ${detail}`)],
    /** Its name with its innermost ring, with its two innermost, and so on outwards. */
    setting: rings.map((_, depth) => digest(`${name} ${rings.slice(0, depth + 1)}`)),
    dress: dress ? [digest(`${dress} ${name}`)] : [],
    scenery: scenery ? [digest(`${scenery} ${name}`)] : [],
  };
}

/** A line for each of the closest, with those of its digests that tell it from the marked element. */
export function bystandersOf(marked: Seen, closest: Seen[]): string[] {
  const own = new Set(Object.values(digestsOf(marked)).flat());
  const said = new Set<string>();
  const lines = closest.values().map((other) => {
    const telling = Object.values(digestsOf(other))
      .flatMap((digests) => digests.find((each) => !own.has(each)) ?? [])
      .filter((each) => !said.has(each));
    for (const each of telling) said.add(each);
    return telling.join(" ");
  });
  return lines.filter(Boolean).take(MOST_BYSTANDERS).toArray();
}
