import { Check, Trash2 } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { centre, clamp } from "../../geometry";
import type { Box } from "../../protocol";
import type { Draft } from "../drafts";
import type { Review } from "../review";
import { sendKey } from "../wording";
import { Button } from "./Button";

const GAP = 12;
const MARGIN = 8;
/** From the box's left edge to its pointer, where there is room. */
const POINTER_INSET = 24;
/** Kept free at the bottom, for the toolbar. */
const TOOLBAR_ROOM = 64;

export function NoteBox({ draft, review }: { draft: Draft; review: Review }) {
  const box = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const { drafts } = review;
  const spot = review.spot.value;

  useLayoutEffect(() => {
    const focus = (): void => field.current?.focus({ preventScroll: true });
    focus();
    addEventListener("focus", focus);
    return () => removeEventListener("focus", focus);
  }, [draft.placement.value]);
  useLayoutEffect(() => {
    if (box.current) placeBeside(box.current, spot);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing);
    if (event.key !== "Enter" || !isPlain) return;
    event.preventDefault();
    drafts.close();
  };

  return (
    <div class="note surface" ref={box}>
      <div class="entry">
        <textarea
          ref={field}
          aria-label="Note"
          dir="auto"
          rows={1}
          placeholder={
            draft.placement.value.kind === "pin" ? "What should change?" : "Add words, or keep drawing"
          }
          value={draft.note.value}
          onInput={({ currentTarget }) => drafts.write(draft, currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <Button label="Delete" icon={Trash2} onClick={() => drafts.discard(draft)} />
        <Button
          label="Save"
          keys={`Enter, or ${sendKey()} to send`}
          icon={Check}
          class="primary"
          onClick={() => drafts.close()}
        />
      </div>
      {draft.error.value && (
        <p class="problem" role="alert">
          Not saved. {draft.error.value}
        </p>
      )}
    </div>
  );
}

/** Below the spot if it fits, else above, and always within the window. */
function placeBeside(box: HTMLElement, spot: Box): void {
  const { width, height } = box.getBoundingClientRect();
  const [below, above] = [spot.y + spot.height + GAP, spot.y - GAP - height];
  const lowest = innerHeight - TOOLBAR_ROOM - height;
  const isAbove = below > lowest && above >= MARGIN;
  const x = clamp(centre(spot).x - POINTER_INSET, MARGIN, innerWidth - MARGIN - width);
  const y = clamp(isAbove ? above : below, MARGIN, lowest);
  const pointer = clamp(centre(spot).x - x, 16, width - 16);
  box.style.cssText = `left:${Math.round(x)}px;top:${Math.round(y)}px;--pointer:${pointer}px`;
  box.dataset.side = isAbove ? "above" : "below";
}
