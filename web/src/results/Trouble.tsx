// An error: what, where, and how to mend it.

import type { ComponentChildren } from "preact";
import type { Problem } from "../engine/protocol";
import { Prose } from "../shell/Prose";

function where(place: NonNullable<Problem["place"]>): string {
  return "start" in place
    ? `${place.file}, line ${place.start[0]}`
    : `${place.file}, row ${place.row}, column ${place.column}`;
}

export function Trouble({
  problem: { message, notes, help, place },
  children,
}: {
  problem: Problem;
  children?: ComponentChildren;
}) {
  return (
    <div class="trouble" role="alert">
      {[message, ...notes, help ?? ""].filter(Boolean).map((line, index) => (
        <p key={index}>
          <Prose text={line} />
        </p>
      ))}
      <p class="actions">
        {place && <span class="help">{where(place)}</span>}
        {children}
      </p>
    </div>
  );
}
