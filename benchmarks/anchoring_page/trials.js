// Runs in the page under test, bundled with the product's own anchoring.
import { anchorTo, find } from "../../overlay/src/page/anchor/anchor";
import { Changes } from "../../overlay/src/page/anchor/changes";
import { Tether } from "../../overlay/src/page/anchor/tether";
import { Picker } from "../../overlay/src/page/pick";
import { Dice } from "./dice";
import { EDITS, editElsewhere } from "./edits";
import { hasCopy } from "./records";

const WORDLESS = "input, select, textarea, button, img, svg, canvas, i, .progress, .card, .x_panel";
/** Repeats on every page of a site, so only one in four of its elements is kept. */
const FRAMEWORK = "aside, nav, .sidebar, .left_col";
const FEWEST_TARGETS = 10;
const MOST_DRAWS = 50;
const MOST_ELSEWHERE = 4;

const elementsOf = (body) => [...body.querySelectorAll("*")];

function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** What the product's picker gives for a click on some words, a control, a picture or the edge of a card. */
function pinnable(dice) {
  const picker = new Picker(document.createElement("div"));
  const hasWords = (element) =>
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const picked = elementsOf(document.body)
    .filter((element) => (hasWords(element) || element.matches(WORDLESS)) && element.checkVisibility())
    .filter((element) => !element.closest(FRAMEWORK) || !dice.below(4))
    .flatMap((element) => {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const hit = picker.at(middleOf(element));
      return hit && (element.contains(hit) || hit === element.closest("a, button")) ? hit : [];
    });
  return [...new Set(picked)];
}

/** As it comes back from the store. */
function anchorOn(element) {
  const point = middleOf(element);
  return JSON.parse(JSON.stringify(anchorTo(element, { ...point, width: 0, height: 0 }, point, "token")));
}

function outcomeOf(found, truth) {
  if (found === truth) return "right";
  return found ? "wrong" : "detached";
}

/** Every edit is made to a copy that then replaces the page, so no marked node is left to hold on to. */
async function trials({ seed, rounds }) {
  const dice = new Dice(seed);
  const original = document.body;
  const [elements, targets] = [elementsOf(original), pinnable(dice)];
  if (targets.length < FEWEST_TARGETS) throw new Error(`Something covers ${seed}. Choose another page.`);
  const draw = (edit) => {
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      const [target, body] = [dice.pick(targets), original.cloneNode(true)];
      const copies = elementsOf(body);
      const [marked, ...others] = [target, ...targets].map((each) => copies[elements.indexOf(each)]);
      for (let count = dice.below(MOST_ELSEWHERE + 1); count; count--) editElsewhere(marked, others, dice);
      const markup = body.innerHTML;
      const truth = edit(marked, dice);
      if (truth !== undefined && body.innerHTML !== markup)
        return [{ anchor: anchorOn(target), hasCopies: hasCopy(target, body, truth), body, truth }];
    }
    return [];
  };
  const drawn = Object.entries(EDITS).flatMap(([kind, edit]) =>
    Array.from({ length: rounds }, () => draw(edit).map((trial) => ({ kind, ...trial }))).flat(),
  );
  const results = [];
  for (const { kind, anchor, hasCopies, body, truth } of drawn) {
    await Promise.resolve();
    document.body = body;
    results.push({
      kind,
      hasCopies,
      product: outcomeOf(find(anchor, null), truth),
      selector: outcomeOf(document.querySelector(anchor.path[0]), truth),
    });
  }
  return results;
}

function changesBy(work) {
  const [changes, observer] = [new Changes(), new MutationObserver(() => {})];
  observer.observe(document, { subtree: true, childList: true });
  work();
  changes.add(observer.takeRecords());
  observer.disconnect();
  return changes;
}

/** Milliseconds to find marks in a table of orders that was rendered again with a new first row. */
async function timing({ marks, elements, repeats }) {
  const dice = new Dice("timing");
  const order = (
    number,
  ) => `<tr><td><input type="checkbox"><td><a href="/orders/${number}">Order ${number}</a>
    <td><span class="badge">${["Paid", "Late", "Open"][number % 3]}</span><td>$${(number * 37) % 500}
    <td><button>Delete</button>`;
  const rows = Array.from({ length: elements / 10 }, (_, number) => order(number + 1)).join("");
  const render = async (first) => {
    document.body.innerHTML = `<h1>Orders</h1><table>${first}${rows}</table>`;
    document.body.getBoundingClientRect();
    await new Promise((done) => setTimeout(done, 200));
  };
  const markable = () => [...document.querySelectorAll("input, a, span, button")];
  await render("");
  const before = markable();
  const marked = dice.some(before, marks);
  const anchors = marked.map(anchorOn);
  const times = { find: [], notice: [], anchor: [], right: marks };
  const timed = async (name, work) => {
    await Promise.resolve();
    const started = performance.now();
    const result = work();
    times[name].push(performance.now() - started);
    return result;
  };
  for (let repeat = 0; repeat < repeats; repeat++) {
    await render(order(0));
    const tethers = await timed("find", () => anchors.map((anchor) => new Tether(anchor)));
    const changes = changesBy(() => document.querySelector("h1").append(" and refunds"));
    await timed("notice", () => tethers.map((tether) => tether.notice(changes)));
    const after = markable().slice(-before.length);
    await timed("anchor", () => anchorOn(dice.pick(after)));
    const right = tethers.filter(({ element }, index) => element === after[before.indexOf(marked[index])]);
    times.right = Math.min(times.right, right.length);
  }
  return times;
}

window.benchmark = { trials, timing };
