// One case up close: how its odds come about, and one of its fights.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { newLane } from "../engine";
import type { Answer, Reply } from "../engine/protocol";
import { Dialog } from "../shell/Dialog";
import { dialog } from "../state/view";
import { project, runner } from "../state/work";
import { Trouble } from "./Trouble";

interface Props<A extends "explain" | "trace"> {
  ask: A;
  number: number;
  children: (answer: Answer<A>) => ComponentChildren;
}

const lanes = { explain: newLane(), trace: newLane() };

function Asked<A extends "explain" | "trace">({ ask, number, children }: Props<A>) {
  const [reply, setReply] = useState<Reply<Answer<A>>>();
  useEffect(() => {
    void lanes[ask].ask(ask, { project: project.value, case: number }).then(setReply);
    return () => lanes[ask].stop();
  }, []);
  if (!reply) return <p class="help">Working it out…</p>;
  return "problem" in reply ? <Trouble problem={reply.problem} /> : <>{children(reply.value)}</>;
}

export function Closer({ number }: { number: number }) {
  const count = runner.shown.value?.run.contents.case_count ?? number;
  const go = (label: string, to: number) => (
    <button disabled={to < 1 || to > count} onClick={() => (dialog.value = { case: to })}>
      {label}
    </button>
  );
  return (
    <Dialog title={`Case ${number}`}>
      <p class="actions">
        {go("Previous case", number - 1)}
        {go("Next case", number + 1)}
      </p>
      <div class="closer-parts" key={number}>
        <section aria-label="From the stats to the odds">
          <h3>From the stats to the odds</h3>
          <Asked ask="explain" number={number}>
            {({ heading, parts, assumptions }) => (
              <>
                <p>{heading}</p>
                {[...parts, ["assumptions", assumptions] as const]
                  .filter(([, lines]) => lines.length > 0)
                  .map(([title, lines], index) => (
                    <div key={index}>
                      <h4>{title}</h4>
                      <pre>{lines.join("\n")}</pre>
                    </div>
                  ))}
              </>
            )}
          </Asked>
        </section>
        <section aria-label="One fight">
          <h3>One fight, attack by attack</h3>
          <Asked ask="trace" number={number}>
            {({ lines, end }) => (
              <>
                <p>{end}.</p>
                <pre>{lines.join("\n")}</pre>
              </>
            )}
          </Asked>
        </section>
      </div>
    </Dialog>
  );
}
