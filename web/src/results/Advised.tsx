// A message, with a button after each of its suggestions that the page can carry out.

import { adviceIn } from "../form/advice";
import { matchups } from "../form/opened";
import { Prose } from "../shell/Prose";
import { edit, read } from "../state/work";

export function Advised({ text, about = "", isOld }: { text: string; about?: string; isOld: boolean }) {
  const advice = adviceIn(text, about, matchups.value, read);
  return (
    <>
      {advice.map(({ end, edits }, index) => (
        <span key={end}>
          <Prose text={text.slice(advice[index - 1]?.end, end)} />{" "}
          <button class="primary advice" disabled={isOld} onClick={() => edit(edits)}>
            Do this for me
          </button>
        </span>
      ))}
      <Prose text={text.slice(advice.at(-1)?.end)} />
    </>
  );
}
