import { useSignal } from "@preact/signals";
import { Check, CircleQuestionMark, Copy, Image } from "lucide";
import type { ComponentChildren } from "preact";
import type { MarkView } from "../../protocol";
import type { Controls } from "../controls";
import { idsOf, isClosed, type Members } from "../review";
import { STATUS_WORDS } from "../wording";
import { Button, Icon } from "./Button";
import { Thumbnail } from "./Thumbnail";

const COPIED_MILLISECONDS = 1500;
const KIND_WORDS = {
  pin: "A pin",
  stroke: "A drawing",
  box: "A box",
  arrow: "An arrow",
  text: "Marked text",
};

/** One note in the list: a mark, or a group. */
export function Row({ members, controls }: { members: Members; controls: Controls }) {
  const { review } = controls;
  const [mark] = members;
  const ids = idsOf(members);
  const isTicked = review.ticked.value.includes(mark.id);
  // That a closed or retired mark's element has gone is often the fix.
  const isDetached =
    !isClosed(mark.status) && members.some(({ id, retired }) => !retired && controls.detached.value.has(id));
  return (
    <li class={`row ${mark.status} by-${mark.author}`}>
      {mark.status === "draft" && (
        <input
          type="checkbox"
          aria-label={`Include mark ${ids.join(", ")}`}
          checked={isTicked}
          onChange={() => review.hold(ids, isTicked)}
        />
      )}
      <button type="button" class="jump" title="Go to the mark" onClick={() => controls.jumpTo(mark)}>
        <span class="unseen">Go to mark</span>
        <span class="pictured">
          <Thumbnail key={mark.token} of={mark.id} review={review} />
          {mark.retired && mark.after === "changed" && (
            <Thumbnail of={mark.id} view="after" review={review} />
          )}
          <span class="count">{ids.length > 2 ? `${mark.id}, …` : ids.join(", ")}</span>
        </span>
        <Said mark={mark}>
          <span class="where quiet">
            <span class="page">
              <bdi>{mark.page}</bdi>
            </span>{" "}
            · <bdi>{members.length > 1 ? `${members.length} places` : mark.subject}</bdi>
          </span>
          {isDetached && <span class="where quiet">Detached: its element is gone or hidden</span>}
        </Said>
      </button>
      <CopyButton label={`Copy mark ${ids.join(", ")}`} copy={() => review.copy(ids)} />
    </li>
  );
}

/** What the reviewer said of a mark, and what the agent made of it. */
export function Said({ mark, children }: { mark: MarkView; children?: ComponentChildren }) {
  const { note, references, is_question, answer } = mark.words;
  const last = answer ? { author: "reviewer", text: answer } : mark.replies.at(-1);
  const lead = mark.accepted
    ? "Accepted"
    : STATUS_WORDS[mark.status] || (last?.author === "agent" ? "Agent" : "You");
  return (
    <span class={`said ${mark.status}`}>
      <span class={note ? "words" : "words quiet"} dir="auto">
        {is_question && <Icon shape={CircleQuestionMark} />}
        {note || (mark.author === "agent" ? "The agent's pin" : KIND_WORDS[mark.kind])}{" "}
        {references.length > 0 && <Icon shape={Image} />}
      </span>
      {children}
      {(last || STATUS_WORDS[mark.status]) && (
        <span class="reply">
          <span class="words">
            {mark.unread && <span class="unread" role="img" aria-label="Unread" />}
            <b>{lead}</b> <bdi>{last?.text}</bdi>
          </span>
        </span>
      )}
    </span>
  );
}

/** Confirms where it was pressed. */
export function CopyButton({
  label,
  copy,
  disabled,
}: {
  label: string;
  copy: () => Promise<boolean>;
  disabled?: boolean;
}) {
  const isCopied = useSignal(false);
  const onClick = async (): Promise<void> => {
    isCopied.value = await copy();
    setTimeout(() => {
      isCopied.value = false;
    }, COPIED_MILLISECONDS);
  };
  return (
    <Button
      label={label}
      hint="as a briefing"
      icon={isCopied.value ? Check : Copy}
      class={isCopied.value ? "copy done" : "copy"}
      disabled={disabled}
      onClick={onClick}
    />
  );
}
