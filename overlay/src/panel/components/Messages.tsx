import { Bot, BrushCleaning, Check, CircleAlert, Command, Eye, Link, Moon, Send, Unlink, X } from "lucide";
import type { Linking } from "../linking";
import { isBrief, type Notices } from "../notices";
import type { Review } from "../review";
import { Button, Icon } from "./Button";

const ICONS = {
  done: Check,
  undoable: Check,
  asking: BrushCleaning,
  again: Command,
  asleep: Moon,
  error: CircleAlert,
};

export function NoticeBar({ notices }: { notices: Notices }) {
  const notice = notices.current.value;
  if (!notice) return null;
  return (
    <div class={`message surface ${notice.kind}`} role={isBrief(notice) ? "status" : "alert"}>
      <Icon shape={ICONS[notice.kind]} />
      <p>{notice.text}</p>
      {!isBrief(notice) && <Button label="Dismiss" icon={X} onClick={() => notices.dismiss()} />}
    </div>
  );
}

export function FileFault({ review }: { review: Review }) {
  const fault = review.situation.value?.file_fault;
  if (!fault) return null;
  return (
    <div class="message surface error" role="alert">
      <Icon shape={CircleAlert} />
      <p>{fault}</p>
    </div>
  );
}

export function StatusLine({ review }: { review: Review }) {
  const line = review.situation.value?.status_line;
  if (!line) return null;
  return (
    <div class="message surface from-agent" role="status">
      <Icon shape={Bot} />
      <p dir="auto">{line}</p>
      <Button label="Dismiss" icon={X} onClick={() => review.attempt({ type: "dismiss status" })} />
    </div>
  );
}

export function AccessRequest({ origin, review }: { origin: string; review: Review }) {
  const answer = (allowed: boolean) => () => review.attempt({ type: "answer", origin, allowed });
  return (
    <div class="message surface" role="alert">
      <Icon shape={Eye} />
      <p>
        The agent asks for access to <b>{origin}</b>
      </p>
      <Button label="Until the server stops" icon={Check} class="worded primary" onClick={answer(true)}>
        Allow
      </Button>
      <Button label="Refuse" icon={X} onClick={answer(false)} />
    </div>
  );
}

export function Unconfirmed({ review }: { review: Review }) {
  const batches = review.situation.value?.unconfirmed ?? [];
  if (!batches.length) return null;
  return (
    <div class="message surface" role="alert">
      <Icon shape={CircleAlert} />
      <p>
        {batches.length === 1 ? `Batch ${batches[0]} is` : `${batches.length} batches are`} unconfirmed: the
        agent may have missed {batches.length === 1 ? "it" : "them"}.
      </p>
      <Button
        label="To whichever agent waits next"
        icon={Send}
        class="worded primary"
        onClick={() => review.attempt({ type: "resend", batches })}
      >
        Resend
      </Button>
    </div>
  );
}

export function LinkBanner({ linking }: { linking: Linking }) {
  const isUnlinking = linking.step.value === "unlinking";
  const size = linking.size.value;
  return (
    <section class="message banner surface" aria-label="Linking">
      <Icon shape={isUnlinking ? Unlink : Link} />
      <p>
        {isUnlinking
          ? "Click the mark to free."
          : `Click or make marks to link.${size > 1 ? ` ${size}\u00a0linked.` : ""}`}
      </p>
      <Button
        label="Free one mark"
        icon={Unlink}
        class="worded soft"
        pressed={isUnlinking}
        disabled={size < 2}
        onClick={() => linking.toggleUnlinking()}
      >
        Unlink
      </Button>
      <Button
        label="Stop linking"
        hint="Esc"
        icon={Check}
        class="worded primary"
        onClick={() => linking.end()}
      >
        Done
      </Button>
    </section>
  );
}
