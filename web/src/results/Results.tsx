// What comes of the scenario, and how far the work has come.

import { useMemo } from "preact/hooks";
import type { Chart, Contents, Excerpt, Moves } from "../engine/protocol";
import { allFiles } from "../project/project";
import { ChooseFiles } from "../shell/ChooseFiles";
import { Prose } from "../shell/Prose";
import { PATIENCE } from "../state/runner";
import { showFile } from "../state/view";
import { change, kept, project, run, runner } from "../state/work";
import { Advised } from "./Advised";
import { Figure } from "./Figure";
import { Table } from "./Table";
import { Trouble } from "./Trouble";

const MOST_NOTES = 50;

function Status({ isOld }: { isOld: boolean }) {
  const [phase, shown] = [runner.phase.value, runner.shown.value];
  const lack = isOld || shown?.simulated ? "" : ", with exact figures only";
  const words = {
    solving: "Working out the exact figures…",
    simulating: "Exact figures. Simulating…",
    stopped: `Stopped${lack}.`,
    tooLong: `Stopped after ${PATIENCE / 1000} seconds${lack}.`,
    done: runner.fault.value ? "Mend the error to get new figures." : shown?.run.contents.scope,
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
        disabled={isOld || kept.value === project.value}
        title="From now on, each figure shows how far it has moved"
        onClick={() => (kept.value = project.value)}
      >
        Keep this
      </button>
    </div>
  );
}

function Fault() {
  const problem = runner.fault.value?.problem;
  const file = allFiles(project.value).find(({ name }) => name === problem?.place?.file);
  if (!problem) return null;
  return (
    <Trouble problem={problem} isOld={runner.fault.value?.project !== project.value}>
      {file && <button onClick={() => showFile(file.name)}>Show in the text</button>}
      {problem.message.startsWith("there is no file") && <ChooseFiles label="Add the file…" />}
    </Trouble>
  );
}

function Remarks({ excerpt: { shown, more } }: { excerpt: Excerpt<string> }) {
  return (
    <ul>
      {shown.map((remark, index) => (
        <li key={index}>
          <Prose text={remark} />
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
          <h3>
            Targets: {missed_count} of {targets} missed
          </h3>
          <Remarks excerpt={missed_targets} />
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
          <Remarks excerpt={disagreements} />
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
function Notices({ notices: { shown, more }, isOld }: { notices: Excerpt<string>; isOld: boolean }) {
  return shown.length === 0 ? null : (
    <section class="finding missed notices" aria-label="Notices" tabIndex={0}>
      {shown.slice(0, MOST_NOTES).map((text, index) => (
        <p key={index}>
          <Advised {...{ text, isOld }} />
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
      <Remarks excerpt={{ shown: all.slice(0, MOST_NOTES), more: null }} />
      {hasMore && <p class="help">There are more notes in the report, and in summary.csv.</p>}
    </section>
  );
}

function Kept({ moves }: { moves: Moves | null }) {
  const old = kept.value;
  return (
    old && (
      <div class="kept" role="group" aria-label="Kept result">
        <p>
          <b>Since you kept it:</b>{" "}
          {old === project.value
            ? "change something, and the table shows how far each figure moves."
            : moves
              ? [moves.headline, ...moves.notes].join(" ")
              : "waiting for new figures."}
        </p>
        {old !== project.value && <button onClick={() => change(old)}>Go back</button>}
        <button onClick={() => (kept.value = null)}>Let go</button>
      </div>
    )
  );
}

/** Sample fights come only with the simulation. They go last, so that no chart jumps when it arrives. */
function inOrder({ lead, charts }: Contents): Chart[] {
  const comesLate = ({ name }: Chart) => Number(name === "sample-fights");
  return (lead ? [lead, ...charts] : charts).toSorted((a, b) => comesLate(a) - comesLate(b));
}

export function Results() {
  const shown = runner.shown.value;
  const isOld = shown?.project !== project.value || runner.fault.value !== undefined;
  const moves = shown && shown.kept === kept.value ? shown.run.moves : null;
  const body = useMemo(() => {
    if (!shown) return null;
    const { contents } = shown.run;
    const [lead, ...charts] = inOrder(contents);
    const table = <Table key="table" {...{ contents, moves, isOld }} />;
    return (
      <div class={isOld ? "report old" : "report"}>
        <h2>{contents.title}</h2>
        <Notices notices={contents.notices} isOld={isOld} />
        {shown.kept && table}
        <div class="opening">
          <Findings contents={contents} />
          {lead && <Figure chart={lead} isOld={isOld} />}
        </div>
        {!shown.kept && table}
        <Notes contents={contents} />
        <section class="charts" aria-label="Charts">
          {charts.map((chart) => (
            <Figure key={chart.name} {...{ chart, isOld }} />
          ))}
        </section>
      </div>
    );
  }, [shown, moves, isOld]);
  return (
    <>
      <Status isOld={isOld} />
      <Fault />
      <div class="scroll">
        <Kept moves={isOld ? null : moves} />
        {body}
      </div>
    </>
  );
}
