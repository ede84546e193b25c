import { tidy } from "../page/describe/text";
import { everyElement, focusedElement } from "../page/tree";
import { isPassword, MASK } from "./passwords";
import { holds, isVisible } from "./sight";

const PRESSED =
  "input:is([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio])";
const PICKED =
  "input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color], [type=range], [type=number])";
const TYPED_IN = `textarea, input:not(${PRESSED}, [type=file], [type=hidden])`;

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

export function isChecked(element: Element): boolean | undefined {
  if (element.matches("input:is([type=checkbox], [type=radio])")) return element.matches(":checked");
  return element.ariaChecked ? element.ariaChecked === "true" : undefined;
}

/** What has been typed or chosen. A password only shows that there is one. */
export function currentValue(element: Element): string | string[] | undefined {
  if (isPassword(element)) return element.value && MASK;
  if (element instanceof HTMLSelectElement && element.multiple) {
    return [...element.selectedOptions].map((option) => option.value);
  }
  if (element instanceof HTMLInputElement && element.files) return [...element.files].map(({ name }) => name);
  return element.matches(`select, ${TYPED_IN}`) ? (element as HTMLInputElement).value : undefined;
}

export function options(element: Element) {
  const select = controlOf(element);
  if (!(select instanceof HTMLSelectElement)) return "no select";
  return [...select.options].map((option) => ({
    value: option.value,
    label: tidy(option.label, 1000),
    disabled: option.matches(":disabled"),
  }));
}

/** Puts the caret in a field, unless it would not take the text whole. `value` is what it is to hold. */
export function beginTyping(element: Element, text: string, appends: boolean) {
  const field = fieldIn(element);
  if (!field) return { state: "no field" };
  if (isDisabled(field)) return { state: "disabled" };
  if (field.matches(":read-only:not([type=color], [type=range])")) return { state: "read-only" };
  const input = field.matches(TYPED_IN) ? (field as HTMLInputElement) : undefined;
  const isPicked = field.matches(PICKED);
  const wanted = (appends && input ? input.value : "") + text;
  const value = input && isPicked ? asPicked(input, wanted) : wanted;
  if (value === undefined) return { state: "unreadable", type: input?.type, range: rangeOf(input) };
  if (input && !isPicked) {
    const { maxLength, localName } = input;
    const isTooLong = maxLength >= 0 && value.replaceAll("\r\n", "\n").length > maxLength;
    if (isTooLong) return { state: "too long", maxLength };
    if (localName === "input" && /[\r\n]/.test(value)) return { state: "one line" };
  }
  field.focus();
  // Behind a modal it does not get the focus, and the text would go into whatever has.
  const focused = focusedElement();
  if (!focused || !holds(focused, field)) return { state: "unfocused" };
  if (isPicked) return { state: "picked", value };
  if (input) input.select();
  else getSelection()?.selectAllChildren(field);
  if (appends) getSelection()?.modify("move", "forward", "character");
  return { state: "ready", value };
}

/** Tried on a copy, because such a field drops or changes, without a word, what it cannot hold. */
function asPicked(field: HTMLInputElement, text: string): string | undefined {
  const copy = field.cloneNode() as HTMLInputElement;
  const wanted = text.trim();
  copy.value = wanted;
  if (field.type === "range") return wanted && Number(wanted) === copy.valueAsNumber ? copy.value : undefined;
  if (field.type === "color") return wanted.toLowerCase() === copy.value ? copy.value : undefined;
  return copy.value || !wanted ? copy.value : undefined;
}

function rangeOf(field: HTMLInputElement | undefined): string[] | undefined {
  if (field?.type !== "range") return undefined;
  return [tidy(field.min) || "0", tidy(field.max) || "100", tidy(field.step) || "1"];
}

/** As by its own button. Returns "sent", or why not. */
export function submit(element: Element) {
  const form = (element as HTMLInputElement).form ?? element.closest("form") ?? element.querySelector("form");
  if (!(form instanceof HTMLFormElement)) return "no form";
  const fields = fieldsOf(form);
  const buttons = fields.filter((field) => field.type === "submit");
  const submitter = buttons.find((button) => button === element) ?? buttons[0];
  if (submitter?.disabled) return "disabled";
  const isChecked = !form.noValidate && !submitter?.formNoValidate;
  const isRefused = isChecked && fields.some((field) => field.willValidate && !field.validity.valid);
  HTMLFormElement.prototype.requestSubmit.call(form, submitter);
  return isRefused ? "invalid" : "sent";
}

/** Not `form.elements`, which can be its field of that name. */
export function fieldsOf(form: HTMLFormElement): HTMLInputElement[] {
  return [...Reflect.get(HTMLFormElement.prototype, "elements", form)] as HTMLInputElement[];
}

export function controlOf(element: Element): Element {
  return (element instanceof HTMLLabelElement && element.control) || element;
}

/** A design system's field is a custom element with the real one inside. */
export function fieldIn(element: Element): HTMLElement | undefined {
  const candidates = [controlOf(element), ...(element.shadowRoot ? everyElement(element.shadowRoot) : [])];
  return candidates
    .filter((each) => each instanceof HTMLElement)
    .find((each) => (each.matches(TYPED_IN) || each.isContentEditable) && isVisible(each));
}
