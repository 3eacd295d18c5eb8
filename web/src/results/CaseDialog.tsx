// One case in a dialog: how its odds come about, and one of its fights.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { newWorkerClient } from "../engine";
import type { ResponseOf, Reply } from "../engine/protocol";
import { Dialog } from "../app/Dialog";
import { dialog } from "../state/view";
import { project } from "../state/currentProject";
import { runner } from "../state/results";
import { ErrorMessage } from "./ErrorMessage";

interface EngineResponseProps<M extends "explain" | "trace"> {
  method: M;
  number: number;
  children: (answer: ResponseOf<M>) => ComponentChildren;
}

const clients = { explain: newWorkerClient(), trace: newWorkerClient() };

function EngineResponse<M extends "explain" | "trace">({ method, number, children }: EngineResponseProps<M>) {
  const [reply, setReply] = useState<Reply<ResponseOf<M>>>();
  useEffect(() => {
    void clients[method].call(method, { project: project.value, case: number }).then(setReply);
    return () => clients[method].stop();
  }, []);
  if (!reply) return <p class="help">Working it out…</p>;
  return "problem" in reply ? <ErrorMessage problem={reply.problem} /> : <>{children(reply.value)}</>;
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
      <p class="actions">
        {go("Previous case", number - 1)}
        {go("Next case", number + 1)}
      </p>
      <div class="case-parts" key={number}>
        <section aria-label="From the stats to the odds">
          <h3>From the stats to the odds</h3>
          <EngineResponse method="explain" number={number}>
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
          </EngineResponse>
        </section>
        <section aria-label="One fight">
          <h3>One fight, attack by attack</h3>
          <EngineResponse method="trace" number={number}>
            {({ lines, end }) => (
              <>
                <p>{end}.</p>
                <pre>{lines.join("\n")}</pre>
              </>
            )}
          </EngineResponse>
        </section>
      </div>
    </Dialog>
  );
}
