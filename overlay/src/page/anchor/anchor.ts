import { centre, clamp, contains, grown } from "../../geometry";
import type { Anchor, Box, Point } from "../../protocol";
import { surroundingsOf, wordsAround } from "../describe/container";
import { pathTo, rootAt, TEST_ID_SELECTOR, testIdOf } from "../describe/selector";
import { hasOwnText, wordsBox } from "../describe/text";
import { rootOf } from "../tree";
import { bestOf } from "./score";
import { ownTraitsOf, traitsOf } from "./traits";

const NEAR_WORDS = 8;
const MOST_SEARCHED_BY_NEIGHBOURS = 500;

/** Describes an element so that it can be found again, and where in it a mark at `box` has its `pivot`. */
export function anchorTo(element: Element, box: Box, pivot: Point, token: string): Anchor {
  const isBlock = /^(block|list-item|table-cell|flex)$/.test(getComputedStyle(element).display);
  const isOnWords = isBlock && hasOwnText(element) && contains(grown(wordsBox(element), NEAR_WORDS), pivot);
  const { x, y, width, height } = isOnWords ? wordsBox(element) : element.getBoundingClientRect();
  const middle = centre(box);
  const shareOf = (offset: number, size: number): number =>
    Number(clamp(offset / (size || 1), 0, 1).toFixed(4));
  const share = { x: shareOf(pivot.x - x, width), y: shareOf(pivot.y - y, height) };
  const { words, height: levels, twins } = surroundingsOf(element);
  const testid = testIdOf(element);
  const sharingTestId = [...rootOf(element).querySelectorAll(TEST_ID_SELECTOR)].filter(
    (other) => testIdOf(other) === testid,
  );
  return {
    token,
    path: pathTo(element),
    traits: traitsOf(element),
    within: words,
    within_levels: levels,
    twins,
    tag_count: countOf(element.localName, rootOf(element)),
    testid_is_unique: sharingTestId.length === 1,
    is_on_words: isOnWords,
    passage: null,
    share,
    beyond: {
      x: Number((middle.x - x - share.x * width).toFixed(1)),
      y: Number((middle.y - y - share.y * height).toFixed(1)),
    },
  };
}

/** Where a mark of that size now lies in the viewport. It moves, and never stretches. */
export function markBox({ share, beyond, is_on_words }: Anchor, node: Element, { width, height }: Box): Box {
  const element = is_on_words ? wordsBox(node) : node.getBoundingClientRect();
  return {
    x: element.x + share.x * element.width + beyond.x - width / 2,
    y: element.y + share.y * element.height + beyond.y - height / 2,
    width,
    height,
  };
}

/** The element that an anchor describes, if one clearly is it. */
export function find(anchor: Anchor, lastNode: Element | null): Element | null {
  const root = rootAt(anchor.path);
  if (!root) return null;
  const was = anchor.traits;
  const inPlace = lastNode?.isConnected ? lastNode : root.querySelector(anchor.path.at(-1) ?? ":not(*)");
  const pool = [CSS.escape(was.tag), was.id && `#${CSS.escape(was.id)}`, was.testid && TEST_ID_SELECTOR];
  const all = [...root.querySelectorAll(pool.filter(Boolean).join())];
  const sharingAName = all.filter((element) => {
    const own = ownTraitsOf(element);
    const sharesName = (["id", "testid", "label"] as const).some(
      (name) => was[name] && own[name] === was[name],
    );
    return sharesName || (own.tag === was.tag && own.text === was.text);
  });
  const bestAmong = (elements: Element[]): Element | undefined => {
    const candidates = [...new Set(inPlace ? [...elements, inPlace] : elements)].map((element) => ({
      element,
      traits: traitsOf(element),
      isInPlace: element === inPlace,
      wordsAround: wordsAround(element, anchor.within, anchor.within_levels),
    }));
    return bestOf(anchor, candidates, countOf(was.tag, root))?.element;
  };
  // Reading every element's neighbours is the slow way, and finds only one that was reworded.
  return (
    bestAmong(sharingAName) ?? (all.length <= MOST_SEARCHED_BY_NEIGHBOURS ? bestAmong(all) : null) ?? null
  );
}

function countOf(tag: string, root: ParentNode): number {
  return root.querySelectorAll(CSS.escape(tag)).length;
}
