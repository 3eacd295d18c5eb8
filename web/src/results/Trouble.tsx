// An error: what, where, and how to mend it.

import type { ComponentChildren } from "preact";
import type { Problem } from "../engine/protocol";
import { Advised } from "./Advised";

/** A spreadsheet's name for a column: A for 1, and AA for 27. */
const letters = (column: number): string =>
  column === 0 ? "" : letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

function where(place: NonNullable<Problem["place"]>): string {
  return "start" in place
    ? `${place.file}, line ${place.start[0]}`
    : `${place.file}, row ${place.row}, column ${letters(place.column)}`;
}

interface Props {
  problem: Problem;
  /** Whether the input has changed since. */
  isOld?: boolean;
  children?: ComponentChildren;
}

export function Trouble({ problem: { message, notes, help, place }, isOld = false, children }: Props) {
  return (
    <div class={isOld ? "trouble old" : "trouble"} role="alert">
      {[message, ...notes, help ?? ""].filter(Boolean).map((text, index) => (
        <p key={index} class={text.startsWith("`") ? "" : "sentence"}>
          <Advised {...{ text, isOld }} about={`${message} ${place?.file ?? ""}`} />
        </p>
      ))}
      <p class="actions">
        {place && <span class="help">{where(place)}</span>}
        {children}
      </p>
    </div>
  );
}
