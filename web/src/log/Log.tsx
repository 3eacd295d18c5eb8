// Which luck made a combat log?

import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { catalogue } from "../engine";
import { Select, TextBox } from "../form/controls";
import { download } from "../project/download";
import { type TextOption, isBlank } from "../project/work";
import { ChartFigure } from "../results/ChartFigure";
import { ErrorMessage } from "../results/ErrorMessage";
import { TextTable } from "../results/TextTable";
import { ChooseFiles } from "../app/ChooseFiles";
import { TextWithCode } from "../app/TextWithCode";
import {
  BLANK_LOG,
  PASTED_LOG_NAME,
  openExampleLog,
  openLog,
  fitRequest,
  changeLog,
  isFitting,
  fitOnChange,
  logForm,
  fitError,
  replaceLog,
  stopFitting,
  fitResult,
} from "../state/log";
import { LABELS, problemWithLabels, withLabels } from "./labels";

/** What is pasted over the whole of a log is another log. */
function pasteAsNewLog(event: ClipboardEvent) {
  const { value, selectionStart, selectionEnd } = event.currentTarget as HTMLTextAreaElement;
  const text = event.clipboardData?.getData("text/plain");
  if (!text || !value || selectionEnd - selectionStart < value.length) return;
  event.preventDefault();
  replaceLog({ name: PASTED_LOG_NAME, text: text.replace(/\r\n?/g, "\n") });
}

export function LogInputs() {
  const form = logForm.value;
  const { log } = form;
  const textOption = (key: TextOption, placeholder: string, label = LABELS[key]) => (
    <label class="lines">
      {label}
      <span class="box">
        <TextBox {...{ label, placeholder }} value={form[key]} onType={(typed) => changeLog({ [key]: typed })} />
        {["chance", "errors"].includes(key) && !/[%/]/.test(form[key]) && <span class="unit">%</span>}
      </span>
    </label>
  );
  return (
    <div class="scroll form">
      <section>
        <h2>Which luck made this log?</h2>
        <p class="help">
          Paste a game's attacks as H and M, 1 and 0, or words such as hit, crit and miss. A table needs a column headed
          “outcome” or “rarity”. A tally such as 178/200 works too.
        </p>
        {"text" in log ? (
          <textarea
            class="log"
            aria-label="Log"
            rows={10}
            spellcheck={false}
            placeholder="HHMHMMHHHM…"
            value={log.text}
            onPaste={pasteAsNewLog}
            onInput={(event) => changeLog({ log: { name: log.name, text: event.currentTarget.value } })}
          />
        ) : (
          <p>{log.name}</p>
        )}
        <p class="actions">
          <ChooseFiles label="Choose a file…" />
          {isBlank(form) ? (
            <button onClick={openExampleLog}>Try an example</button>
          ) : (
            <button onClick={() => openLog(BLANK_LOG)}>Close {log.name}</button>
          )}
        </p>
        {textOption("chance", "If empty, it is estimated")}
        {textOption("hit", "For rarities or rolls: 5, legendary or >=11")}
        {textOption("errors", "0")}
        <label class="line">
          <input type="checkbox" checked={form.midway} onChange={() => changeLog({ midway: !form.midway })} />
          {LABELS.midway}
        </label>
        <Select
          label="Fights"
          value={String(form.fightPerLine ?? "")}
          options={[
            ["", "An empty line starts a new fight"],
            ["true", LABELS["fight-per-line"]],
            ["false", LABELS["one-fight"]],
          ]}
          choose={(choice) => changeLog({ fightPerLine: choice ? choice === "true" : null })}
        />
      </section>
      <details class="settings">
        <summary>More settings</summary>
        {textOption("luck", "All, or such as: prd, bag(size=10), pity(after=?)")}
        {textOption("column", "outcome")}
        {textOption("chance-column", "chance")}
        {textOption("fight-column", "fight")}
        {textOption("by", "player")}
        {textOption("sheet", "")}
        <Select
          label="Order"
          value={String(form.newestFirst ?? "")}
          options={[
            ["", "As a column of times shows it"],
            ["false", LABELS["oldest-first"]],
            ["true", LABELS["newest-first"]],
          ]}
          choose={(choice) => changeLog({ newestFirst: choice ? choice === "true" : null })}
        />
      </details>
    </div>
  );
}

function Lucks() {
  return (
    <section class="glossary" aria-label="The lucks">
      <h3>The lucks that a log is held against</h3>
      <dl>
        {catalogue.lucks.map(({ name, about }) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{about}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}

export function LogResult() {
  useEffect(fitOnChange, []);
  const [shown, error] = [fitResult.value, fitError.value];
  const hasError = error?.request === fitRequest.value;
  const [isOld, contents] = [shown?.request !== fitRequest.value || hasError, shown?.fit.contents];
  const isStopped = isOld && !hasError && !isFitting.value && !isBlank(logForm.value);
  return (
    <>
      <div class="bar" aria-busy={isFitting.value}>
        <p class="status" role="status">
          {isOld && shown && <b class="old-tag">Old result</b>}{" "}
          {isFitting.value ? "Holding the log against each luck…" : isStopped ? "Stopped." : !isOld && contents?.scope}
        </p>
        {isFitting.value && (
          <button class="quiet" onClick={stopFitting}>
            Stop
          </button>
        )}
        {isStopped && <button onClick={() => changeLog({})}>Run to the end</button>}
      </div>
      {error && <ErrorMessage problem={problemWithLabels(error.problem)} isOld={!hasError} />}
      <div class="scroll">
        {isBlank(logForm.value) && (
          <div class="report">
            <p class="empty">Paste a log, and this says which luck fits it, and how unlucky it was.</p>
            <Lucks />
          </div>
        )}
        {shown && contents && (
          <div class={isOld ? "report old" : "report"}>
            <div class="opening">
              <section class="findings" aria-label="Verdict">
                <div class="finding">
                  {contents.verdict.map((sentence) => (
                    <p key={sentence}>{withLabels(sentence)}</p>
                  ))}
                </div>
                {contents.notes.map((note) => (
                  <p class="help" key={note}>
                    <TextWithCode text={withLabels(note)} />
                  </p>
                ))}
              </section>
              {contents.chart && <ChartFigure chart={contents.chart} isOld={isOld} />}
            </div>
            {contents.tables.map(([title, rows]) => (
              <TextTable key={title} {...{ title, rows }} />
            ))}
            <Lucks />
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
