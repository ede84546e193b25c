import { isOnFigure } from "../../page/viewer";
import type { Controls } from "../controls";
import type { Draft } from "../draft";
import { isClosed } from "../review";

/** What else a pin on a figure could be about: the groups around its part. */
export function Breadcrumb({ draft, controls }: { draft: Draft; controls: Controls }) {
  const { mark, places, subject } = draft;
  const stored = mark && !mark.retired && !isClosed(mark.status) ? mark.shape : null;
  const { anchor } = places.value.find((place) => place.anchor.token === subject.value) ?? stored ?? {};
  if (!anchor || !isOnFigure(anchor) || anchor.trail.length < 2) return null;
  return (
    <nav class="crumbs" aria-label="What the note is about">
      {anchor.trail.map((name, level) => (
        <button
          key={level}
          type="button"
          aria-pressed={level === anchor.level}
          onClick={() => controls.page.send({ type: "retarget", level })}
        >
          {name}
        </button>
      ))}
    </nav>
  );
}
