// Tuning: the search as it goes, and the changes that it found.

import type { Tuned } from "../engine/protocol";
import { ErrorMessage } from "../results/ErrorMessage";
import { Message } from "../results/Message";
import { TextTable } from "../results/TextTable";
import { project } from "../state/currentProject";
import { startTuning, stopSearch, tuning } from "../state/search";
import { Apply, ChangedSince } from "./Apply";
import { conditionInWords, groupInWords } from "./conditions";
import { statInWords } from "./stats";

const MOST_TARGETS = 100;

const triesInWords = (tries: number) => `${tries.toLocaleString("en")} ${tries === 1 ? "try" : "tries"}`;

export function Tune({ lack }: { lack?: string }) {
  const search = tuning.value;
  const [isBusy, reply] = [search?.isBusy ?? false, search?.reply];
  const { tries = 0, best } = search?.progress ?? {};
  const found = reply && "value" in reply ? reply.value : (best ?? undefined);
  const missed = found?.targets.filter(({ met }) => !met).length;
  const soFar =
    missed === undefined ? "" : ` The best so far ${missed === 0 ? "meets every target" : `misses ${missed}`}.`;
  const status = isBusy
    ? `Searching: ${triesInWords(tries)}.${soFar}`
    : !reply
      ? `Stopped after ${triesInWords(tries)}.${soFar}`
      : found?.headline;
  return (
    <div class="search" role="group" aria-label="Tuning" aria-busy={isBusy}>
      <p class="actions">
        <button class="primary" disabled={isBusy || lack !== undefined} onClick={() => void startTuning()}>
          Tune
        </button>
        {isBusy && <button onClick={() => stopSearch(tuning)}>Stop tuning</button>}
        <span class="help">{lack ?? "Finds the smallest change that meets every target."}</span>
      </p>
      {isBusy && <progress aria-label="Tuning" />}
      {search && reply && "problem" in reply && (
        <ErrorMessage problem={reply.problem} isOld={search.project !== project.value} />
      )}
      {search && status && <ChangedSince searched={search.project} />}
      {search && status && (
        <p class={`finding ${isBusy ? "" : found?.met ? "met" : "missed"}`} role="status">
          {status}
        </p>
      )}
      {search && found && !(reply && "problem" in reply) && (
        <>
          {found.changes.length > 0 && <Changes found={found} />}
          {found.changes.length > 0 && !isBusy && (
            <Apply
              label="Apply the changes"
              to={search.project}
              values={found.changes.map(([key, , value]) => [key, value])}
            />
          )}
          <Outcome found={found} isFinal={reply !== undefined} />
        </>
      )}
    </div>
  );
}

const Changes = ({ found }: { found: Tuned }) => (
  <TextTable
    title="Changes"
    rows={[["Stat", "Before", "After"], ...found.changes.map(([key, old, next]) => [statInWords(key), old, next])]}
  />
);

function Outcome({ found: { met, targets, atLimit, notes }, isFinal }: { found: Tuned; isFinal: boolean }) {
  const shown = targets.toSorted((a, b) => Number(a.met) - Number(b.met)).slice(0, MOST_TARGETS);
  const table = ([target, checks]: [string, Tuned["targets"]]) => (
    <TextTable
      key={target}
      title={conditionInWords(target)}
      rows={[
        ["Who", "Before", "After", ""],
        ...checks.map(({ who, before, after, met }) => [groupInWords(who), before, after, met ? "met" : "missed"]),
      ]}
    />
  );
  const limits = atLimit.map((stat) => statInWords(stat.replace(/=.*/, "")));
  return (
    <>
      {[...Map.groupBy(shown, ({ target }) => target)].map(table)}
      {isFinal && !met && limits.length > 0 && (
        <p class="help">At an end of their range, which you could widen: {limits.join("; ")}.</p>
      )}
      {notes.map((note) => (
        <p class="help" key={note}>
          <Message text={note} />
        </p>
      ))}
    </>
  );
}
