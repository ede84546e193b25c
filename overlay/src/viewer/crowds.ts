// The browser keeps a record for each element that is moved or clipped by itself, and goes through them all
// whenever anything on the page is repainted. So the points of a large plot are rewritten to need none.
import { SVG } from "./naming";

const SMALLEST_CROWD = 500;

/** A marker's path as it goes on from its first point, so that it can start anywhere. */
interface Marker {
  start: [number, number];
  rest: string;
  style: string;
}

/** It looks the same afterwards, and keeps every id. Only matplotlib's markup is known well enough for that. */
export function flattenCrowds(root: SVGSVGElement): void {
  const markers = new Map<string, Marker | null>();
  const markerAt = (href: string) =>
    markers.getOrInsertComputed(href, () => markerOf(root.getElementById(href.slice(1))));
  for (const group of root.querySelectorAll('[id^="axes_"] > g')) {
    const uses = group.querySelectorAll("use:not([id], [transform])");
    if (uses.length >= SMALLEST_CROWD)
      for (const use of uses) inline(use, markerAt(use.getAttribute("xlink:href") ?? ""));
    if (group.childElementCount >= SMALLEST_CROWD) shareClips(group);
  }
}

/** Neighbours with the same clip go into one group that has it. */
function shareClips(group: Element): void {
  // Taken out first: within a document, each move costs more the more elements there are.
  const nodes = [...group.childNodes].filter((node) => !(node instanceof Text));
  const rebuilt = group.ownerDocument.createDocumentFragment();
  group.replaceChildren();
  let shared: Element | undefined;
  for (const node of nodes) {
    const clip = node instanceof Element && !node.hasAttribute("transform") && node.getAttribute("clip-path");
    if (!clip) {
      shared = undefined;
      rebuilt.append(node);
      continue;
    }
    if (shared?.getAttribute("clip-path") !== clip) {
      shared = rebuilt.appendChild(group.ownerDocument.createElementNS(SVG, "g"));
      shared.setAttribute("clip-path", clip);
    }
    node.removeAttribute("clip-path");
    const isBare = node.localName === "g" && node.attributes.length === 1 && node.childElementCount === 1;
    shared.append(isBare ? (node.firstElementChild as Element) : node);
  }
  group.append(rebuilt);
}

function inline(use: Element, marker: Marker | null): void {
  if (!marker) return;
  const path = use.ownerDocument.createElementNS(SVG, "path");
  const [x, y] = [Number(use.getAttribute("x")), Number(use.getAttribute("y"))];
  path.setAttribute("d", `M${marker.start[0] + x} ${marker.start[1] + y}${marker.rest}`);
  path.setAttribute("style", `${use.getAttribute("style") ?? ""};${marker.style}`);
  path.setAttribute("data-source-line", use.getAttribute("data-source-line") ?? "1");
  use.replaceWith(path);
}

function markerOf(element: Element | null): Marker | null {
  const data = element?.getAttribute("d") ?? "";
  if (!element || element.hasAttribute("transform") || !/^M[\s\d.MLQCz-]+$/.test(data)) return null;
  let [at, opening] = [
    [0, 0],
    [0, 0],
  ];
  const steps = Array.from(data.matchAll(/([MLQCz])([^MLQCz]*)/g), ([, command = "", numbers = ""]) => {
    const points = numbers.trim().split(/\s+/).filter(Boolean).map(Number);
    const offsets = points.map((value, index) => Number((value - (at[index % 2] ?? 0)).toFixed(6)));
    at = command === "z" ? opening : points.slice(-2);
    if (command === "M") opening = at;
    return { offsets, text: `${command.toLowerCase()}${offsets.join(" ")}` };
  });
  const [x = 0, y = 0] = steps[0]?.offsets ?? [];
  const rest = steps
    .slice(1)
    .map(({ text }) => text)
    .join("");
  return { start: [x, y], rest, style: element.getAttribute("style") ?? "" };
}
