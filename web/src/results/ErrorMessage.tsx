// An error: what, where, and how to mend it.

import type { ComponentChildren } from "preact";
import type { Problem } from "../engine/protocol";
import { Message } from "./Message";
import { placeText } from "./place";

interface ErrorMessageProps {
  problem: Problem;
  /** Whether the input has changed since. */
  isOld?: boolean;
  /** What to call its place, if not by its file and line. */
  where?: string;
  children?: ComponentChildren;
}

export function ErrorMessage({
  problem: { message, notes, help, place },
  isOld = false,
  where,
  children,
}: ErrorMessageProps) {
  return (
    <div class={isOld ? "error old" : "error"} role="alert">
      {[message, ...notes, help ?? ""].filter(Boolean).map((text, index) => (
        <p key={index} class={/^`|^\S+\.\w+\b/.test(text) ? "" : "sentence"}>
          <Message {...{ text, isOld }} about={`${message} ${place?.file ?? ""}`} />
        </p>
      ))}
      <p class="actions">
        {place && <span class="help">{where ?? placeText(place)}</span>}
        {children}
      </p>
    </div>
  );
}
