// One of the engine's messages, in the form's words unless the text is open, with a button after each suggestion that
// the page can carry out.

import { TextWithCode } from "../app/TextWithCode";
import { fixesIn } from "../form/fixes";
import { inFormWords, inPageWords } from "../form/wording";
import { edit, readScenario } from "../state/currentProject";
import { matchups } from "../state/matchups";
import { mode, inputView } from "../state/view";

export function Message({ text, about = "", isOld = false }: { text: string; about?: string; isOld?: boolean }) {
  const fixes = fixesIn(text, about, matchups.value, readScenario);
  const worded = mode.value === "log" ? String : inputView.value === "text" ? inPageWords : inFormWords;
  return (
    <>
      {fixes.map(({ end, edits }, index) => (
        <span key={end}>
          <TextWithCode text={worded(text.slice(fixes[index - 1]?.end, end))} />{" "}
          <button class="primary fix" disabled={isOld} onClick={() => edit(edits)}>
            {edits.every(({ path }) => path.at(-1) === "bad_rows") ? "Skip the bad rows" : "Do this for me"}
          </button>
        </span>
      ))}
      <TextWithCode text={worded(text.slice(fixes.at(-1)?.end))} />
    </>
  );
}
