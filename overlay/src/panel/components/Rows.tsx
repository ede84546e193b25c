import { useSignal } from "@preact/signals";
import { Check, Copy, Image } from "lucide";
import type { ComponentChildren } from "preact";
import type { MarkView } from "../../protocol";
import type { Controls } from "../controls";
import { idsOf, type Members } from "../review";
import { Button, Icon } from "./Button";
import { Thumbnail } from "./Thumbnail";

const COPIED_MILLISECONDS = 1500;
const STATUS_WORDS = { draft: "", sent: "", resolved: "Resolved", dismissed: "Dismissed" };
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
  return (
    <li class={`row ${mark.status}`}>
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
          <span class="count">{ids.length > 2 ? `${mark.id}, …` : ids.join(", ")}</span>
        </span>
        <Said mark={mark}>
          <span class="where quiet">
            <bdi>{mark.page}</bdi> ·{" "}
            <bdi>{members.length > 1 ? `${members.length} places` : mark.subject}</bdi>
          </span>
        </Said>
      </button>
      <CopyButton label={`Copy mark ${ids.join(", ")}`} copy={() => review.copy(ids)} />
    </li>
  );
}

/** What the reviewer said of a mark, and what the agent made of it. */
export function Said({ mark, children }: { mark: MarkView; children?: ComponentChildren }) {
  return (
    <span class={`said ${mark.status}`}>
      <span class={mark.note ? "words" : "words quiet"} dir="auto">
        {mark.note || KIND_WORDS[mark.kind]} {mark.references.length > 0 && <Icon shape={Image} />}
      </span>
      {children}
      {(mark.reply || STATUS_WORDS[mark.status]) && (
        <span class="reply">
          <b>{STATUS_WORDS[mark.status]}</b> <bdi>{mark.reply}</bdi>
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
