// What a coding agent, or the app itself, does to a page. Each edit is given the marked element in a copy of
// the page, and returns what a person would now call that element: null if it is gone, undefined if the edit
// does not apply to it. Nothing here uses the product's code.
import { otherDigits, otherWords, WORDS } from "./dice";
import { newRecord, recordOf, textsIn } from "./records";

const UTILITIES = `flex grid gap-2 gap-4 p-2 px-4 py-1 mt-2 mb-4 rounded-lg shadow-sm border text-sm text-lg
  font-medium font-bold items-center w-full bg-white text-slate-600`.split(/\s+/);
const OTHER_TAGS = {
  a: ["button"],
  b: ["strong", "span"],
  button: ["a"],
  div: ["section", "p", "span"],
  h1: ["h2"],
  h2: ["h1", "h3"],
  h3: ["h2", "h4"],
  h4: ["h3", "h5"],
  h5: ["h3", "h4"],
  h6: ["h2", "h5"],
  i: ["span"],
  input: ["textarea"],
  label: ["span", "legend"],
  p: ["div", "span"],
  small: ["span", "p"],
  span: ["div", "strong", "p"],
  strong: ["span", "h4"],
  td: ["th"],
  th: ["td"],
};
const WORDED_ATTRIBUTES = ["placeholder", "aria-label", "title", "alt"];
const TABLE_PART = "td, th, tr, tbody, thead, tfoot";
const BLOCK = "section, form, article, .card, .x_panel";

function reword(element, dice) {
  const texts = textsIn(element);
  const attribute = WORDED_ATTRIBUTES.find((name) => element.getAttribute(name));
  const change = dice.pick([
    (text) => otherWords(text, dice),
    (text) => otherWords(text, dice),
    (text) => text.replace(/\S+/, (word) => otherWords(word, dice)),
    (text) => `${text} ${dice.pick(WORDS)}`,
  ]);
  if (texts.length) texts[0].data = change(texts[0].data);
  else if (attribute) element.setAttribute(attribute, change(element.getAttribute(attribute)));
  else return undefined;
  return element;
}

function restyle(element, dice) {
  for (const each of [element, element.parentElement].slice(0, 1 + dice.below(2)))
    each.setAttribute("class", dice.some(UTILITIES, 3).join(" "));
  return element;
}

function retag(element, dice) {
  if (!OTHER_TAGS[element.localName]) return undefined;
  const other = document.createElement(dice.pick(OTHER_TAGS[element.localName]));
  for (const { name, value } of element.attributes)
    if (name !== "href" && name !== "type") other.setAttribute(name, value);
  other.append(...element.childNodes);
  element.replaceWith(other);
  return other;
}

function wrap(element, dice) {
  const inner = element.matches(TABLE_PART) ? element.closest("table") : element;
  const wrapper = document.createElement(dice.pick(["div", "div", "span"]));
  wrapper.className = dice.some(UTILITIES, 2).join(" ");
  inner.replaceWith(wrapper);
  wrapper.append(inner);
  return element;
}

/** A cell moves with its column, and anything else to an end of something up to three levels around it. */
function move(element, dice) {
  if (element.matches("td, th")) {
    const [from, to] = [element.cellIndex, dice.below(element.parentElement.cells.length)];
    for (const { cells } of element.closest("table").rows)
      if (cells[from] && cells[to]) cells[to][to < from ? "before" : "after"](cells[from]);
    return element;
  }
  let home = element.parentElement;
  for (let levels = dice.below(3); levels && !home.matches(`${TABLE_PART}, li, body`); levels--)
    home = home.parentElement;
  home[dice.pick(["prepend", "append"])](element);
  return element;
}

function moveBlock(element, dice) {
  const block = element.closest(BLOCK);
  const others = [...element.closest("body").querySelectorAll(BLOCK)].filter(
    (other) => block && !other.contains(block) && !block.contains(other),
  );
  if (!others.length) return undefined;
  dice.pick(others).before(block);
  return element;
}

function rewordNeighbours(element, dice) {
  const texts = textsIn(element.closest("body")).filter((text) => !element.contains(text));
  const next = texts.findIndex(
    (text) => element.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  for (const text of dice.some([texts[next - 1], texts[next]].filter(Boolean), 1 + dice.below(2)))
    text.data = otherWords(text.data, dice);
  return element;
}

function addNeighbour(element, dice) {
  const added = document.createElement(element.matches("td, th") ? "td" : dice.pick(["p", "span", "button"]));
  added.textContent = dice.some(WORDS, 2).join(" ");
  element[dice.pick(["before", "after"])](added);
  return element;
}

function addInside(element, dice) {
  if (!textsIn(element).length) return undefined;
  const added = document.createElement(dice.pick(["i", "span"]));
  added.className = `with-${dice.pick(WORDS)}`;
  if (added.matches("span")) added.textContent = dice.pick(WORDS);
  element[dice.pick(["prepend", "append"])](added);
  return element;
}

function removeNeighbour(element, dice) {
  const own = dice.pick([element, recordOf(element).record ?? element]);
  const neighbour = dice.pick([own.previousElementSibling, own.nextElementSibling]);
  neighbour?.remove();
  return neighbour ? element : undefined;
}

function addRecords(element, dice) {
  const { record, records } = recordOf(element);
  if (!record) return undefined;
  for (let count = 1 + dice.below(3); count; count--)
    dice.pick([records[0], record]).before(newRecord(record, records, dice));
  return element;
}

function sortRecords(element, dice) {
  const { record, records } = recordOf(element);
  if (!record) return undefined;
  record.parentElement.append(...dice.some(records, records.length));
  return element;
}

function refreshNumbers(element, dice) {
  for (const text of textsIn(element.closest("body"))) text.data = otherDigits(text.data, dice);
  return element;
}

function renameClasses(element, dice) {
  const names = new Map();
  for (const each of element.closest("body").querySelectorAll("[class]")) {
    for (const name of each.classList)
      if (!names.has(name)) names.set(name, `${dice.pick(WORDS)}-${dice.pick(WORDS)}`);
    each.setAttribute("class", [...each.classList].map((name) => names.get(name)).join(" "));
  }
  return element;
}

/** The list keeps its length, and every record gives its place to a later one. */
function scrollList(staysInView) {
  return (element, dice) => {
    const { record, records } = recordOf(element);
    const index = records?.indexOf(record);
    if (!record || (staysInView && !index)) return undefined;
    const count = 1 + (staysInView ? dice.below(index) : index + dice.below(records.length - index));
    const [leaving, model] = [records.slice(0, count), records.at(-1)];
    model.after(...leaving.map((each) => newRecord(each, records, dice)));
    for (const each of leaving) each.remove();
    return staysInView ? element : null;
  };
}

function several(count) {
  return (element, dice) =>
    dice
      .some([reword, restyle, retag, wrap, move, addNeighbour, addInside], count)
      .reduce((current, edit) => current && edit(current, dice), element);
}

function remove(element) {
  element.remove();
  return null;
}

function removeRecord(element) {
  const around = recordOf(element).record ?? element.closest(BLOCK);
  return around ? remove(around) : undefined;
}

function removeAmidChanges(element, dice) {
  const edit = dice.pick([rewordNeighbours, addRecords, sortRecords, refreshNumbers, renameClasses]);
  return edit(element, dice) && remove(element);
}

function replace(element, dice) {
  if (element.matches(TABLE_PART)) return undefined;
  const other = document.createElement(
    dice.pick(["p", "a", "button"].filter((tag) => !element.matches(tag))),
  );
  other.className = dice.some(UTILITIES, 2).join(" ");
  other.textContent = dice.some(WORDS, 3).join(" ");
  element.replaceWith(other);
  return null;
}

/** An agent handles several marks at once, so other parts of the page change too. */
export function editElsewhere(element, others, dice) {
  const other = dice.pick(others);
  const around = element.parentElement;
  if (!other.closest("body") || other.contains(element) || around.contains(other)) return;
  dice.pick([remove, reword, restyle, retag, addNeighbour])(other, dice);
}

export const EDITS = {
  "Text changed": reword,
  "Classes changed": restyle,
  "Tag changed": retag,
  "Wrapper added": wrap,
  "Icon or badge put in it": addInside,
  Moved: move,
  "Two changes at once": several(2),
  "Three changes at once": several(3),
  "Its card moved": moveBlock,
  "Neighbours reworded": rewordNeighbours,
  "Neighbour added": addNeighbour,
  "Neighbour deleted": removeNeighbour,
  "Like rows added": addRecords,
  "Rows shuffled": sortRecords,
  "Every number changed": refreshNumbers,
  "Every class renamed": renameClasses,
  "Virtual list scrolled": scrollList(true),
  "Gone: scrolled out of a virtual list": scrollList(false),
  "Gone: deleted": remove,
  "Gone: row or card deleted": removeRecord,
  "Gone: deleted amid other changes": removeAmidChanges,
  "Gone: something else in its place": replace,
};
