// One case in a dialog: how its odds come about, and one of its fights.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { newWorkerClient } from "../engine";
import type { Reply } from "../engine/protocol";
import { useReply } from "../engine/useReply";
import { Dialog } from "../app/Dialog";
import { dialog } from "../state/view";
import { project } from "../state/currentProject";
import { runner } from "../state/results";
import { ErrorMessage } from "./ErrorMessage";
import { FightLog } from "./FightLog";

const clients = { explain: newWorkerClient(), trace: newWorkerClient() };

function Answer<T>({ reply, children }: { reply?: Reply<T>; children: (answer: T) => ComponentChildren }) {
  if (!reply) return <p class="help">Working it out…</p>;
  return "problem" in reply ? <ErrorMessage problem={reply.problem} /> : <>{children(reply.value)}</>;
}

function Explanation({ number }: { number: number }) {
  const reply = useReply(clients.explain, "explain", { project: project.value, case: number }, [number]);
  return (
    <section aria-label="From the stats to the odds">
      <h3>From the stats to the odds</h3>
      <Answer reply={reply}>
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
      </Answer>
    </section>
  );
}

function OneFight({ number }: { number: number }) {
  const [skip, setSkip] = useState(0);
  const reply = useReply(clients.trace, "trace", { project: project.value, case: number, skip }, [number, skip]);
  return (
    <section aria-label="One fight">
      <div class="line">
        <h3 class="grow">One fight, attack by attack</h3>
        <button onClick={() => setSkip(skip + 1)}>Another fight</button>
      </div>
      <Answer reply={reply}>{(trace) => <FightLog key={skip} trace={trace} />}</Answer>
    </section>
  );
}

export function CaseDialog({ number }: { number: number }) {
  const count = runner.result.value?.run.contents.case_count ?? number;
  const go = (label: string, to: number) => (
    <button disabled={to < 1 || to > count} onClick={() => (dialog.value = { case: to })}>
      {label}
    </button>
  );
  return (
    <Dialog title={`Case ${number}`}>
      {count > 1 && (
        <p class="actions">
          {go("Previous case", number - 1)}
          {go("Next case", number + 1)}
        </p>
      )}
      <div class="case-parts" key={number}>
        <OneFight number={number} />
        <Explanation number={number} />
      </div>
    </Dialog>
  );
}
