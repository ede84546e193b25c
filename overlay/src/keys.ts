const MARKING_TOOLS = ["comment", "pencil", "box", "arrow"] as const;

export type MarkingTool = (typeof MARKING_TOOLS)[number];
export type ToolName = MarkingTool | "erase";
export type Shortcut = ToolName | "review" | "send" | "undo" | "escape";

/** The physical key that goes with Alt. Not E for the eraser, because Option+E types accents on a Mac. */
export const LETTERS = { comment: "C", pencil: "P", box: "B", arrow: "A", erase: "X", review: "R" } as const;

/** While it is held, the pointer is the page's again. */
export const PASS_THROUGH = "Space";

/** How far a key may outrun the page side's message about it. */
export const KEY_MILLISECONDS = 2000;

export type Chord = Pick<KeyboardEvent, "code" | "key" | "altKey" | "ctrlKey" | "metaKey" | "shiftKey">;

export function isMarkingTool(name: string | null): name is MarkingTool {
  return MARKING_TOOLS.some((tool) => tool === name);
}

export function shortcutOf({ code, key, altKey, ctrlKey, metaKey, shiftKey }: Chord): Shortcut | undefined {
  if (code === "Escape") return "escape";
  if (ctrlKey || metaKey) {
    if (code.endsWith("Enter")) return "send";
    // With Caps Lock too. A layout that has no Latin letters, such as Russian, goes by the physical key.
    const isZ = /^\p{ASCII}/u.test(key) ? key.toLowerCase() === "z" : code === "KeyZ";
    return isZ && !altKey && !shiftKey ? "undo" : undefined;
  }
  if (!altKey || shiftKey) return undefined;
  return (Object.keys(LETTERS) as (keyof typeof LETTERS)[]).find((name) => code === `Key${LETTERS[name]}`);
}

/** The shortcut of a key going down, unless a text field has a better claim to it. */
export function shortcutPressed(event: KeyboardEvent): Shortcut | undefined {
  const shortcut = event.isComposing ? undefined : shortcutOf(event);
  if (!shortcut || !isInTextField(event) || shortcut === "comment" || shortcut === "pencil") return shortcut;
  // On a Mac, Option and a key types letters such as å and ź.
  const typesALetter = event.altKey && /^[^\p{ASCII}\P{Script=Latin}]$/u.test(event.key);
  return shortcut === "undo" || typesALetter ? undefined : shortcut;
}

export function isInTextField(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof Element && target.matches(":read-write");
}

/** These can lose, send or bring back marks, so the panel must hear the key itself. */
export function needsPanelKey(shortcut: Shortcut): boolean {
  return shortcut === "erase" || shortcut === "send" || shortcut === "undo";
}

/** Not the one that confirms an input method's candidate. */
export function isPlainEnter({ key, shiftKey, ctrlKey, metaKey, isComposing }: KeyboardEvent): boolean {
  return key === "Enter" && !(shiftKey || ctrlKey || metaKey || isComposing);
}
