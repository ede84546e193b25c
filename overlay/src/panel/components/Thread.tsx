import { Check, CornerDownLeft, RotateCcw } from "lucide";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isPlainEnter } from "../../keys";
import type { MarkView } from "../../protocol";
import type { Controls } from "../controls";
import type { Draft } from "../draft";
import { isClosed } from "../review";
import { STATUS_WORDS } from "../wording";
import { Button } from "./Button";
import { Slider } from "./Slider";

interface ThreadProps {
  mark: MarkView;
  draft: Draft;
  controls: Controls;
  field: RefObject<HTMLTextAreaElement | null>;
}

/** What agent and reviewer have said about a mark, and the reviewer's next word. */
export function Thread({ mark, draft, controls, field }: ThreadProps) {
  const log = useRef<HTMLDivElement>(null);
  const { id, replies, status, unread } = mark;
  const { answer } = draft.words.value;
  const reopens = isClosed(status);
  const mayAccept = status !== "draft" && !mark.awaits_agent && !mark.accepted;

  useEffect(() => {
    if (unread) void controls.review.call({ type: "read", id });
  }, [id, unread]);
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [replies.length]);

  const send = (): void => (answer.trim() ? void controls.answer() : field.current?.focus());
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    if (answer.trim()) send();
    else controls.closeNote();
  };
  return (
    <div class="thread">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it. */}
      <div class={`log said ${status}`} ref={log} role="log" aria-label="Replies" tabIndex={0}>
        {replies.map(({ author, text }, index) => (
          <p key={index} class={`reply by-${author}`}>
            <b>{author === "agent" ? "Agent" : "You"}</b> <bdi>{text}</bdi>
          </p>
        ))}
      </div>
      {reopens && (
        <p class={`said ${status}`}>
          <b>
            {STATUS_WORDS[status]}
            {mark.accepted && " and accepted"}
          </b>
        </p>
      )}
      {mark.after && <Slider key={id} mark={mark} review={controls.review} />}
      <div class="answer">
        <textarea
          ref={field}
          aria-label="Reply"
          dir="auto"
          rows={1}
          placeholder={reopens ? "What is still wrong?" : "Reply to the agent"}
          value={answer}
          onInput={({ currentTarget }) => draft.write({ answer: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <Button
          label={reopens ? "Send it back with these words" : "Send these words"}
          hint="Enter"
          icon={reopens ? RotateCcw : CornerDownLeft}
          class={answer.trim() ? "worded primary" : "worded"}
          onClick={send}
        >
          {reopens ? "Reopen" : "Reply"}
        </Button>
        {mayAccept && !answer.trim() && (
          <Button
            label="Take it off the page"
            icon={Check}
            class="worded primary"
            onClick={() => controls.accept(id)}
          >
            Accept
          </Button>
        )}
      </div>
    </div>
  );
}
