import type { Parts } from "./parts";

/** What matplotlib's legend calls a line, bar or scatter, if just one entry has its look. The script says that too. */
export function legendLabelOf(element: Element, parts: Parts): string {
  const axes = element.parentElement;
  const [own] = parts.leavesOf(element);
  if (!axes?.id.startsWith("axes_") || !own || parts.isComposite(element)) return "";
  const kind = element.id.replace(/\d+$/, "");
  const labels = [...axes.querySelectorAll(':scope > [id^="legend_"] > [id^="text_"]')].filter((text) => {
    const handle = text.previousElementSibling;
    return kind && handle?.id.startsWith(kind) && parts.leavesOf(handle)[0]?.paint === own.paint;
  });
  return labels.length === 1 ? parts.textsOf(labels[0] as Element).join(" ") : "";
}
