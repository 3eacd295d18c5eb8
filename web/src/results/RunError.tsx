// The error of the scenario that is open, with the way to its place.

import { ChooseFiles } from "../app/ChooseFiles";
import { placeInForm } from "../form/wording";
import { allFiles } from "../project/project";
import { project, scenario } from "../state/currentProject";
import { errorPath } from "../state/errorPlace";
import { runner } from "../state/results";
import { openMatchup, showFile, inputView } from "../state/view";
import { ErrorMessage } from "./ErrorMessage";

function showInForm() {
  const [list, index, key] = errorPath.value ?? [];
  if (list === "matchup" && typeof index === "number") openMatchup.value = index;
  inputView.value = list === "vary" || key === "expect" ? "balance" : "form";
  // Its panel opens first.
  setTimeout(() => {
    const marked = document.querySelector(".inputs .has-error") ?? document.querySelector(".inputs .faulty");
    marked?.scrollIntoView({ block: "center" });
    marked?.querySelector<HTMLElement>("input, select")?.focus();
  }, 50);
}

export function RunError() {
  const error = runner.error.value;
  if (!error) return null;
  const { problem } = error;
  const file = allFiles(project.value).find(({ name }) => name === problem.place?.file);
  const path = inputView.value === "text" ? undefined : errorPath.value;
  return (
    <ErrorMessage
      problem={problem}
      isOld={error.project !== project.value}
      where={path && placeInForm(scenario.value ?? {}, path)}
    >
      {(path ?? (inputView.value !== "text" && problem.place && "row" in problem.place)) && (
        <button onClick={showInForm}>Show in the form</button>
      )}
      {file && <button onClick={() => showFile(file.name)}>Show in the text</button>}
      {problem.message.startsWith("there is no file") && <ChooseFiles label="Add the file…" />}
    </ErrorMessage>
  );
}
