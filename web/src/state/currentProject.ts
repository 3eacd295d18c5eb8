// The project that is being worked on: changing it, and opening another.

import { batch, computed, signal } from "@preact/signals";
import { parseToml } from "../engine";
import { withEdits } from "../toml/edit";
import { type Edit, text } from "../toml/values";
import { defaultExample } from "../project/examples";
import { type Project, type ProjectFile, allFiles, isSameProject, stem } from "../project/project";
import type { StoredWork } from "../project/store";
import { type ScenarioWork, scenarioWork } from "../project/work";
import { Autosave } from "./autosave";
import { UndoHistory } from "./undo";
import { notice, openFile, openMatchup, showOpened } from "./view";

/** A longer text would make a form too long to draw. */
export const MOST_FOR_FORM = 100_000;

export const undoHistory = new UndoHistory(defaultExample);
export const project = computed(() => undoHistory.steps.value.present);
export const baseline = signal<Project | null>(null);
export const isExactOnly = signal(false);
export const setAside = signal<ScenarioWork["setAside"]>([]);
/** Counts what was opened, so that views start afresh with each. */
export const openCount = signal(0);
/** The files that are still as they came from the user's disk, so that replacing one loses nothing. */
export const uneditedFiles = new WeakSet<ProjectFile>();

export const readScenario = (text: string) => (text.length > MOST_FOR_FORM ? null : parseToml(text));
/** The scenario's keys and values, if its text is TOML. */
export const scenario = computed(() => readScenario(project.value.scenario.text));

export const titleOf = ({ scenario }: Project) => text(readScenario(scenario.text)?.title ?? stem(scenario.name));

export const scenarioAutosave = new Autosave(
  computed(() => ({
    project: project.value,
    baseline: baseline.value,
    isExactOnly: isExactOnly.value,
    setAside: setAside.value,
    unedited: allFiles(project.value).flatMap((file) => (uneditedFiles.has(file) ? file.name : [])),
  })),
);

export const changeProject = (next: Project, mergeKey?: string) => undoHistory.set(next, mergeKey);

export const undoOrRedo = (by: -1 | 1) => undoHistory.move(by);

/** Changes the scenario's keys, in `base` if other files change with them. */
export function edit(edits: Edit[], base = project.value) {
  const next = withEdits(base, edits);
  if (next) changeProject(next);
  else notice.value = "The form cannot change this part as it is written. Change it under “Text”.";
}

export function openScenario(work: ScenarioWork, stored?: StoredWork) {
  // Views tell projects apart by `===`, which storing them does not keep.
  const next = isSameProject(work.project, defaultExample) ? defaultExample : work.project;
  for (const file of allFiles(next)) if (work.unedited.includes(file.name)) uneditedFiles.add(file);
  batch(() => {
    undoHistory.reset(next);
    baseline.value = work.baseline && isSameProject(work.baseline, next) ? next : work.baseline;
    isExactOnly.value = work.isExactOnly;
    setAside.value = work.setAside;
    openCount.value++;
    openMatchup.value = 0;
    openFile.value = undefined;
    showOpened("scenario");
    scenarioAutosave.opened(stored);
  });
}

export const openProject = (next: Project) => openScenario(scenarioWork(next));

export function duplicateProject() {
  const title = `${titleOf(project.value)} (copy)`;
  batch(() => {
    if (scenario.value) edit([{ path: ["title"], value: title }]);
    scenarioAutosave.branch();
  });
  notice.value = "You are now in a copy. The original is under “Open”.";
}
