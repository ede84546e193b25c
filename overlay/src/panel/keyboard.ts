import { type Chord, needsPanelKey, PASS_THROUGH, shortcutOf, shortcutPressed } from "../keys";
import type { Step } from "../messages";
import type { Controls } from "./controls";
import { TypeAhead } from "./type-ahead";

/** How far apart the keys of one chord may be let go. */
const CHORD_MILLISECONDS = 500;
const STEPS: Record<string, Step> = {
  ArrowUp: "parent",
  ArrowDown: "child",
  ArrowLeft: "previous",
  ArrowRight: "next",
  Enter: "pin",
};

export function listenToKeys(controls: Controls): void {
  const typeAhead = new TypeAhead(controls);
  const pressedHere = new Set<string>();
  let letGo: { key: string; at: number } | undefined;

  const endGathering = (): void => {
    controls.isShiftDown = controls.isGathering.value = false;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    pressedHere.add(event.code);
    controls.isShiftDown = event.shiftKey;
    if (event.key !== "Shift") controls.isGathering.value = false;
    controls.touched();
    const shortcut = shortcutPressed(event);
    const passes =
      event.code === PASS_THROUGH && event.target === document.body && controls.tool.value !== null;
    if (shortcut || passes) event.preventDefault();
    if (passes) controls.page.send({ type: "pass", isOn: true });
    const step = controls.tool.value === "comment" && event.target === document.body && stepOf(event);
    if (step && !controls.drafts.open.value && !typeAhead.isBusy) {
      event.preventDefault();
      controls.page.send({ type: "step", step });
      return;
    }
    if (!event.repeat && !typeAhead.holds(event) && shortcut) controls.perform(shortcut);
  };

  // For a chord pressed in the page, the page side moves the focus here, and we hear it being let go.
  const onKeyUp = (event: KeyboardEvent): void => {
    controls.touched();
    if (event.key === "Shift") endGathering();
    if (event.code === PASS_THROUGH) controls.page.send({ type: "pass", isOn: false });
    const wasPressedHere = pressedHere.delete(event.code);
    // macOS reports no key as let go while Command is held.
    if (event.key === "Meta") {
      pressedHere.clear();
      controls.splitChord.commandLetGo();
    }
    if (wasPressedHere) return;
    const wasHeld = (key: string): boolean =>
      event.getModifierState(key) || (letGo?.key === key && event.timeStamp - letGo.at < CHORD_MILLISECONDS);
    const { code, key, shiftKey } = event;
    const chord: Chord = {
      code,
      key,
      shiftKey,
      altKey: wasHeld("Alt"),
      ctrlKey: wasHeld("Control"),
      metaKey: wasHeld("Meta"),
    };
    letGo = { key, at: event.timeStamp };
    const shortcut = shortcutOf(chord);
    if (!shortcut || !needsPanelKey(shortcut)) return;
    controls.splitChord.heard(shortcut);
    controls.perform(shortcut);
  };

  addEventListener("keydown", onKeyDown, true);
  addEventListener("keyup", onKeyUp, true);
  addEventListener("blur", () => {
    pressedHere.clear();
    endGathering();
    controls.page.send({ type: "blurred" });
  });
  for (const type of ["pointerdown", "input", "drop"]) addEventListener(type, () => controls.touched(), true);
}

function stepOf({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): Step | undefined {
  if (altKey || ctrlKey || metaKey) return undefined;
  return shiftKey ? (key === "ArrowDown" ? "beneath" : undefined) : STEPS[key];
}
