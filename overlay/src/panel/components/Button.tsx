import { useSignal } from "@preact/signals";
import type { IconNode } from "lucide";
import { type ComponentChildren, h } from "preact";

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
  keys?: string;
  icon: IconNode;
  class?: string;
  pressed?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

export function Button({ label, keys, icon, pressed, expanded, children, onClick, ...rest }: ButtonProps) {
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
      onClick={() => {
        setTip(false);
        onClick();
      }}
      onPointerEnter={() => setTip(true)}
      onPointerLeave={() => setTip(false)}
      onFocus={({ currentTarget }) => setTip(currentTarget.matches(":focus-visible"))}
      onBlur={() => setTip(false)}
    >
      <Icon shape={icon} />
      {children}
      {hasTip.value && !rest.disabled && (
        <span class="tip surface" aria-hidden="true">
          {label} {keys && <kbd>{keys}</kbd>}
        </span>
      )}
    </button>
  );
}
