import type { Review } from "../review";
import { MarkList } from "./MarkList";
import { AccessRequest, NoticeBar } from "./Messages";
import { NoteBox } from "./NoteBox";
import { Toolbar } from "./Toolbar";

export function App({ review }: { review: Review }) {
  const draft = review.drafts.open.value;
  const origin = review.situation.value?.asked[0];
  return (
    <>
      <div class="dock">
        {origin && <AccessRequest key={origin} origin={origin} review={review} />}
        <NoticeBar notices={review.notices} />
        {review.isListOpen.value && <MarkList review={review} />}
        <Toolbar review={review} />
      </div>
      {draft && <NoteBox key={draft.key} draft={draft} review={review} />}
    </>
  );
}
