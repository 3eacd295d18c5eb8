// Which luck made a combat log?

import { useEffect } from "preact/hooks";
import { Box } from "../form/controls";
import { download } from "../project/download";
import { exampleLog } from "../project/examples";
import { Figure } from "../results/Figure";
import { Trouble } from "../results/Trouble";
import { ChooseFiles } from "../shell/ChooseFiles";
import { Prose } from "../shell/Prose";
import {
  PASTED,
  asked,
  changeLog,
  isBlank,
  isJudging,
  judge,
  logForm,
  logFault,
  formerLog,
  replaceLog,
  stopJudging,
  verdict,
} from "../state/log";

export function LogInputs() {
  const form = logForm.value;
  const [{ log }, former] = [form, formerLog.value];
  // The engine's messages call each of these by the command's flag.
  const ask = (key: "chance" | "luck" | "errors" | "column" | "sheet", label: string, placeholder: string) => (
    <label class="lines">
      <span>
        {label} <code class="help">--{key}</code>
      </span>
      <span class="box">
        <Box {...{ label, placeholder }} value={form[key]} onType={(typed) => changeLog({ [key]: typed })} />
        {["chance", "errors"].includes(key) && !/[%/]/.test(form[key]) && <span class="unit">%</span>}
      </span>
    </label>
  );
  return (
    <div class="scroll form">
      <section>
        <h2>Which luck made this log?</h2>
        <p class="help">
          Paste a game's attacks as H and M, 1 and 0, or words such as hit, crit and miss. An empty line starts a new
          fight. A table needs a column headed “outcome”.
        </p>
        {"text" in log ? (
          <textarea
            class="log"
            aria-label="Log"
            rows={10}
            spellcheck={false}
            placeholder="HHMHMMHHHM…"
            value={log.text}
            onInput={(event) => changeLog({ log: { name: log.name, text: event.currentTarget.value } })}
          />
        ) : (
          <p>{log.name}</p>
        )}
        <p class="actions">
          <ChooseFiles label="Choose a file…" />
          {former && <button onClick={() => replaceLog(former)}>Back to {former.name}</button>}
          {isBlank(form) && (
            <button onClick={() => changeLog({ log: exampleLog, chance: "70" })}>Try an example</button>
          )}
          {log.name !== PASTED && (
            <button onClick={() => replaceLog({ name: PASTED, text: "" })}>Close {log.name}</button>
          )}
        </p>
        {ask("chance", "The chance that the game showed", "If empty, it is estimated")}
        {ask("errors", "The chance that an entry is wrong", "0")}
        <label class="line">
          <input type="checkbox" checked={form.midway} onChange={() => changeLog({ midway: !form.midway })} />
          It began in the middle of play <code class="help">--midway</code>
        </label>
      </section>
      <details class="settings">
        <summary>More settings</summary>
        {ask("luck", "Lucks to try", "All, or such as: prd, bag(size=10)")}
        {ask("column", "The header of a table's outcomes", "outcome")}
        {ask("sheet", "The sheet of a workbook", "")}
      </details>
    </div>
  );
}

function Rows({ title, rows: [header = [], ...rows] }: { title: string; rows: string[][] }) {
  const kind = (column: number) => (column === 0 ? "label" : "");
  return (
    <section>
      <h3>{title}</h3>
      <div class="table" tabIndex={0} role="region" aria-label={title}>
        <table>
          <thead>
            <tr>
              {header.map((cell, column) => (
                <th key={column} scope="col" class={kind(column)}>
                  {cell}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) => (
                  <td key={column} class={kind(column)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

export function LogVerdict() {
  useEffect(judge, []);
  const [shown, fault] = [verdict.value, logFault.value];
  const isAtFault = fault?.asked === asked.value;
  const [isOld, contents] = [shown?.asked !== asked.value || isAtFault, shown?.fit.contents];
  const isStopped = isOld && !isAtFault && !isJudging.value && !isBlank(logForm.value);
  return (
    <>
      <div class="bar" aria-busy={isJudging.value}>
        <p class="status" role="status">
          {isOld && shown && <b class="old-tag">Old result</b>}{" "}
          {isJudging.value ? "Holding the log against each luck…" : isStopped ? "Stopped." : !isOld && contents?.scope}
        </p>
        {isJudging.value && (
          <button class="quiet" onClick={stopJudging}>
            Stop
          </button>
        )}
        {isStopped && <button onClick={() => changeLog({})}>Run to the end</button>}
      </div>
      {fault && <Trouble problem={fault.problem} isOld={!isAtFault} />}
      <div class="scroll">
        {isBlank(logForm.value) && (
          <p class="empty">Paste a log, and this says which luck fits it, and how unlucky it was.</p>
        )}
        {shown && contents && (
          <div class={isOld ? "report old" : "report"}>
            <div class="opening">
              <section class="findings" aria-label="Verdict">
                <div class="finding">
                  {contents.verdict.map((sentence) => (
                    <p key={sentence}>{sentence}</p>
                  ))}
                </div>
                {contents.notes.map((note) => (
                  <p class="help" key={note}>
                    <Prose text={note} />
                  </p>
                ))}
              </section>
              <Figure chart={contents.chart} isOld={isOld} />
            </div>
            {contents.tables.map(([title, rows]) => (
              <Rows key={title} {...{ title, rows }} />
            ))}
            <p class="actions">
              {shown.fit.files.map(([name, text]) => (
                <button key={name} disabled={isOld} onClick={() => download(name, text)}>
                  Save {name}
                </button>
              ))}
            </p>
          </div>
        )}
      </div>
    </>
  );
}
