import { Check, CircleQuestionMark, Link, Trash2, X } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isPlainEnter } from "../../keys";
import { placeBeside } from "../beside";
import { pastedFiles } from "../clipboard";
import type { Controls } from "../controls";
import type { Draft } from "../draft";
import { withControl } from "../wording";
import { Breadcrumb } from "./Breadcrumb";
import { Button } from "./Button";
import { Slider } from "./Slider";
import { SourceLine } from "./SourceLine";
import { Thread } from "./Thread";
import { Thumbnail } from "./Thumbnail";

const GAP = 12;

export function NoteBox({ draft, controls }: { draft: Draft; controls: Controls }) {
  const box = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const answerField = useRef<HTMLTextAreaElement>(null);
  const { review } = controls;
  const { note, references, is_question } = draft.words.value;
  const spot = controls.spot.value;
  const places = draft.places.value;
  const { stored, mark } = draft;
  const focus = (): void => {
    // A reply that arrives while the note is being changed must not take the keys.
    const isInNote = document.activeElement === field.current;
    ((!isInNote && answerField.current) || field.current)?.focus({ preventScroll: true });
  };

  useLayoutEffect(() => {
    focus();
    addEventListener("focus", focus);
    return () => removeEventListener("focus", focus);
  }, [places, draft.subject.value, references, is_question, controls.linking.step.value]);
  useLayoutEffect(() => {
    const place = (): void => void (box.current && placeBeside(box.current, spot, GAP));
    place();
    // Pictures come late.
    const sizes = new ResizeObserver(place);
    if (box.current) sizes.observe(box.current);
    return () => sizes.disconnect();
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    controls.closeNote();
  };
  const attach = (event: Event, files: File[]): void => {
    if (!files.length) return;
    event.preventDefault();
    draft.attach(files);
  };

  const count = places.length + stored.length;
  const remarks = [
    count > 1 && `One note about ${count} places.`,
    controls.linking.isOn &&
      "Still linking: these words are for all of them. Press Done to start another note.",
    is_question && !draft.hasThread && "A question: the agent replies, and changes nothing.",
    !draft.hasThread &&
      stored.some(({ status }) => status !== "draft") &&
      "A change puts it back in To send.",
  ].filter(Boolean);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: pasting into the field does what dropping does.
    <div
      class={controls.isGathering.value ? "note aside" : "note surface"}
      ref={box}
      onPointerEnter={({ buttons }) => !buttons && controls.gather()}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attach(event, [...(event.dataTransfer?.files ?? [])])}
    >
      <div class="scroller">
        <div>
          <div class="entry">
            <textarea
              ref={field}
              aria-label="Note"
              dir="auto"
              rows={1}
              placeholder={placeholderFor(draft)}
              value={note}
              onInput={({ currentTarget }) => draft.write({ note: currentTarget.value })}
              onKeyDown={onKeyDown}
              onPaste={(event) => attach(event, pastedFiles(event.clipboardData))}
            />
            <div class="actions">
              <Button
                label="Question"
                hint="ask for a reply, and no change"
                icon={CircleQuestionMark}
                class="soft"
                pressed={is_question}
                onClick={() => draft.write({ is_question: !is_question })}
              />
              <Button
                label="Link"
                hint="more places to this note, or Shift-click them"
                icon={Link}
                onClick={() => controls.linking.start()}
              />
              <Button label="Delete" icon={Trash2} onClick={() => controls.drafts.deleteSubject()} />
              <Button
                label="Save"
                hint={`Enter, or ${withControl("Enter")} to send`}
                icon={Check}
                class={draft.hasThread ? "" : "primary"}
                onClick={() => controls.closeNote()}
              />
            </div>
          </div>
          <Breadcrumb draft={draft} controls={controls} />
          <SourceLine draft={draft} controls={controls} />
          {references.length > 0 && (
            <div class="references">
              {references.map((name) => (
                <span key={name} class="reference">
                  <Thumbnail of={name} review={review} />
                  <Button
                    label="Remove the picture"
                    icon={X}
                    onClick={() => draft.write({ references: references.filter((other) => other !== name) })}
                  />
                </span>
              ))}
            </div>
          )}
          {mark && draft.hasThread && (
            <Thread mark={mark} draft={draft} controls={controls} field={answerField} />
          )}
          {mark?.after && !draft.hasThread && (
            <div class="thread">
              <Slider mark={mark} review={review} />
            </div>
          )}
          {remarks.length > 0 && <p class="remark quiet">{remarks.join(" ")}</p>}
          {draft.error.value && (
            <p class="remark problem" role="alert">
              {draft.error.value}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}

function placeholderFor({ stored, words, places }: Draft): string {
  if (stored[0]?.author === "agent") return "The agent's pin";
  if (words.value.is_question) return "What is your question?";
  return places.value.at(-1)?.kind === "stroke" ? "Add words, or keep drawing" : "What should change?";
}
