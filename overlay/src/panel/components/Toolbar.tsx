import { useSignal } from "@preact/signals";
import {
  BrushCleaning,
  Circle,
  Eraser,
  type IconNode,
  ListChecks,
  MessageCircle,
  Minus,
  MoveUpRight,
  Pause,
  Pencil,
  Square,
  Undo2,
} from "lucide";
import { useEffect } from "preact/hooks";
import type { ToolName } from "../../keys";
import type { Controls } from "../controls";
import { SECOND_PRESS_MILLISECONDS } from "../notices";
import { idsOf, type Review } from "../review";
import { keyFor, marksCount, withControl } from "../wording";
import { Button } from "./Button";
import { Grip } from "./Grip";
import { Widths } from "./Widths";

const TOOLS: [ToolName, string, IconNode, string][] = [
  [
    "comment",
    "Comment",
    MessageCircle,
    " · drag over text · arrow keys move the pick · hold Space to use the page",
  ],
  ["pencil", "Pencil", Pencil, ""],
  ["box", "Box", Square, ""],
  ["arrow", "Arrow", MoveUpRight, ""],
  ["erase", "Erase", Eraser, ""],
];

export function Toolbar({ controls }: { controls: Controls }) {
  const { review } = controls;
  const inHand = controls.tool.value;
  const isCollapsed = review.preferences.value.is_collapsed;
  const classes = `toolbar surface${isCollapsed ? " collapsed" : inHand ? " picking" : ""}`;
  return (
    <div class={classes} role="toolbar" aria-label="Annotate">
      {isCollapsed ? (
        <Button
          label="Expand the toolbar"
          icon={Circle}
          class={inHand || review.unsent.value.length || review.unread.value ? "lit" : ""}
          onClick={() => review.prefer({ is_collapsed: false })}
        />
      ) : (
        <>
          <div class="cluster">
            <Grip review={review} />
            {TOOLS.map(([tool, label, icon, more]) => (
              <Button
                key={tool}
                label={label}
                hint={keyFor(tool) + more}
                icon={icon}
                pressed={tool === inHand}
                onClick={() => controls.take(tool === inHand ? null : tool)}
              />
            ))}
            <ClearAll controls={controls} />
            <Button
              label="Undo"
              hint={withControl("Z")}
              icon={Undo2}
              disabled={!review.situation.value?.can_undo}
              onClick={() => review.undo()}
            />
            <Button
              label="Pause"
              hint="animations and video"
              icon={Pause}
              class="soft"
              pressed={controls.isPaused.value}
              onClick={() => {
                controls.isPaused.value = !controls.isPaused.value;
              }}
            />
          </div>
          <div class="cluster">
            <Widths review={review} />
            <ReviewButton
              review={review}
              isOpen={controls.isListOpen.value}
              onClick={() => controls.toggleList()}
            />
            <Button label="Collapse the toolbar" icon={Minus} onClick={() => controls.collapse()} />
          </div>
        </>
      )}
    </div>
  );
}

function ReviewButton({ review, isOpen, onClick }: { review: Review; isOpen: boolean; onClick: () => void }) {
  const here = review.unsent.value.filter(({ shape }) => shape).length;
  const unread = review.unread.value;
  const elsewhere = review.unsent.value.length - here;
  return (
    <Button
      label={elsewhere ? `Unsent: ${here} here, ${elsewhere} on other pages` : "Review and send"}
      hint={keyFor("review")}
      icon={ListChecks}
      class={review.situation.value?.agent === "working" ? "worded review busy" : "worded review"}
      expanded={isOpen}
      onClick={onClick}
    >
      Review {here + elsewhere > 0 && <span class="count">{elsewhere ? `${here}+${elsewhere}` : here}</span>}
      {unread > 0 && (
        <span class="count news" role="img" aria-label={`${unread} unread`}>
          {unread}
        </span>
      )}
    </Button>
  );
}

/** The first press shows how many marks would go. It keeps its size, so that the second lands on it too. */
function ClearAll({ controls }: { controls: Controls }) {
  const { review } = controls;
  const isArmed = useSignal(false);
  const count = review.here.value.length;
  useEffect(() => {
    if (!isArmed.value) return;
    const timer = setTimeout(() => {
      isArmed.value = false;
    }, SECOND_PRESS_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      review.notices.dismiss("asking");
    };
  }, [isArmed.value]);

  const onClick = async (): Promise<void> => {
    isArmed.value = !isArmed.value;
    controls.closeNote();
    await controls.drafts.settled();
    const ids = idsOf(review.here.value);
    if (!isArmed.value) await review.erase(ids);
    else
      review.notices.show({
        kind: "asking",
        text: `Press again to clear ${marksCount(ids.length)} from this page.`,
      });
  };
  return isArmed.value ? (
    <Button label="Clear all" icon={BrushCleaning} class="primary armed" onClick={onClick}>
      <span class="unseen">Clear all</span> {count}
    </Button>
  ) : (
    <Button label="Clear all" hint="on this page" icon={BrushCleaning} disabled={!count} onClick={onClick} />
  );
}
