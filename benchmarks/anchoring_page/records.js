// The rows, items and cards of a page, found without the product's code.
import { otherDigits, otherWords, WORDS } from "./dice";

export function textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter((text) => text.data.trim() && !text.parentElement.closest("script, style, select"));
}

/** The row, item or card that an element is in: the nearest with at least two siblings of the same build. */
export function recordOf(element) {
  const build = (each) => [each, ...each.children].map(({ localName }) => localName).join();
  for (let each = element; each.parentElement; each = each.parentElement) {
    if (each.matches("td, th, svg *") || !each.children.length || !textsIn(each).length) continue;
    const records = [...each.parentElement.children].filter((other) => build(other) === build(each));
    if (records.length >= 3) return { record: each, records };
  }
  return {};
}

/** Another record like these: what they all say stays, what repeats is drawn again, and the rest is new. */
export function newRecord(model, records, dice) {
  const copy = model.cloneNode(true);
  const columns = records.map((record) => textsIn(record).map(({ data }) => data));
  for (const [index, text] of textsIn(copy).entries()) {
    const values = columns.flatMap((column) => column[index] ?? []);
    const isNumbered = new Set(values.map((value) => value.replace(/\d+/g, ""))).size === 1;
    if (new Set(values).size < values.length) text.data = dice.pick(values);
    else text.data = (isNumbered ? otherDigits : otherWords)(text.data, dice);
  }
  for (const each of [copy, ...copy.querySelectorAll("*")]) {
    if (each.hasAttribute("id")) each.setAttribute("id", `${dice.pick(WORDS)}-${dice.below(100)}`);
    if (each.getAttribute("href")?.length > 1) each.setAttribute("href", `/${dice.pick(WORDS)}`);
  }
  return copy;
}

/** Whether, before the edit or after it, another row reads exactly like the element's, so that only order is left. */
export function hasCopy(element, edited, truth) {
  const { record, records } = recordOf(element);
  if (!record) return false;
  const reading = (each) =>
    [each.querySelectorAll("*").length, ...textsIn(each).map(({ data }) => data.trim())].join();
  const own = reading(record);
  const others = [
    ...records.filter((other) => other !== record),
    ...[...edited.querySelectorAll(record.localName)].filter((other) => !other.contains(truth)),
  ];
  return others.some((other) => other.children.length === record.children.length && reading(other) === own);
}
