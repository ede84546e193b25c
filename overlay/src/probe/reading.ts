import { getRole } from "dom-accessibility-api";
import { nameOf } from "../page/describe/element";
import { pathTo } from "../page/describe/selector";
import { MUTE, tidy, visibleText } from "../page/describe/text";
import { everyElement } from "../page/tree";
import { controlsIn, facts } from "./elements";
import { currentValue, fieldIn, fieldsOf, isChecked } from "./fields";
import { isPassword, MASK } from "./passwords";
import { childrenShown, isVisible, surroundings } from "./sight";

const LANDMARKS = ["banner", "navigation", "main", "complementary", "contentinfo", "search", "dialog"];
const FIELD = "input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea";
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const MOST_COLUMNS = 1000;

/** All the text that is shown, in one line. `innerText` would leave out shadow roots. */
export function wholeText(element: Element): string {
  return shownIn(element).replace(/\s+/g, " ").trim();
}

function shownIn(element: Element): string {
  const { display, visibility } = getComputedStyle(element);
  if (MUTE.has(element.localName) || (display !== "contents" && !element.checkVisibility())) return "";
  const isFolded = element.matches("details:not([open])");
  let text = "";
  for (const child of childrenShown(element)) {
    if (child instanceof Element) text += shownIn(child);
    else if (child instanceof Text && visibility === "visible" && !isFolded) text += child.data;
  }
  return /^(inline|contents)$/.test(display) && element.localName !== "br" ? text : ` ${text} `;
}

export function attributesOf(element: Element, names: string[]): Record<string, string | null> {
  const attribute = (name: string): string | null =>
    isPassword(fieldIn(element) ?? element) && name.toLowerCase() === "value"
      ? MASK
      : element.getAttribute(name);
  return Object.fromEntries(names.map((name) => [name, attribute(name)]));
}

export function details(element: Element, wanted: string[] | null) {
  return {
    ...facts(element),
    selector: pathTo(element).join(" >> "),
    visible: isVisible(element),
    text: wholeText(element),
    value: currentValue(element),
    attributes: attributesOf(element, wanted ?? element.getAttributeNames()),
  };
}

/** By name. A lone checkbox is true or false; a group of them, or of radios, gives what is chosen. */
export function formValues(scope: Element) {
  const form = scope.matches(FIELD) ? ((scope as HTMLInputElement).form ?? scope.parentElement) : scope;
  const fields = new Set([
    ...(form instanceof HTMLFormElement ? fieldsOf(form) : []),
    ...everyElement(form ?? scope),
  ]);
  const byName = Map.groupBy(
    [...fields].filter(
      (field): field is HTMLInputElement => field.matches(FIELD) && !field.matches("[type=hidden]"),
    ),
    (field) => field.name || field.id || nameOf(field) || field.type,
  );
  return Object.fromEntries(byName.entries().map(([name, group]) => [name, valueOfGroup(group)]));
}

function valueOfGroup(group: HTMLInputElement[]) {
  const chosen = group.filter(isChecked).map((field) => field.value);
  if (group.every(({ type }) => type === "radio")) return chosen[0] ?? null;
  if (group.length > 1 && group.every(({ type }) => type === "checkbox")) return chosen;
  const values = group.map((field) => isChecked(field) ?? currentValue(field));
  return values.length > 1 ? values : values[0];
}

/** A cell that spans rows or columns is repeated in each, so that every value is under its header. */
export function table(element: Element) {
  const whole = element.matches(TABLE) ? element : (element.querySelector(TABLE) ?? element.closest(TABLE));
  if (!whole) return null;
  const rows = [...whole.querySelectorAll("tr, [role=row]")].filter(
    (row) => row.closest(TABLE) === whole && getComputedStyle(row).display !== "none",
  );
  const cellsOf = (row: Element) =>
    [...row.querySelectorAll<HTMLTableCellElement>(CELL)].filter((cell) => cell.closest(TABLE) === whole);
  const grid = rows.map((): string[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of cellsOf(row)) {
      while (grid[top]?.[left] !== undefined) left++;
      const right = Math.min(left + (cell.colSpan ?? 1), MOST_COLUMNS);
      const text =
        wholeText(cell) || [currentValue(cell.querySelector(FIELD) ?? cell) ?? []].flat().join(", ");
      for (const line of grid.slice(top, top + (cell.rowSpan || 1))) {
        for (let column = left; column < right; column++) line[column] = text;
      }
    }
  }
  const isHeader = (row: Element): boolean =>
    row.parentElement?.localName === "thead" ||
    cellsOf(row).every((cell) => cell.matches("th, [role=columnheader], :empty"));
  const firstOfBody = rows.findIndex((row) => !isHeader(row));
  const lines = grid.map((line) => Array.from(line, (text) => text ?? ""));
  const head = lines.splice(0, firstOfBody < 0 ? lines.length : firstOfBody);
  const headers = Array.from({ length: Math.max(0, ...head.map((line) => line.length)) }, (_, column) =>
    [...new Set(head.map((line) => line[column]).filter(Boolean))].join(" / "),
  );
  return { headers, rows: lines };
}

export function outline() {
  const shown = [...everyElement()].filter(isVisible);
  const matching = (selector: string) => shown.filter((element) => element.matches(selector));
  const controls = controlsIn(document);
  const count = (selector: string) => controls.filter((control) => control.matches(selector)).length;
  return {
    headings: matching("h1, h2, h3, h4, h5, h6, [role=heading]").map((heading) => ({
      level: Number.parseInt(heading.ariaLevel ?? heading.localName.slice(1), 10) || 2,
      text: visibleText(heading),
    })),
    landmarks: shown
      .map((element) => ({ element, role: landmarkRoleOf(element) }))
      .filter(({ role }) => LANDMARKS.includes(role))
      .map(({ element, role }) => ({ role, label: tidy(nameOf(element)) })),
    forms: matching("form").map((form) => ({
      selector: pathTo(form).join(" >> "),
      fields: Object.keys(formValues(form)).map((name) => tidy(name)),
    })),
    counts: {
      links: count("a[href], [role=link]"),
      buttons: count("button, [role=button], input:is([type=submit], [type=button], [type=reset])"),
      fields: count(FIELD),
      tables: matching(TABLE).length,
      images: matching("img").length,
      frames: matching("iframe").length,
    },
  };
}

/** The header of a card or an article is not the page's. */
function landmarkRoleOf(element: Element): string {
  const isOfPart = () =>
    surroundings(element).some((each) => each.matches("article, aside, main, nav, section"));
  return element.matches(":is(header, footer):not([role])") && isOfPart() ? "" : (getRole(element) ?? "");
}
