import { useSignal } from "@preact/signals";
import { type IconNode, Monitor, Smartphone, Tablet } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Review } from "../review";
import { Button } from "./Button";

/** Room for a window's frame. */
const FRAME = 16;

/** Sets the viewport's width. Pressed again, a button gives back the width from before. */
export function Widths({ review }: { review: Review }) {
  const current = useSignal(innerWidth);
  const own = useRef<number | null>(null);
  useEffect(() => {
    const measure = (): void => {
      current.value = innerWidth;
    };
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);

  const widths: [string, IconNode, number][] = [
    ["Phone width", Smartphone, 390],
    ["Tablet width", Tablet, 820],
    ["Desktop width", Monitor, Math.max(1025, Math.min(1440, screen.availWidth - FRAME))],
  ];
  // This frame is narrower than the viewport by the page's scrollbar.
  const isAt = (width: number): boolean => current.value <= width && current.value >= width - 20;
  const choose = (width: number): void => {
    if (!widths.some(([, , each]) => isAt(each))) own.current = current.value;
    void review.attempt({ type: "resize", width: isAt(width) ? (own.current ?? width) : width });
  };
  return widths.map(([label, icon, width]) => (
    <Button
      key={label}
      label={label}
      hint={`${width} px`}
      icon={icon}
      class="soft"
      pressed={isAt(width)}
      onClick={() => choose(width)}
    />
  ));
}
