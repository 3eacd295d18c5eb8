// A part of the form that folds away.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

interface PanelProps {
  summary: ComponentChildren;
  /** It opens when this becomes true. Only the user shuts it, so it never goes from under their hands. */
  isNeeded?: boolean;
  kind?: string;
  label?: string;
  children: ComponentChildren;
}

export function Panel({ summary, isNeeded = false, kind = "settings", label, children }: PanelProps) {
  const [isOpen, setOpen] = useState(isNeeded);
  useLayoutEffect(() => void (isNeeded && setOpen(true)), [isNeeded]);
  return (
    <details
      class={kind}
      aria-label={label}
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
