import { everyElement, rootOf } from "../page/tree";

export const MASK = "•••";
/** Takes its accessible name from what is in it, the values of fields included. */
const NAMED_BY_CONTENT =
  "td, th, a, button, summary, legend, [role$=cell], [role=row], [role=button], [role=option], [role$=item]";

const HOLDS_TEXT =
  "textarea, input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=reset])";

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** An eye button turns such a field into plain text, or puts a plain one with its value in its place. */
const passwordFields = new WeakSet<Node>();
const knownPasswords = new Set<string>();
const valuesRead = new Set<string>();

export function isPassword(element: Element): element is TextField {
  if (!element.matches(HOLDS_TEXT)) return false;
  const { type, value, autocomplete, name, id } = element as TextField;
  if (type === "password") passwordFields.add(element);
  const saysSo = type === "text" && /passw(or)?d|pwd/i.test(`${autocomplete} ${name} ${id}`);
  if (saysSo || passwordFields.has(element) || knownPasswords.has(value)) return true;
  if (value) valuesRead.add(value);
  return false;
}

/** Before something may unmask them. */
export function notePasswordFields(): void {
  for (const field of everyElement().filter((each) => each.matches("input[type=password]"))) {
    passwordFields.add(field);
    conceal([(field as TextField).value]);
  }
}

export function watchPasswordFields(): void {
  notePasswordFields();
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") passwordFields.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

export function conceal(passwords: string[]): void {
  for (const password of passwords) if (password) knownPasswords.add(password);
}

/** The values that were taken for plain since the last call, for the server to hold against what it typed. */
export function takeValuesRead(): string[] {
  const values = [...valuesRead];
  valuesRead.clear();
  return values;
}

/** For the server to take out of a snapshot that it has not made itself. */
export function passwords() {
  return everyElement()
    .filter(isPassword)
    .filter((field) => field.value)
    .map((field) => ({ value: field.value, isInNames: isInNames(field) }))
    .toArray();
}

function isInNames(field: TextField): boolean {
  const label = field.closest("label");
  if (field.closest(NAMED_BY_CONTENT) || (label && label.control !== field)) return true;
  return [...rootOf(field).querySelectorAll("[aria-labelledby]")].some((named) =>
    named.ariaLabelledByElements?.some((part) => part.contains(field)),
  );
}
