import { type Chord, needsPanelKey, shortcutOf } from "../keys";
import type { Review } from "./review";
import { TypeAhead } from "./type-ahead";

/** How far apart the keys of one chord may be let go. */
const CHORD_MILLISECONDS = 500;

export function listenToKeys(review: Review): void {
  const typeAhead = new TypeAhead(review);
  const pressedHere = new Set<string>();
  let letGo: { key: string; at: number } | undefined;

  addEventListener("keydown", (event) => {
    pressedHere.add(event.code);
    review.touched();
    if (event.isComposing) return;
    const shortcut = shortcutOf(event);
    if (shortcut) event.preventDefault();
    if (!typeAhead.holds(event) && shortcut && !event.repeat) review.perform(shortcut);
  });

  // For a chord pressed in the page, the page side moves the focus here, and we hear it being let go.
  addEventListener("keyup", (event) => {
    review.touched();
    if (pressedHere.delete(event.code)) return;
    const wasHeld = (key: string): boolean =>
      event.getModifierState(key) || (letGo?.key === key && event.timeStamp - letGo.at < CHORD_MILLISECONDS);
    const chord: Chord = {
      code: event.code,
      altKey: wasHeld("Alt"),
      ctrlKey: wasHeld("Control"),
      metaKey: wasHeld("Meta"),
      shiftKey: event.shiftKey,
    };
    letGo = { key: event.key, at: event.timeStamp };
    const shortcut = shortcutOf(chord);
    if (shortcut && needsPanelKey(shortcut)) review.perform(shortcut);
  });

  addEventListener("blur", () => pressedHere.clear());
  addEventListener("pointerdown", () => review.touched());
}
