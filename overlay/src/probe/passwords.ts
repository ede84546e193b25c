import { everyElement, rootOf } from "../page/tree";

export const MASK = "•••";
/** Takes its accessible name from what is in it, the values of fields included. */
const NAMED_BY_CONTENT =
  "td, th, a, button, summary, legend, [role$=cell], [role=row], [role=button], [role=option], [role$=item]";

/** One that an eye button has turned into plain text still says what it is. */
export function isPassword(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement)) return false;
  const clues = `${element.autocomplete} ${element.name} ${element.id}`;
  return element.type === "password" || (element.type === "text" && /passw(or)?d|pwd/i.test(clues));
}

/** For the server to take out of a snapshot that it has not made itself. */
export function passwords() {
  return everyElement()
    .filter(isPassword)
    .filter((field) => field.value)
    .map((field) => ({ value: field.value, isInNames: isInNames(field) }))
    .toArray();
}

function isInNames(field: HTMLInputElement): boolean {
  const label = field.closest("label");
  if (field.closest(NAMED_BY_CONTENT) || (label && label.control !== field)) return true;
  return [...rootOf(field).querySelectorAll("[aria-labelledby]")].some((named) =>
    named.ariaLabelledByElements?.some((part) => part.contains(field)),
  );
}
