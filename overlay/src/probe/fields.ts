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

/** Puts the caret in a field, around what it holds or after it. Returns "ready", or why not. */
export function beginTyping(element: Element, appends: boolean) {
  const field = fieldIn(element);
  if (!field) return "no field";
  if (isDisabled(field)) return "disabled";
  if (field.matches(":read-only:not([type=color], [type=range])")) return "read-only";
  field.focus();
  // Behind a modal it does not get the focus, and the text would go into whatever has.
  const focused = focusedElement();
  if (!focused || !holds(focused, field)) return "unfocused";
  if (field.matches(PICKED) && !appends) return "picked";
  if (field.matches(TYPED_IN)) (field as HTMLInputElement).select();
  else getSelection()?.selectAllChildren(field);
  if (appends) getSelection()?.modify("move", "forward", "character");
  return "ready";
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
