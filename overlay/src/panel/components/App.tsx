import type { Controls } from "../controls";
import { HoverCard } from "./HoverCard";
import { MarkList } from "./MarkList";
import { AccessRequest, FileFault, LinkBanner, NoticeBar, StatusLine, Unconfirmed } from "./Messages";
import { NoteBox } from "./NoteBox";
import { Toolbar } from "./Toolbar";

export function App({ controls }: { controls: Controls }) {
  const draft = controls.drafts.open.value;
  // The page side hears nothing of a pointer that goes from a mark straight onto the panel.
  const leaveMark = ({ target }: PointerEvent): void => {
    if (!(target as Element).closest(".card")) controls.hovered.value = null;
  };
  return (
    <aside aria-label="Page review" onPointerOver={leaveMark}>
      <Dock controls={controls} />
      {draft && <NoteBox key={draft.key} draft={draft} controls={controls} />}
      <HoverCard controls={controls} />
    </aside>
  );
}

/** The toolbar, with all that unfolds from it on the side that has more room. */
function Dock({ controls }: { controls: Controls }) {
  const { review } = controls;
  // Until the server has spoken, the toolbar's place is not known.
  if (!review.situation.value && !review.notices.current.value) return null;
  const { x, y } = review.preferences.value;
  const origin = review.situation.value?.asked.at(-1);
  const unfoldsUp = y >= 0.5;
  return (
    <div class={unfoldsUp ? "dock" : "dock down"} style={{ "--x": x, "--room": unfoldsUp ? y : 1 - y }}>
      <div class="stack">
        {origin && <AccessRequest key={origin} origin={origin} review={review} />}
        <FileFault review={review} />
        <NoticeBar notices={review.notices} />
        {!review.preferences.value.is_collapsed && <Unconfirmed review={review} />}
        {!review.preferences.value.is_collapsed && <StatusLine review={review} />}
        {controls.isListOpen.value && <MarkList controls={controls} />}
        {controls.linking.isOn && <LinkBanner linking={controls.linking} />}
      </div>
      <div class="rail">
        <Toolbar controls={controls} />
      </div>
    </div>
  );
}
