import { useSignal } from "@preact/signals";
import type { MarkView } from "../../protocol";
import type { Review } from "../review";
import { Thumbnail } from "./Thumbnail";

/** A resolved mark's two pictures, one over the other. */
export function Slider({ mark, review }: { mark: MarkView; review: Review }) {
  const split = useSignal(50);
  if (mark.after === "unchanged") return <p class="quiet">The page looks the same here as before.</p>;
  return (
    <div class="slider" style={{ "--split": `${split.value}%` }}>
      <Thumbnail of={mark.id} view="before" review={review} />
      <Thumbnail of={mark.id} view="after" review={review} />
      <span aria-hidden="true">Before</span>
      <span aria-hidden="true">After</span>
      <input
        type="range"
        aria-label="Before and after"
        value={split.value}
        onInput={({ currentTarget }) => {
          split.value = currentTarget.valueAsNumber;
        }}
      />
    </div>
  );
}
