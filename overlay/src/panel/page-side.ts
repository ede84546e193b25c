// The panel's dealings with the page side: it tells it what to show, and weighs what it proposes.
import { batch, effect } from "@preact/signals";
import { isMarkingTool } from "../keys";
import { type FromPage, type ShownShape, UNSAVED } from "../messages";
import type { Controls } from "./controls";

export function directPageSide(controls: Controls): void {
  const { page, review, drafts } = controls;
  page.listen((message) => consider(message, controls));
  effect(() => page.send({ type: "shapes", shapes: shapesOf(controls) }));
  effect(() => {
    const open = drafts.open.value?.subject.value ?? null;
    const isCurrentTab = review.situation.value?.is_current_tab ?? true;
    page.send({
      type: "mode",
      mode: {
        tool: controls.tool.value,
        open,
        isEngaged: controls.isEngaged,
        canSend: review.ticked.value.length > 0,
        isCurrentTab,
        isPaused: controls.isPaused.value,
      },
    });
  });
}

/** What could store, reword, send or erase a mark needs the reviewer's act in the panel first. */
async function consider(message: FromPage, controls: Controls): Promise<void> {
  const { page, review, linking } = controls;
  if (linking.isOn && (message.type === "placed" || message.type === "picked")) await linking.settled;
  switch (message.type) {
    case "shortcut":
      if (isMarkingTool(message.shortcut)) controls.takeAsTold(message.shortcut);
      else if (message.shortcut === "review" || message.shortcut === "escape")
        controls.perform(message.shortcut);
      else if (message.shortcut === "send" || message.shortcut === "undo")
        controls.splitChord.told(message.shortcut);
      break;
    case "placed":
      await place(message, controls);
      if (message.capture) page.send({ type: "unveil", reason: message.placement.anchor.token });
      break;
    case "moved": {
      const { id, placement } = message;
      const isMoved = review.marks.value.get(id)?.shape && (await review.move(id, placement));
      if (!isMoved) page.send({ type: "shapes", shapes: shapesOf(controls) });
      page.send({ type: "unveil", reason: placement.anchor.token });
      break;
    }
    case "picked":
      if (!review.marks.value.get(message.id)?.shape) break;
      if (controls.tool.value === "erase") await review.erase([message.id]);
      else if (!linking.isOn || !(await linking.pick(message.id))) controls.edit(message.id);
      break;
    case "hovered":
    case "unhovered":
      controls.hovered.value = message.type === "hovered" ? message : null;
      break;
    case "detached":
      controls.detached.value = new Set(message.ids);
      break;
    case "spot":
      controls.spot.value = message.box;
      break;
    case "left":
      controls.closeNote();
      break;
    case "pose":
      await review.call(message);
      break;
    case "attend":
    case "in view":
      await review.call({ type: message.type });
      break;
    case "sighted":
      await review.call({ type: "report", ticket: message.ticket, sighting: message.sighting });
      page.send({ type: "unveil", reason: message.ticket });
  }
}

async function place(
  { placement, capture, gathers }: FromPage & { type: "placed" },
  controls: Controls,
): Promise<void> {
  const { drafts, linking } = controls;
  const open = drafts.open.value;
  const changesOpen = open?.places.value.some(({ anchor }) => anchor.token === placement.anchor.token);
  if (!controls.isMarking && !changesOpen) {
    controls.page.send({ type: "shapes", shapes: shapesOf(controls) });
    return;
  }
  await batch(() => {
    if (gathers === true) controls.gather();
    const joined = changesOpen || gathers === true ? open : undefined;
    return (linking.isOn ? linking.note() : (joined ?? drafts.begin())).place(placement, capture === true);
  });
}

function shapesOf({ review, drafts }: Controls): ShownShape[] {
  const threadOf = (id: number): string => `group ${review.marks.value.get(id)?.group ?? `of ${id}`}`;
  const hidesSent = review.hidesSent.value;
  const stored = review.here.value.flatMap(
    ({ id, status, shape, author, unread, accepted, after, retired }) => {
      // A retired mark comes back for its note box, and for a reply that is still to be read.
      const hasLeft = retired && id !== drafts.open.value?.subject.value && !(unread && status === "sent");
      const isHidden = hasLeft || accepted || (hidesSent && status !== "draft" && !unread);
      const isAwaited = (status === "resolved" || (retired && status === "sent")) && after !== "changed";
      const look = { isHidden, isAwaited, isAgents: author === "agent", isUnread: unread };
      return shape ? { ...shape, ...look, id, status, thread: threadOf(id) } : [];
    },
  );
  const unsaved = drafts.all.value.flatMap(({ key, places, marks }) => {
    const [first] = marks.value;
    const thread = first === undefined ? `draft ${key}` : threadOf(first);
    return places.value.map(({ kind, box, strokes, anchor, frame }): ShownShape => {
      return { kind, box, strokes, anchor, frame, thread, ...UNSAVED };
    });
  });
  return [...stored, ...unsaved];
}
