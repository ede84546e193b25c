import { useLayoutEffect, useRef } from "preact/hooks";
import { placeBeside } from "../beside";
import type { Controls } from "../controls";
import { Said } from "./Rows";

const GAP = 14;

export function HoverCard({ controls }: { controls: Controls }) {
  const card = useRef<HTMLDivElement>(null);
  const hovered = controls.hovered.value;
  const mark = hovered && controls.review.marks.value.get(hovered.id);
  useLayoutEffect(() => {
    if (card.current && hovered) placeBeside(card.current, hovered.box, GAP);
  });
  if (!mark || controls.drafts.open.value?.subject.value === mark.id) return null;
  return (
    <div ref={card} class="card surface" role="tooltip">
      <Said mark={mark} />
    </div>
  );
}
