import { useSignal } from "@preact/signals";
import { FileCode } from "lucide";
import { useEffect } from "preact/hooks";
import type { Controls } from "../controls";
import type { Draft } from "../draft";
import { Button } from "./Button";

/** Where the element that the note box points at is written. Nothing shows if that is not known. */
export function SourceLine({ draft, controls }: { draft: Draft; controls: Controls }) {
  const line = useSignal<string | null>(null);
  const { review, spot } = controls;
  const subject = { draft: draft.key, subject: draft.subject.value };

  useEffect(() => {
    let isCurrent = true;
    void review.call({ type: "find source", ...subject }).then(({ text }) => {
      if (!isCurrent || text === line.value) return;
      line.value = text;
      // The box has another height now, and places itself anew when its spot changes.
      spot.value = { ...spot.value };
    });
    return () => {
      isCurrent = false;
    };
  }, [draft, subject.subject, draft.places.value, draft.mark?.token]);

  const open = async (): Promise<void> => {
    draft.error.value = (await review.call({ type: "open source", ...subject })).error;
  };
  return line.value === null ? null : (
    <p class="source quiet">
      <span>
        <bdi>{line.value}</bdi>
      </span>
      <Button label="Open in your editor" icon={FileCode} onClick={open} />
    </p>
  );
}
