import { useSignal } from "@preact/signals";
import type { IconNode } from "lucide";
import { type ComponentChildren, h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { centre, clamp } from "../../geometry";

const TIP_GAP = 12;
const TIP_MARGIN = 4;

export function Icon({ shape }: { shape: IconNode }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {shape.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

interface ButtonProps {
  /** Its tooltip, and its name unless it shows words of its own. */
  label: string;
  /** Follows the label in the tooltip: its keys, or more about it. */
  hint?: string;
  icon: IconNode;
  class?: string;
  pressed?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  onClick?: () => void;
  onPointerDown?: (event: PointerEvent) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children?: ComponentChildren;
}

export function Button({ label, hint, icon, pressed, expanded, children, onClick, ...rest }: ButtonProps) {
  const hasTip = useSignal(false);
  const setTip = (isShown: boolean): void => {
    hasTip.value = isShown;
  };
  return (
    <button
      {...rest}
      type="button"
      aria-label={children ? undefined : label}
      aria-pressed={pressed}
      aria-expanded={expanded}
      onClick={({ currentTarget, detail }) => {
        setTip(false);
        // After a mouse click, Space and Enter must not press the button again.
        if (detail) currentTarget.blur();
        onClick?.();
      }}
      onPointerEnter={() => setTip(true)}
      onPointerLeave={() => setTip(false)}
      onGotPointerCapture={() => setTip(false)}
      onFocus={({ currentTarget }) => setTip(currentTarget.matches(":focus-visible"))}
      onBlur={() => setTip(false)}
    >
      <Icon shape={icon} />
      {children}
      {hasTip.value && !rest.disabled && (
        <Tip>
          {label} {hint && <kbd>{hint}</kbd>}
        </Tip>
      )}
    </button>
  );
}

/** Above its button, or below where there is no room. */
function Tip({ children }: { children: ComponentChildren }) {
  const tip = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const button = tip.current?.parentElement?.getBoundingClientRect();
    if (!tip.current || !button) return;
    const { width, height } = tip.current.getBoundingClientRect();
    const above = button.top - TIP_GAP - height;
    const left = clamp(centre(button).x - width / 2, TIP_MARGIN, innerWidth - TIP_MARGIN - width);
    tip.current.style.cssText = `left:${left}px;top:${above >= TIP_MARGIN ? above : button.bottom + TIP_GAP}px`;
  });
  return (
    <span ref={tip} class="tip surface" aria-hidden="true">
      {children}
    </span>
  );
}
