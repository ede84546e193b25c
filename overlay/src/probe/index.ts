// Runs in a page that the agent looks at or drives, and answers the server's questions about it.
import { blockers, closerOf, isInTheWay } from "./blockers";
import { areMostlyDrawn, unclippedPart } from "./clipping";
import { contextOf, elements, summary } from "./elements";
import { beginTyping, options, submit } from "./fields";
import { frameView } from "./frames";
import { Ids } from "./ids";
import { paintedBoxes } from "./paint";
import { conceal, notePasswordFields, passwords, takeValuesRead, watchPasswordFields } from "./passwords";
import { attributesOf, details, formValues, outline, table, wholeText } from "./reading";
import { extent, reveal, scroll, scrolled } from "./scrolling";
import { boxOf, faceOf, isVisible } from "./sight";
import { Watch } from "./watch";

export function create() {
  const ids = new Ids();
  const watch = new Watch();
  watchPasswordFields();
  /** Further questions about a match name it by its grip, which spares Playwright another search. */
  const held = new Map<number, WeakRef<Element>>();
  const hold = (element: Element): number => {
    const grip = Math.random();
    held.set(grip, new WeakRef(element));
    return grip;
  };
  const summaryOf = (matches: Element[]) =>
    matches[0] && { ...summary(matches[0]), count: matches.length, grip: hold(matches[0]) };
  /** A question about a target gets its matches first. Most are about the first of them. */
  const ofFirst =
    <Rest extends unknown[]>(ask: (element: Element, ...rest: Rest) => unknown) =>
    ([first]: Element[], ...rest: Rest) =>
      first ? ask(first, ...rest) : null;

  const questions = {
    elements: ([scope]: Element[], most: number) => elements(scope ?? document, most, ids),
    summary: summaryOf,
    summaryById: (_: Element[], id: number, mustBeVisible: boolean) =>
      summaryOf([ids.element(id) ?? []].flat().filter((element) => !mustBeVisible || isVisible(element))),
    paintedBoxes,
    areMostlyDrawn,
    texts: (matches: Element[]) => matches.map(wholeText),
    attributes: (matches: Element[], names: string[]) => matches.map((each) => attributesOf(each, names)),
    details: ofFirst(details),
    formValues: ofFirst(formValues),
    table: ofFirst(table),
    options: ofFirst(options),
    beginTyping: ofFirst(beginTyping),
    submit: ofFirst(submit),
    scroll: ([target]: Element[], how: string | number) => scroll(target, how),
    pose: ofFirst((element, mayScroll: boolean, controls: number) => {
      const before = scrolled();
      if (mayScroll) reveal(element);
      return {
        before,
        viewport: scrolled(),
        box: boxOf(element),
        unclipped: unclippedPart(element),
        nearest: contextOf(element, controls),
      };
    }),
    standIn: ofFirst((element) => {
      const face = faceOf(element);
      return face && face !== element ? ids.of(face) : null;
    }),
    id: ofFirst((element) => ids.of(element)),
    isInTheWay: ofFirst(isInTheWay),
    closer: ofFirst((overlay) => closerOf(overlay, ids)),
    frameView: ofFirst(frameView),
    blockers: (_: Element[], leastShare: number) => blockers(leastShare, ids),
    outline,
    passwords,
    scrolled,
    extent,
    conceal: (_: Element[], typed: string[]) => conceal(typed),
    watch() {
      notePasswordFields();
      watch.begin();
    },
    changes: () => watch.changes(),
  } satisfies Record<string, (matches: Element[], ...rest: never[]) => unknown>;

  return {
    element: (id: number, numbering: number) => ids.element(id, numbering),
    async answer(
      about: Element[] | number,
      question: keyof typeof questions,
      given: unknown[],
      numbering: number,
      nextId: number,
    ) {
      ids.follow(numbering, nextId);
      const matches =
        typeof about === "number" ? [held.get(about)?.deref()].filter((one) => one?.isConnected) : about;
      const answer = (await Reflect.apply(questions[question], null, [matches, ...given])) ?? null;
      // One string crosses to the server much faster than a tree of values.
      return JSON.stringify([answer, ids.next, takeValuesRead()], (_key, value) =>
        typeof value === "string" ? value.toWellFormed() : value,
      );
    },
  };
}
