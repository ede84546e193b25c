import { useSignal } from "@preact/signals";
import { Check, Moon, Send } from "lucide";
import type { MarkView } from "../../protocol";
import type { Review } from "../review";
import { HOW_TO_WAKE, keyFor, marksCount, sendKey } from "../wording";
import { Button, Icon } from "./Button";

const STATUS_WORDS = { draft: "", sent: "Sent", resolved: "Resolved", dismissed: "Dismissed" };

export function MarkList({ review }: { review: Review }) {
  const showsSent = useSignal(false);
  const sent = [...review.marks.value.values()].filter(({ status }) => status !== "draft").reverse();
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
      <div class="rows" role="tabpanel">
        {showsSent.value ? <SentRows marks={sent} /> : <UnsentRows review={review} />}
      </div>
      <AgentStatus review={review} />
      {!showsSent.value && review.unsent.value.length > 0 && (
        <Button
          label="Send the ticked marks"
          keys={sendKey()}
          icon={Send}
          class="worded primary send"
          disabled={!review.ticked.value.length}
          onClick={() => review.send()}
        >
          Send {marksCount(review.ticked.value.length)}
        </Button>
      )}
    </section>
  );
}

function UnsentRows({ review }: { review: Review }) {
  if (!review.unsent.value.length) {
    return (
      <p class="empty">
        Nothing to send. Pin a note with <kbd>{keyFor("comment")}</kbd> or draw with{" "}
        <kbd>{keyFor("pencil")}</kbd>.
      </p>
    );
  }
  return review.unsent.value.map((mark) => (
    <label key={mark.id} class="row">
      <Summary mark={mark} />
      <input
        type="checkbox"
        aria-label={`Include mark ${mark.id}`}
        checked={!review.heldBack.value.has(mark.id)}
        onChange={() => review.toggleTick(mark.id)}
      />
    </label>
  ));
}

function SentRows({ marks }: { marks: MarkView[] }) {
  if (!marks.length) return <p class="empty">Marks that you send appear here, with the agent's answers.</p>;
  return marks.map((mark) => (
    <div key={mark.id} class={`row ${mark.status}`}>
      <Summary mark={mark} />
      <span class="status">
        {mark.status === "resolved" && <Icon shape={Check} />}
        {STATUS_WORDS[mark.status]}
      </span>
    </div>
  ));
}

function Summary({ mark }: { mark: MarkView }) {
  return (
    <>
      <span class="count">{mark.id}</span>
      <span class="summary">
        <span class={mark.note ? "words" : "words quiet"} dir="auto">
          {mark.note || "A drawing"}
        </span>
        <span class="where quiet">
          {mark.shape ? "" : `${mark.page} · `}
          <bdi>{mark.subject}</bdi>
        </span>
        {mark.reply && (
          <span class="reply" dir="auto">
            {mark.reply}
          </span>
        )}
      </span>
    </>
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
