// The page: inputs on one side, and what comes of them on the other.

import { Balance } from "../balance/Balance";
import { Files } from "../editor/Files";
import { Form } from "../form/Form";
import { LogInputs, LogResult } from "../log/Log";
import { CaseDialog } from "../results/CaseDialog";
import { Results } from "../results/Results";
import { dialog, isEnlarged, mode, inputView } from "../state/view";
import { duplicateProject, undoHistory, openCount, undoOrRedo } from "../state/currentProject";
import { Notice } from "./Notice";
import { OpenDialog } from "./OpenDialog";
import { FirstScreen } from "./Questions";
import { ShareDialog } from "./ShareDialog";

function Switch<T extends string>({
  label,
  state,
  choices,
}: {
  label: string;
  state: { value: T };
  choices: Record<T, string>;
}) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {(Object.keys(choices) as T[]).map((choice) => (
        <button key={choice} aria-pressed={state.value === choice} onClick={() => (state.value = choice)}>
          {choices[choice]}
        </button>
      ))}
    </div>
  );
}

function Inputs() {
  const { past, future } = undoHistory.steps.value;
  return (
    <>
      <div class="bar">
        <Switch label="View" state={inputView} choices={{ form: "Form", balance: "Balance", text: "Text" }} />
        <button class="quiet" disabled={past.length === 0} onClick={() => undoOrRedo(-1)}>
          Undo
        </button>
        <button class="quiet" disabled={future.length === 0} onClick={() => undoOrRedo(1)}>
          Redo
        </button>
        <button class="quiet" title="Keep this as it is, and go on in a copy" onClick={duplicateProject}>
          Duplicate
        </button>
      </div>
      <div class="scroll" key={`${openCount.value} ${inputView.value}`}>
        {inputView.value === "form" ? <Form /> : inputView.value === "balance" ? <Balance /> : <Files />}
      </div>
    </>
  );
}

export function App() {
  const [isLog, shown] = [mode.value === "log", dialog.value];
  return (
    <>
      <header class="top">
        <button class="skip" onClick={() => document.querySelector<HTMLElement>(".result")?.focus()}>
          Go to the result
        </button>
        <h1>tohit</h1>
        <Switch label="Job" state={mode} choices={{ scenario: "Scenario", log: "Combat log" }} />
        <button onClick={() => (dialog.value = "open")}>Open</button>
        {!isLog && (
          <button class="primary" onClick={() => (dialog.value = "share")}>
            Share
          </button>
        )}
      </header>
      <Notice />
      <FirstScreen />
      <main class={`${isEnlarged.value ? "enlarged" : ""} ${!isLog && inputView.value === "text" ? "writing" : ""}`}>
        <div class="pane inputs" role="region" aria-label="Inputs">
          {isLog ? <LogInputs /> : <Inputs />}
        </div>
        <button class="handle" onClick={() => (isEnlarged.value = !isEnlarged.value)}>
          {isEnlarged.value ? "▴ Show the inputs" : "▾ Enlarge the result"}
        </button>
        <div class="pane result" role="region" aria-label="Result" tabIndex={-1}>
          {isLog ? <LogResult /> : <Results key={openCount.value} />}
        </div>
      </main>
      {shown === "open" && <OpenDialog />}
      {shown === "share" && <ShareDialog />}
      {typeof shown === "object" && <CaseDialog number={shown.case} />}
    </>
  );
}
