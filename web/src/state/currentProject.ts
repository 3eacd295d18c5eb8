// The project that is being worked on: changing it, storing it, and opening another.

import { batch, computed, signal } from "@preact/signals";
import { editToml, parseToml } from "../engine";
import type { Edit } from "../form/toml";
import { defaultExample } from "../project/examples";
import { fromLink, isLink } from "../project/link";
import { type Project, checkedProject, withFile } from "../project/project";
import { ProjectStore } from "../project/store";
import { UndoHistory } from "./undo";
import { withStorage } from "./storage";
import { reportingErrors, dialog, mode, notice, openFile, openMatchup } from "./view";

/** A longer text would make a form too long to draw. */
export const MOST_FOR_FORM = 100_000;

export const undoHistory = new UndoHistory(defaultExample);
export const project = computed(() => undoHistory.steps.value.present);
export const baseline = signal<Project | null>(null);
export const isExactOnly = signal(false);
/** Counts what was opened, so that views start afresh with each. */
export const openCount = signal(0);

export const readScenario = (text: string) => (text.length > MOST_FOR_FORM ? null : parseToml(text));
/** The scenario's keys and values, if its text is TOML. */
export const scenario = computed(() => readScenario(project.value.scenario.text));

let projectStore: ProjectStore | undefined;
export const withStore = <T>(use: (store: ProjectStore) => T) =>
  withStorage((storage) => use((projectStore ??= new ProjectStore(storage))));

/** Where the project is in the store. What was only viewed at is not there. */
let storedId: string | undefined;

function saveProject() {
  const used = withStore((store) => store.save(storedId, project.value));
  if (used !== undefined && used !== storedId) history.replaceState({ id: (storedId = used) }, "");
}

export function changeProject(next: Project, mergeKey?: string) {
  undoHistory.set(next, mergeKey);
  saveProject();
}

export function undoOrRedo(by: -1 | 1) {
  undoHistory.move(by);
  saveProject();
}

/** Changes the scenario's keys, in `base` if other files change with them. */
export function edit(edits: Edit[], base = project.value) {
  const text = editToml(base.scenario.text, edits);
  const mergeKey = edits.length === 1 && edits[0]?.value !== null ? JSON.stringify(edits[0]?.path) : undefined;
  if (text === undefined) notice.value = "The form cannot change this part as it is written. Change it under “Text”.";
  else changeProject(withFile(base, { ...base.scenario, text }), mergeKey);
}

export function openProject(next: Project, id?: string) {
  storedId = id;
  // A reload finds the tab's own project here, and no longer in a link that it may have come from.
  history.replaceState(storedId ? { id: storedId } : { project: next }, "", location.href.replace(/#.*/s, ""));
  batch(() => {
    undoHistory.reset(next);
    baseline.value = null;
    isExactOnly.value = false;
    openCount.value++;
    mode.value = "scenario";
    openMatchup.value = 0;
    dialog.value = openFile.value = undefined;
  });
}

export function openStored(id: string): boolean {
  const stored = withStore((store) => store.load(id));
  if (stored) openProject(stored.project, stored.id);
  return stored !== undefined;
}

export const openLink = (address: string) => reportingErrors(async () => openProject(await fromLink(address)));

/** Opens the first there is of: a link, what this tab had, a saved page's own project, the latest work, an example. */
export async function start() {
  const before = Object(history.state) as { id?: string; project?: unknown };
  const [viewed, saved] = [checkedProject(before.project), document.getElementById("opening")?.textContent];
  const attempts = [
    () => isLink(location.hash) && openLink(location.hash),
    () => before.id && openStored(before.id),
    () => viewed && openProject(viewed),
    () => saved && openLink(saved),
    () => openStored(withStore((store) => store.list()[0]?.id) ?? ""),
    () => openProject(defaultExample),
  ];
  for (const next of attempts) if (openCount.value === 0) await next();

  addEventListener("hashchange", () => isLink(location.hash) && void openLink(location.hash));
}
