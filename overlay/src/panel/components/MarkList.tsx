import { useSignal } from "@preact/signals";
import { Eye, EyeOff, Moon, Send } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Controls } from "../controls";
import { byNote, type Members, type Review } from "../review";
import { HOW_TO_WAKE, keyFor, marksCount, withControl } from "../wording";
import { Button, Icon } from "./Button";
import { CopyButton, Row } from "./Rows";

const ROWS_AT_ONCE = 24;

export function MarkList({ controls }: { controls: Controls }) {
  const { review } = controls;
  const showsSent = useSignal(review.unread.value > 0 && !review.unsent.value.length);
  const sent = review.all.value.filter(({ status }) => status !== "draft");
  const notes = showsSent.value ? byNote(sent).reverse() : byNote(review.unsent.value);
  const tab = (label: string, count: number, isSent: boolean) => (
    <button
      type="button"
      role="tab"
      aria-selected={showsSent.value === isSent}
      onClick={() => {
        showsSent.value = isSent;
      }}
    >
      {label} {count > 0 && <span class="quiet">{count}</span>}
    </button>
  );
  return (
    <section class="list surface" aria-label="Marks">
      <div class="tabs" role="tablist">
        {tab("To send", review.unsent.value.length, false)}
        {tab("Sent", sent.length, true)}
      </div>
      <GrowingList key={showsSent.value} notes={notes} isSent={showsSent.value} controls={controls} />
      <AgentStatus review={review} />
      {showsSent.value ? <SentFooter review={review} /> : <SendFooter controls={controls} />}
    </section>
  );
}

/** Drawn a few screens at a time, because a day's review has hundreds. */
function GrowingList({ notes, isSent, controls }: { notes: Members[]; isSent: boolean; controls: Controls }) {
  const drawn = useSignal(ROWS_AT_ONCE);
  const scroller = useRef<HTMLDivElement>(null);
  const drawMore = (): void => {
    const rows = scroller.current;
    const isNearEnd = rows && rows.scrollTop + 2 * rows.clientHeight > rows.scrollHeight;
    if (isNearEnd && drawn.value < notes.length) drawn.value += ROWS_AT_ONCE;
  };
  useEffect(drawMore, [notes.length]);
  return (
    <div ref={scroller} class="rows" role="tabpanel" onScroll={drawMore}>
      <ul>
        {notes.slice(0, drawn.value).map((members) => (
          <Row key={members[0].id} members={members} controls={controls} />
        ))}
      </ul>
      {!notes.length && <Empty isSent={isSent} />}
    </div>
  );
}

function Empty({ isSent }: { isSent: boolean }) {
  return isSent ? (
    <p class="empty">Marks that you send appear here, with the agent's answers.</p>
  ) : (
    <p class="empty">
      No marks to send. Pin a note with <kbd>{keyFor("comment")}</kbd> or draw with{" "}
      <kbd>{keyFor("pencil")}</kbd>.
    </p>
  );
}

function SendFooter({ controls }: { controls: Controls }) {
  const { review } = controls;
  const [ids, note] = [review.ticked.value, review.batchNote.value];
  const isEmpty = !ids.length && !note.trim();
  return (
    <div class="footer">
      <textarea
        aria-label="About the whole batch"
        placeholder="A word about the whole batch"
        dir="auto"
        rows={1}
        value={note}
        onInput={({ currentTarget }) => review.describeBatch(currentTarget.value)}
      />
      <CopyButton label="Copy the batch" disabled={isEmpty} copy={() => review.copy(ids, note)} />
      <Button
        label="Send what is ticked"
        hint={withControl("Enter")}
        icon={Send}
        class="worded primary"
        disabled={isEmpty}
        onClick={() => controls.send()}
      >
        Send {ids.length > 0 && marksCount(ids.length)}
      </Button>
    </div>
  );
}

function SentFooter({ review }: { review: Review }) {
  const isHidden = review.hidesSent.value;
  return (
    <div class="footer">
      <Button
        label="On the page"
        icon={isHidden ? EyeOff : Eye}
        class="worded"
        onClick={() => review.prefer({ hides_sent: !isHidden })}
      >
        {isHidden ? "Show" : "Hide"} sent marks
      </Button>
    </div>
  );
}

/** Silent while an agent is parked. */
function AgentStatus({ review }: { review: Review }) {
  const agent = review.situation.value?.agent;
  if (agent !== "working" && agent !== "asleep") return null;
  return (
    <p class="agent" role="status">
      {agent === "working" ? <span class="dot" /> : <Icon shape={Moon} />}
      {agent === "working" ? "The agent is working." : `The agent is asleep. ${HOW_TO_WAKE}`}
    </p>
  );
}
