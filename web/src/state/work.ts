// The project that is being worked on: changing it, storing it, and opening another.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { askNow, newLane } from "../engine";
import type { Edit } from "../form/document";
import { opening } from "../project/examples";
import { fromLink, isLink } from "../project/link";
import { type Project, checkedProject, withFile } from "../project/project";
import { Shelf } from "../project/shelf";
import { History } from "./history";
import { Runner } from "./runner";
import { withStorage } from "./storage";
import { attempt, dialog, mode, notice, openFile, openMatchup } from "./view";

/** A longer text would make a form too long to draw. */
export const MOST_FOR_FORM = 100_000;

export const changes = new History(opening);
export const project = computed(() => changes.steps.value.present);
export const kept = signal<Project | null>(null);
export const isExactOnly = signal(false);
/** Counts what was opened, so that views start afresh with each. */
export const opened = signal(0);
export const runner = new Runner(newLane(), newLane());

export const read = (text: string) => (text.length > MOST_FOR_FORM ? null : askNow("read", { text }));
/** The scenario's keys and values, if its text is TOML. */
export const scenario = computed(() => read(project.value.scenario.text));

let theShelf: Shelf | undefined;
export const onShelf = <T>(use: (shelf: Shelf) => T) =>
  withStorage((storage) => use((theShelf ??= new Shelf(storage))));

/** Where the project is on the shelf. What was only looked at is not there. */
let id: string | undefined;

function store() {
  const used = onShelf((shelf) => shelf.put(id, project.value));
  if (used !== undefined && used !== id) history.replaceState({ id: (id = used) }, "");
}

export function change(next: Project, topic?: string) {
  changes.set(next, topic);
  store();
}

export function step(by: -1 | 1) {
  changes.move(by);
  store();
}

/** Changes the scenario's keys, in `base` if other files change with them. */
export function edit(edits: Edit[], base = project.value) {
  const text = askNow("edit", { text: base.scenario.text, edits });
  const topic = edits.length === 1 && edits[0]?.value !== null ? JSON.stringify(edits[0]?.path) : undefined;
  if (text === null) notice.value = "The form cannot change this part as it is written. Change it under “Text”.";
  else change(withFile(base, { ...base.scenario, text }), topic);
}

export function open(next: Project, shelfId?: string) {
  id = shelfId;
  // A reload finds the tab's own project here, and no longer in a link that it may have come from.
  history.replaceState(id ? { id } : { project: next }, "", location.href.replace(/#.*/s, ""));
  batch(() => {
    runner.clear();
    changes.reset(next);
    kept.value = null;
    isExactOnly.value = false;
    opened.value++;
    mode.value = "scenario";
    openMatchup.value = 0;
    dialog.value = openFile.value = undefined;
  });
}

export function run(patience?: number) {
  // What is opened again is run again, though it is the same project.
  const job = { project: project.value, kept: kept.value, opened: opened.value };
  const manner = { isExactOnly: isExactOnly.value, patience };
  untracked(() => void runner.run(job, manner));
}

export function resume(shelfId: string): boolean {
  const work = onShelf((shelf) => shelf.take(shelfId));
  if (work) open(work.project, work.id);
  return work !== undefined;
}

export const openLink = (address: string) => attempt(async () => open(await fromLink(address)));

/** Opens the first there is of: a link, what this tab had, a saved page's own project, the latest work, an example. */
export async function start() {
  const before = Object(history.state) as { id?: string; project?: unknown };
  const [looked, saved] = [checkedProject(before.project), document.getElementById("opening")?.textContent];
  const attempts = [
    () => isLink(location.hash) && openLink(location.hash),
    () => before.id && resume(before.id),
    () => looked && open(looked),
    () => saved && openLink(saved),
    () => resume(onShelf((shelf) => shelf.list()[0]?.id) ?? ""),
    () => open(opening),
  ];
  for (const next of attempts) if (opened.value === 0) await next();

  addEventListener("hashchange", () => isLink(location.hash) && void openLink(location.hash));
  effect(() => run());
}
