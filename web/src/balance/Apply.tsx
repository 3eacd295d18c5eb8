// The button that puts a search's values into the scenario, while they still hold for it.

import { useState } from "preact/hooks";
import type { Project } from "../project/project";
import { project } from "../state/currentProject";
import { type Applied, applyValues, lastApplied } from "../state/search";
import { reportingErrors } from "../state/view";
import { statInWords } from "./stats";

/** The values hold for `to`, and for no other project. */
export function Apply({ label, to, values }: { label: string; to: Project; values: [string, string][] }) {
  const [applied, setApplied] = useState<Applied>();
  if (applied?.project === project.value) {
    const left = values
      .filter(([key]) => applied.unplaced.includes(key))
      .map(([key, value]) => `${statInWords(key)} ${value}`);
    return (
      <p role="status" class={left.length > 0 ? "help warning" : "help"}>
        {left.length < values.length && "Applied. Undo takes it back. "}
        {left.length > 0 && `These share their place with other values, so set them yourself: ${left.join("; ")}.`}
      </p>
    );
  }
  return (
    <p class="actions">
      <button
        class="primary"
        disabled={to !== project.value}
        onClick={() => void reportingErrors(async () => setApplied(await applyValues(values)))}
      >
        {label}
      </button>
    </p>
  );
}

/** Marks what was found for a scenario that has since been changed, other than by applying it. */
export const ChangedSince = ({ searched }: { searched: Project }) =>
  ![searched, lastApplied.value].includes(project.value) && (
    <p class="help warning">This was found before the scenario's last change.</p>
  );
