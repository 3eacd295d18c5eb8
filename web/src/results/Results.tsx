// The scenario's results, and the status of its run.

import { useMemo } from "preact/hooks";
import type { Chart, Contents, Excerpt, Diff, Finding, PivotTable } from "../engine/protocol";
import { conditionInWords, groupInWords } from "../balance/conditions";
import { download, forExcel } from "../project/download";
import { changeProject, baseline, project } from "../state/currentProject";
import { comparedWith, runner } from "../state/results";
import { ChartFigure } from "./ChartFigure";
import { SummaryTable } from "./SummaryTable";
import { Message } from "./Message";
import { RunError } from "./RunError";
import { Status } from "./Status";
import { TextTable } from "./TextTable";

const MOST_NOTES = 50;

function ExcerptList({ excerpt: { shown, more } }: { excerpt: Excerpt }) {
  return (
    <ul>
      {shown.map((remark, index) => (
        <li key={index}>
          <Message text={remark} />
        </li>
      ))}
      {more && <li>and {more} more</li>}
    </ul>
  );
}

function FindingList({ findings }: { findings: Finding[] }) {
  return findings
    .filter(({ sentences }) => sentences.length > 0)
    .map(({ subject, sentences }, index) => (
      <div class="finding" key={index}>
        {subject && <h3>{subject}</h3>}
        {sentences.map((sentence, index) => (
          <p key={index}>{sentence}</p>
        ))}
      </div>
    ));
}

function missesInWords([headings = [], ...rows]: string[][]): string[][] {
  const figure = (text: string) =>
    text.replace("not known on this engine", "none in this kind of fight, or without simulating");
  const words: Record<string, (text: string) => string> = { who: groupInWords, target: conditionInWords, figure };
  return [headings, ...rows.map((row) => row.map((text, column) => words[headings[column]!]?.(text) ?? text))];
}

function Findings({ contents }: { contents: Contents }) {
  const { findings, leading_findings, targets, missed_count, missed_targets, disagreements } = contents;
  return (
    <section class="findings" aria-label="Findings">
      {missed_count > 0 && (
        <div class="finding missed">
          <TextTable
            title={`Targets: ${missed_count} of ${targets} missed`}
            rows={missesInWords(missed_targets)}
            labelCount={missed_targets[0]?.length}
          />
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
      <FindingList findings={findings.slice(0, leading_findings)} />
    </section>
  );
}

/** What was left out of the input bears on every figure, so it comes before them. */
function Notices({ notices: { shown, more }, isOld }: { notices: Excerpt; isOld: boolean }) {
  return shown.length === 0 ? null : (
    <section class="finding missed notices" aria-label="Notices" tabIndex={0}>
      {shown.slice(0, MOST_NOTES).map((text, index) => (
        <p key={index}>
          <Message {...{ text, isOld }} />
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
  const diff = shown && shown.baseline === comparedWith.value ? shown.run.diff : null;
  const isKept = baseline.value !== null;
  const body = useMemo(() => {
    if (!shown) return null;
    const { contents, isRough } = shown.run;
    // Rough figures are there to be looked at, and not to be taken away.
    const isProvisional = isOld || isRough;
    const [lead, ...charts] = chartsInOrder(contents);
    const table = <SummaryTable key="table" {...{ contents, diff, isOld, isRough }} />;
    return (
      <div class={isOld ? "report old" : isRough ? "report rough" : "report"}>
        <h2>{contents.title}</h2>
        <Notices notices={contents.notices} isOld={isOld} />
        {isKept && table}
        <div class="opening">
          <Findings contents={contents} />
          {lead && <ChartFigure chart={lead} isOld={isProvisional} />}
        </div>
        {!isKept && table}
        <div class="more-findings">
          <FindingList findings={contents.findings.slice(contents.leading_findings)} />
        </div>
        {contents.tables.map((table, index) => (
          <Pivot key={index} table={table} isOld={isProvisional} />
        ))}
        {!isRough && <Notes contents={contents} />}
        <section class="charts" aria-label="Charts">
          {charts.map((chart) => (
            <ChartFigure key={chart.name} chart={chart} isOld={isProvisional} />
          ))}
        </section>
      </div>
    );
  }, [shown, diff, isOld, isKept]);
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
