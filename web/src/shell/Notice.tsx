// What the page has to tell or ask, above all else.

import { place, unplaced } from "../state/bring";
import { notice } from "../state/view";
import { project } from "../state/work";

export function Notice() {
  const { scenario, files } = project.value;
  const sheet = unplaced.value.find(
    (sheet) => files.some(({ name }) => name === sheet) && !scenario.text.includes(`"${sheet}"`),
  );
  return (
    <>
      {notice.value && (
        <div class="notice" role="alert">
          <p>{notice.value}</p>
          <button onClick={() => (notice.value = "")}>Dismiss</button>
        </div>
      )}
      {sheet && (
        <div class="notice" role="alert">
          <p>What are the rows of {sheet}?</p>
          <span class="actions">
            <button onClick={() => place(sheet, "attacker")}>Attackers</button>
            <button onClick={() => place(sheet, "defender")}>Defenders</button>
            <button onClick={() => place(sheet)}>Not now</button>
          </span>
        </div>
      )}
    </>
  );
}
