// The searches of Tune and Solve, and putting what they find into the project.

import { type Signal, effect, signal } from "@preact/signals";
import { catalogue, newWorkerClient } from "../engine";
import { withEdits } from "../toml/edit";
import type { EngineClient } from "../engine/client";
import type { Reply, Search, Solved, Toml, Tuned } from "../engine/protocol";
import { withCsvCopy } from "../form/changes/sheets";
import { type Matchup, ROSTER_KEYS, matchupsOf } from "../form/matchup";
import { fromBase64 } from "../project/bytes";
import { InputError, type Project, fileOf, withFile } from "../project/project";
import { changeProject, openCount, project, readScenario } from "./currentProject";

interface SearchState<T> {
  client: EngineClient;
  /** What is searched. */
  project: Project;
  isBusy: boolean;
  /** There is none if it was stopped. */
  reply?: Reply<T>;
}

const clients = { tune: newWorkerClient(), solve: newWorkerClient(), apply: newWorkerClient() };

export const tuning = signal<(SearchState<Tuned> & { progress?: Search }) | undefined>();
export const solving = signal<(SearchState<Solved> & { key: string; until: string }) | undefined>();

export interface SolveForm {
  key?: string;
  from?: Toml | null;
  to?: Toml | null;
  until?: string;
}

export const solveForm = signal<SolveForm>({});

export async function startTuning() {
  tuning.value = { client: clients.tune, project: project.value, isBusy: true };
  const reply = await clients.tune.call("tune", project.value, (progress) => {
    if (typeof progress === "object") tuning.value &&= { ...tuning.value, progress };
  });
  tuning.value &&= { ...tuning.value, isBusy: false, reply };
}

/** A condition is about one matchup, and may make no sense for the others. */
export async function startSolving({ table }: Matchup, key: string, range: string, until: string) {
  const alone = withEdits(project.value, [{ path: ["matchup"], value: [table] }]) ?? project.value;
  solving.value = { client: clients.solve, project: project.value, isBusy: true, key, until };
  const request = { project: alone, vary: `${key}=${range}`, until };
  const reply = await clients.solve.call("solve", request);
  solving.value &&= { ...solving.value, isBusy: false, reply };
}

export const stopSearch = (search: Signal<{ client: EngineClient } | undefined>) => search.peek()?.client.stop();

// What was found has nothing to do with the next project.
effect(() => {
  void openCount.value;
  [tuning, solving].forEach(stopSearch);
  tuning.value = solving.value = undefined;
  solveForm.value = {};
});

export interface Applied {
  project: Project;
  /** The keys whose values have no place of their own. */
  unplaced: string[];
}

async function withValues(base: Project, values: [string, string][]): Promise<Applied> {
  const reply = await clients.apply.call("filesWithValues", { project: base, values });
  if (!reply || "problem" in reply) throw new InputError(`The values cannot be applied: ${reply?.problem.message}.`);
  const files = reply.value.files.map(([name, base64]) => fileOf(name, fromBase64(base64)));
  return { project: files.reduce(withFile, base), unplaced: reply.value.unplaced };
}

/** The project with a CSV copy in place of each roster whose cells cannot be changed. */
function withEditableRosters(base: Project): Project {
  const matchups = matchupsOf(readScenario(base.scenario.text) ?? {}, catalogue, base.files);
  const sheets = matchups.flatMap((matchup) => ROSTER_KEYS.flatMap((key) => matchup.sheet(key) ?? []));
  const fixed = sheets.find(({ isEditable }) => !isEditable);
  if (!fixed) return base;
  const [edits, next] = withCsvCopy(base, matchups, fixed);
  const edited = withEdits(next, edits);
  return edited ? withEditableRosters(edited) : base;
}

/** The project as the last values left it. */
export const lastApplied = signal<Project>();

/** All of it is one step to undo. */
export async function applyValues(values: [string, string][]): Promise<Applied | undefined> {
  const base = project.value;
  let applied = await withValues(base, values);
  const editable = applied.unplaced.length > 0 ? withEditableRosters(base) : base;
  if (editable !== base) {
    const inCopies = await withValues(editable, values);
    if (inCopies.unplaced.length < applied.unplaced.length) applied = inCopies;
  }
  if (project.value !== base) return;
  lastApplied.value = applied.project;
  if (applied.project !== base) changeProject(applied.project);
  return applied;
}
