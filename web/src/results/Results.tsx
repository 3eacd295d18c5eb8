// The scenario's results, and the status of its run.

import { useMemo } from "preact/hooks";
import type { Chart, Contents, Excerpt, Diff, PivotTable } from "../engine/protocol";
import { download, forExcel } from "../project/download";
import { allFiles } from "../project/project";
import { ChooseFiles } from "../app/ChooseFiles";
import { TextWithCode } from "../app/TextWithCode";
import { TIME_LIMIT_MS } from "../state/runner";
import { showFile } from "../state/view";
import { changeProject, baseline, project } from "../state/currentProject";
import { run, runner } from "../state/results";
import { MessageWithFixes } from "./MessageWithFixes";
import { ChartFigure } from "./ChartFigure";
import { SummaryTable } from "./SummaryTable";
import { ErrorMessage } from "./ErrorMessage";
import { TextTable } from "./TextTable";

const MOST_NOTES = 50;

function Status({ isOld }: { isOld: boolean }) {
  const [phase, shown] = [runner.phase.value, runner.result.value];
  const lack = isOld || shown?.simulated ? "" : ", with exact figures only";
  const words = {
    solving: "Working out the exact figures…",
    simulating: "Exact figures. Simulating…",
    stopped: `Stopped${lack}.`,
    tooLong: `Stopped after ${TIME_LIMIT_MS / 1000} seconds${lack}.`,
    done: runner.error.value ? "Mend the error to get new figures." : shown?.run.contents.scope,
  }[phase];
  const isBusy = phase === "solving" || phase === "simulating";
  return (
    <div class="bar" aria-busy={isBusy}>
      <p class="status" role="status">
        {isOld && shown && <b class="old-tag">Old result</b>} {words}
      </p>
      {isBusy && <progress aria-label="Progress" value={runner.progress.value} />}
      {isBusy && (
        <button class="quiet" onClick={() => runner.stop()}>
          Stop
        </button>
      )}
      {!isBusy && phase !== "done" && <button onClick={() => run(Infinity)}>Run to the end</button>}
      <button
        disabled={isOld || baseline.value === project.value}
        title="From now on, each figure shows how far it has moved"
        onClick={() => (baseline.value = project.value)}
      >
        Keep this
      </button>
    </div>
  );
}

function RunError() {
  const problem = runner.error.value?.problem;
  const file = allFiles(project.value).find(({ name }) => name === problem?.place?.file);
  if (!problem) return null;
  return (
    <ErrorMessage problem={problem} isOld={runner.error.value?.project !== project.value}>
      {file && <button onClick={() => showFile(file.name)}>Show in the text</button>}
      {problem.message.startsWith("there is no file") && <ChooseFiles label="Add the file…" />}
    </ErrorMessage>
  );
}

function ExcerptList({ excerpt: { shown, more } }: { excerpt: Excerpt }) {
  return (
    <ul>
      {shown.map((remark, index) => (
        <li key={index}>
          <TextWithCode text={remark} />
        </li>
      ))}
      {more && <li>and {more} more</li>}
    </ul>
  );
}

function Findings({
  contents: { findings, targets, missed_count, missed_targets, disagreements },
}: {
  contents: Contents;
}) {
  return (
    <section class="findings" aria-label="Findings">
      {missed_count > 0 && (
        <div class="finding missed">
          <TextTable title={`Targets: ${missed_count} of ${targets} missed`} rows={missed_targets} labelCount={5} />
        </div>
      )}
      {missed_count === 0 && targets > 0 && (
        <p class="finding met">
          Targets: {targets} of {targets} met.
        </p>
      )}
      {disagreements.shown.length > 0 && (
        <div class="finding missed">
          <h3>The simulation disagrees with the exact figures, which is a bug in tohit</h3>
          <ExcerptList excerpt={disagreements} />
        </div>
      )}
      {findings
        .filter(({ sentences }) => sentences.length > 0)
        .map(({ subject, sentences }, index) => (
          <div class="finding" key={index}>
            {subject && <h3>{subject}</h3>}
            {sentences.map((sentence, index) => (
              <p key={index}>{sentence}</p>
            ))}
          </div>
        ))}
    </section>
  );
}

/** What was left out of the input bears on every figure, so it comes before them. */
function Notices({ notices: { shown, more }, isOld }: { notices: Excerpt; isOld: boolean }) {
  return shown.length === 0 ? null : (
    <section class="finding missed notices" aria-label="Notices" tabIndex={0}>
      {shown.slice(0, MOST_NOTES).map((text, index) => (
        <p key={index}>
          <MessageWithFixes {...{ text, isOld }} />
        </p>
      ))}
      {(more !== null || shown.length > MOST_NOTES) && <p class="help">There are more in the report.</p>}
    </section>
  );
}

function Notes({ contents: { cards, other_notes } }: { contents: Contents }) {
  const cases = new Map<string, number[]>();
  for (const { number, notes } of cards)
    for (const note of notes) cases.set(note, [...(cases.get(note) ?? []), number]);
  const ofCases = [...cases].map(
    ([note, numbers]) => `${numbers.length > 1 ? "Cases" : "Case"} ${numbers.join(", ")}: ${note}`,
  );
  const all = [...ofCases, ...other_notes.shown];
  const hasMore = all.length > MOST_NOTES || other_notes.more !== null;
  return all.length === 0 ? null : (
    <section class="notes" aria-label="Notes">
      <h3>Notes</h3>
      <ExcerptList excerpt={{ shown: all.slice(0, MOST_NOTES), more: null }} />
      {hasMore && <p class="help">There are more notes in the report, and in summary.csv.</p>}
    </section>
  );
}

function BaselineBar({ diff }: { diff: Diff | null }) {
  const old = baseline.value;
  return (
    old && (
      <div class="baseline" role="group" aria-label="Kept result">
        <p>
          <b>Since you kept it:</b>{" "}
          {old === project.value
            ? "change something, and the table shows how far each figure moves."
            : diff
              ? [diff.headline, ...diff.notes].join(" ")
              : "waiting for new figures."}
        </p>
        {old !== project.value && <button onClick={() => changeProject(old)}>Go back</button>}
        <button onClick={() => (baseline.value = null)}>Let go</button>
      </div>
    )
  );
}

function Pivot({ table, isOld }: { table: PivotTable; isOld: boolean }) {
  const { name, title, caption, label_headings, headings, omitted, csv } = table;
  const rows = [[...label_headings, ...headings], ...table.rows.map(({ labels, figures }) => [...labels, ...figures])];
  return (
    <TextTable {...{ title, rows }} labelCount={label_headings.length}>
      <div class="line">
        <p class="help">{[caption, omitted].filter(Boolean).join(" ")}</p>
        {csv && (
          <button
            class="quiet"
            disabled={isOld}
            aria-label={`Save the table ${name} as CSV`}
            onClick={() => download(`${name}.csv`, forExcel(csv))}
          >
            CSV
          </button>
        )}
      </div>
    </TextTable>
  );
}

/** Sample fights come only with the simulation. They go last, so that no chart jumps when it arrives. */
function chartsInOrder({ lead, charts }: Contents): Chart[] {
  const comesLate = ({ name }: Chart) => Number(name === "sample-fights");
  return (lead ? [lead, ...charts] : charts).toSorted((a, b) => comesLate(a) - comesLate(b));
}

export function Results() {
  const shown = runner.result.value;
  const isOld = shown?.project !== project.value || runner.error.value !== undefined;
  const diff = shown && shown.baseline === baseline.value ? shown.run.diff : null;
  const body = useMemo(() => {
    if (!shown) return null;
    const { contents } = shown.run;
    const [lead, ...charts] = chartsInOrder(contents);
    const table = <SummaryTable key="table" {...{ contents, diff, isOld }} />;
    return (
      <div class={isOld ? "report old" : "report"}>
        <h2>{contents.title}</h2>
        <Notices notices={contents.notices} isOld={isOld} />
        {shown.baseline && table}
        <div class="opening">
          <Findings contents={contents} />
          {lead && <ChartFigure chart={lead} isOld={isOld} />}
        </div>
        {!shown.baseline && table}
        {contents.tables.map((table) => (
          <Pivot key={table.name} {...{ table, isOld }} />
        ))}
        <Notes contents={contents} />
        <section class="charts" aria-label="Charts">
          {charts.map((chart) => (
            <ChartFigure key={chart.name} {...{ chart, isOld }} />
          ))}
        </section>
      </div>
    );
  }, [shown, diff, isOld]);
  return (
    <>
      <Status isOld={isOld} />
      <RunError />
      <div class="scroll">
        <BaselineBar diff={isOld ? null : diff} />
        {body}
      </div>
    </>
  );
}
