import { Check, CircleAlert, Eye, Moon, X } from "lucide";
import type { Notices } from "../notices";
import type { Review } from "../review";
import { Button, Icon } from "./Button";

const ICONS = { done: Check, asleep: Moon, error: CircleAlert };

export function NoticeBar({ notices }: { notices: Notices }) {
  const notice = notices.current.value;
  if (!notice) return null;
  return (
    <div class={`message surface ${notice.kind}`} role={notice.kind === "done" ? "status" : "alert"}>
      <Icon shape={ICONS[notice.kind]} />
      <p>{notice.text}</p>
      {notice.kind !== "done" && <Button label="Dismiss" icon={X} onClick={() => notices.dismiss()} />}
    </div>
  );
}

export function AccessRequest({ origin, review }: { origin: string; review: Review }) {
  return (
    <div class="message surface" role="alert">
      <Icon shape={Eye} />
      <p>
        The agent asks for access to <b>{origin}</b>
      </p>
      <Button
        label="Until the server stops"
        icon={Check}
        class="worded primary"
        onClick={() => review.answer(origin, true)}
      >
        Allow
      </Button>
      <Button label="Refuse" icon={X} onClick={() => review.answer(origin, false)} />
    </div>
  );
}
