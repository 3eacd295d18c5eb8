// The notices and prompts at the top of the page.

import { assignSheet, unassignedSheets } from "../state/importFiles";
import { logAutosave } from "../state/log";
import { notice, prompts } from "../state/view";
import { project, scenarioAutosave } from "../state/currentProject";

export function Notice() {
  const { scenario, files } = project.value;
  const [prompt] = prompts.value;
  const sheet = unassignedSheets.value.find(
    (sheet) => files.some(({ name }) => name === sheet) && !scenario.text.includes(`"${sheet}"`),
  );
  return (
    <>
      {scenarioAutosave.hasFailed.value && (
        <p class="notice" role="alert">
          This browser cannot store your scenario, so a reload may lose it. Save it under “Share”.
        </p>
      )}
      {logAutosave.hasFailed.value && (
        <p class="notice" role="alert">
          This browser cannot store your log, so a reload may lose it. Keep a copy of it elsewhere.
        </p>
      )}
      {prompt && (
        <div class="notice" role="alert">
          <p>{prompt.text}</p>
          <span class="actions">
            {prompt.choices.map((choice) => (
              <button key={choice} onClick={() => prompt.answer(choice)}>
                {choice}
              </button>
            ))}
            <button onClick={() => prompt.answer()}>Cancel</button>
          </span>
        </div>
      )}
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
            <button onClick={() => assignSheet(sheet, "attacker")}>Attackers</button>
            <button onClick={() => assignSheet(sheet, "defender")}>Defenders</button>
            <button onClick={() => assignSheet(sheet, "units")}>Units for a battle</button>
            <button onClick={() => assignSheet(sheet)}>Not now</button>
          </span>
        </div>
      )}
    </>
  );
}
