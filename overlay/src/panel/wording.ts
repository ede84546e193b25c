import { LETTERS } from "../keys";

const isMac = (): boolean => navigator.userAgent.includes("Mac");

export const HOW_TO_WAKE = "To wake it, tell it to call annotate_wait.";

export const keyFor = (name: keyof typeof LETTERS): string => `${isMac() ? "⌥" : "Alt+"}${LETTERS[name]}`;

export const withControl = (key: string): string => `${isMac() ? "⌘" : "Ctrl+"}${key}`;

export const marksCount = (count: number): string => `${count} ${count === 1 ? "mark" : "marks"}`;

export const STATUS_WORDS = { draft: "", sent: "", resolved: "Resolved", dismissed: "Dismissed" };
