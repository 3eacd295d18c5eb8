// A button that imports files.

import { useRef } from "preact/hooks";
import type { RosterKey } from "../form/matchup";
import { chosenFiles } from "../project/incoming";
import { importFiles } from "../state/importFiles";

/** With `rosterOf`, the spreadsheet that is chosen becomes that roster. */
export function ChooseFiles({ label, rosterOf }: { label: string; rosterOf?: RosterKey }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    void importFiles(chosenFiles([...(currentTarget.files ?? [])]), rosterOf);
    // Or the same file could not be chosen again once it has changed.
    currentTarget.value = "";
  };
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}
