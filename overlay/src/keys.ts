export type ToolName = "comment" | "pencil" | "erase";
export type Shortcut = ToolName | "review" | "send" | "escape";

/** The physical key that goes with Alt. Not E for the eraser, because Option+E types accents on a Mac. */
export const LETTERS = { comment: "C", pencil: "P", erase: "X", review: "R" } as const;

export type Chord = Pick<KeyboardEvent, "code" | "altKey" | "ctrlKey" | "metaKey" | "shiftKey">;

export function shortcutOf({ code, altKey, ctrlKey, metaKey, shiftKey }: Chord): Shortcut | undefined {
  if (code === "Escape") return "escape";
  if (ctrlKey || metaKey) return code.endsWith("Enter") ? "send" : undefined;
  if (!altKey || shiftKey) return undefined;
  return (Object.keys(LETTERS) as (keyof typeof LETTERS)[]).find((name) => code === `Key${LETTERS[name]}`);
}

/** These can lose or send marks, so the panel must hear the key itself. */
export function needsPanelKey(shortcut: Shortcut): boolean {
  return shortcut === "erase" || shortcut === "send";
}
