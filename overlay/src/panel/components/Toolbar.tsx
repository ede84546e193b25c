import { Eraser, type IconNode, ListChecks, MessageCircle, Pencil } from "lucide";
import type { ToolName } from "../../keys";
import type { Review } from "../review";
import { keyFor } from "../wording";
import { Button } from "./Button";

const TOOLS: [ToolName, string, IconNode][] = [
  ["comment", "Comment", MessageCircle],
  ["pencil", "Pencil", Pencil],
  ["erase", "Erase", Eraser],
];

export function Toolbar({ review }: { review: Review }) {
  const inHand = review.tool.value;
  const here = review.unsent.value.filter(({ shape }) => shape).length;
  const elsewhere = review.unsent.value.length - here;
  return (
    <div class={`toolbar surface${inHand ? " picking" : ""}`} role="toolbar" aria-label="Annotate">
      {TOOLS.map(([tool, label, icon]) => (
        <Button
          key={tool}
          label={label}
          keys={keyFor(tool)}
          icon={icon}
          pressed={tool === inHand}
          onClick={() => review.take(tool === inHand ? null : tool)}
        />
      ))}
      <span class="divider" />
      <Button
        label={elsewhere ? `Unsent: ${here} here, ${elsewhere} on other pages` : "Review and send"}
        keys={keyFor("review")}
        icon={ListChecks}
        class={review.situation.value?.agent === "working" ? "worded busy" : "worded"}
        expanded={review.isListOpen.value}
        onClick={() => review.toggleList()}
      >
        Review{" "}
        {here + elsewhere > 0 && <span class="count">{elsewhere ? `${here}+${elsewhere}` : here}</span>}
      </Button>
    </div>
  );
}
