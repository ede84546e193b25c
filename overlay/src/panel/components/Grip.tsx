import { useSignal } from "@preact/signals";
import { GripVertical } from "lucide";
import { clamp } from "../../geometry";
import type { Review } from "../review";
import { Button } from "./Button";

const KEY_STEP = 0.1;
const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Moves the toolbar, by dragging or by the arrow keys. */
export function Grip({ review }: { review: Review }) {
  const isDragging = useSignal(false);
  const { preferences } = review;

  const onPointerDown = (press: PointerEvent): void => {
    const grip = press.currentTarget as HTMLElement;
    const [bar, dock] = [".toolbar", ".dock"].map((name) => grip.closest(name)?.getBoundingClientRect());
    if (!bar || !dock) return;
    const start = preferences.value;
    const dragging = new AbortController();
    const follow = ({ x, y }: PointerEvent): void => {
      preferences.value = {
        ...start,
        x: clamp(start.x + (x - press.x) / Math.max(1, dock.width - bar.width), 0, 1),
        y: clamp(start.y + (y - press.y) / Math.max(1, dock.height - bar.height), 0, 1),
      };
    };
    const drop = (): void => {
      dragging.abort();
      isDragging.value = false;
      review.prefer({});
    };
    isDragging.value = true;
    grip.setPointerCapture(press.pointerId);
    addEventListener("pointermove", follow, { signal: dragging.signal });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, drop, { signal: dragging.signal });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const [across, down] = DIRECTIONS[event.key] ?? [0, 0];
    if (!across && !down) return;
    event.preventDefault();
    const { x, y } = preferences.value;
    review.prefer({ x: clamp(x + across * KEY_STEP, 0, 1), y: clamp(y + down * KEY_STEP, 0, 1) });
  };

  return (
    <>
      <Button
        label="Move the toolbar"
        hint="drag"
        icon={GripVertical}
        class="grip"
        onPointerDown={onPointerDown}
        onKeyDown={onKeyDown}
      />
      {isDragging.value && <span class="everywhere" />}
    </>
  );
}
