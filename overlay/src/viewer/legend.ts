import type { Parts } from "./parts";

/** What matplotlib's legend calls a line, bar or scatter, if just one entry has its look. The script says that too. */
export function legendLabelOf(element: Element, parts: Parts): string {
  const axes = element.parentElement;
  const [own] = parts.leavesOf(element);
  if (!axes?.id.startsWith("axes_") || !own || parts.isComposite(element)) return "";
  const kind = element.id.replace(/\d+$/, "");
  // Bars come many to an entry. Of two lines that look alike, such as a curve and a zero line, either may be meant.
  const isAlike = (other: Element): boolean =>
    other !== element && other.id.startsWith(kind) && parts.leavesOf(other)[0]?.paint === own.paint;
  if (kind !== "patch_" && [...axes.children].some(isAlike)) return "";
  const labels = [...axes.querySelectorAll(':scope > [id^="legend_"] > [id^="text_"]')].filter((text) => {
    const handle = text.previousElementSibling;
    return kind && handle?.id.startsWith(kind) && parts.leavesOf(handle)[0]?.paint === own.paint;
  });
  return labels.length === 1 ? parts.textsOf(labels[0] as Element).join(" ") : "";
}
