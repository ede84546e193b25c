// Runs in a page that the agent looks at or drives, and answers the server's questions about it.
import { blockers, closerOf, isInTheWay, openDialogs } from "./blockers";
import { contextOf, elements, summary } from "./elements";
import { beginTyping, options, submit } from "./fields";
import { Ids } from "./ids";
import { passwords } from "./passwords";
import { details, formValues, outline, table, wholeText } from "./reading";
import { reveal, scroll, scrolled } from "./scrolling";
import { boxOf, faceOf, frameView, paintedBoxes } from "./sight";

export function create() {
  const ids = new Ids();
  /** A question about a target gets its matches first. Most are about the first of them. */
  const ofFirst =
    <Rest extends unknown[]>(ask: (element: Element, ...rest: Rest) => unknown) =>
    ([first]: Element[], ...rest: Rest) =>
      first ? ask(first, ...rest) : null;

  const questions = {
    elements: ([scope]: Element[], most: number) => elements(scope ?? document, most, ids),
    summary: (matches: Element[]) => summary(matches),
    paintedBoxes,
    texts: (matches: Element[]) => matches.map(wholeText),
    details: ofFirst(details),
    formValues: ofFirst(formValues),
    table: ofFirst(table),
    options: ofFirst(options),
    beginTyping: ofFirst(beginTyping),
    submit: ofFirst(submit),
    scroll: ([target]: Element[], how: string | number) => scroll(target, how),
    contextOf: ofFirst(contextOf),
    standIn: ofFirst((element) => {
      const face = faceOf(element);
      return face && face !== element ? ids.of(face) : null;
    }),
    id: ofFirst((element) => ids.of(element)),
    isInTheWay: ofFirst(isInTheWay),
    box: ofFirst(boxOf),
    reveal: ofFirst(reveal),
    closer: ofFirst((overlay) => closerOf(overlay, ids)),
    frameView: ofFirst(frameView),
    blockers: (_: Element[], leastShare: number) => blockers(leastShare, ids),
    outline,
    passwords,
    scrolled,
    openDialogs,
    /** By then the page has handled an input, and drawn what follows from it at once. */
    dialogsOnceDrawn: () => drawn().then(openDialogs),
  } satisfies Record<string, (matches: Element[], ...rest: never[]) => unknown>;

  return {
    element: (id: number) => ids.element(id),
    async answer(matches: Element[], question: keyof typeof questions, given: unknown[], nextId: number) {
      ids.next = nextId;
      const answer = (await Reflect.apply(questions[question], null, [matches, ...given])) ?? null;
      // One string crosses to the server much faster than a tree of values.
      return JSON.stringify([answer, ids.next], (_key, value) =>
        typeof value === "string" ? value.toWellFormed() : value,
      );
    },
  };
}

function drawn(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
