// The questions that people come with. Each opens an example that is ready to change.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { defaultExample, exampleNamed } from "../project/examples";
import { openProject, undoHistory } from "../state/currentProject";
import { openExampleLog } from "../state/log";
import { mode, inputView } from "../state/view";

const inForm = (example: string) => () => {
  openProject(exampleNamed(example));
  inputView.value = "form";
};

const QUESTIONS: [question: string, about: string, open: () => void][] = [
  ["Will I hit?", "A d20 against armour", inForm("will-i-hit.toml")],
  ["How long to kill?", "Three weapons against one monster", inForm("time-to-kill.toml")],
  ["Who wins?", "A party against a warband", inForm("who-wins.toml")],
  ["Is this game's luck fair?", "A log of real attacks", openExampleLog],
];

export function Questions({ children }: { children?: ComponentChildren }) {
  return (
    <nav class="questions" aria-label="Start from a question">
      {QUESTIONS.map(([question, about, open]) => (
        <button key={question} aria-label={question} onClick={open}>
          <b>{question}</b> <span>{about}</span>
        </button>
      ))}
      {children}
    </nav>
  );
}

/** They stay above the opening example while it is changed, so that the form does not move under the hand. */
export function FirstScreen() {
  const [isDismissed, setDismissed] = useState(false);
  const { past, present } = undoHistory.steps.value;
  if (isDismissed || mode.value === "log" || (past[0] ?? present) !== defaultExample) return null;
  return (
    <Questions>
      <button
        class="quiet"
        aria-label="Hide the questions"
        title="They are under “Open” too"
        onClick={() => setDismissed(true)}
      >
        ×
      </button>
    </Questions>
  );
}
