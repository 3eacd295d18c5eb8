// Importing files that are dropped or chosen.

import { batch, signal } from "@preact/signals";
import { catalogue } from "../engine";
import { editToml } from "../toml/edit";
import { hasLineup, setRoster } from "../form/changes/units";
import type { RosterKey } from "../form/matchup";
import { type IncomingFile, filesInZip, isPage, isZip, projectInPage, readFile } from "../project/incoming";
import { pathsMeaning, relativePath } from "../project/paths";
import {
  type Project,
  type ProjectFile,
  InputError,
  baseName,
  isSameProject,
  isScript,
  isSheet,
  withFile,
} from "../project/project";
import { isRunJson, projectFromRunJson } from "../project/runJson";
import {
  baseline,
  changeProject,
  edit,
  isExactOnly,
  openProject,
  project,
  scenarioAutosave,
  uneditedFiles,
} from "./currentProject";
import { replaceLog } from "./log";
import { matchupInForm } from "./matchups";
import { placeFiles } from "./placeFiles";
import { runner } from "./results";
import { ask, reportingErrors, dialog, mode, notice } from "./view";

/** Spreadsheets that were imported, and have no side yet. */
export const unassignedSheets = signal<string[]>([]);

export function assignSheet(file: string, key?: RosterKey) {
  const matchup = matchupInForm.value;
  if (key && matchup) {
    if (hasLineup(matchup, key)) notice.value = `The rows of ${file} take the line-up's place. Undo brings it back.`;
    edit(setRoster(matchup, key, file));
  }
  unassignedSheets.value = unassignedSheets.value.filter((other) => other !== file);
}

/** A scenario or a run is opened with the files that come with it. Other files join what is open. */
export const importFiles = (incoming: IncomingFile[] | Promise<IncomingFile[]>, rosterOf?: RosterKey) =>
  reportingErrors(async () => {
    const given = await incoming;
    const [first] = given;
    if (!first) throw new InputError("That holds no files.");
    if (given.length === 1 && isPage(first.path)) return openAndStore(await projectInPage(first));

    const isZipped = given.length === 1 && isZip(first.path);
    const files = isZipped ? await filesInZip(first) : given;
    const scenarios = await scenariosAmong(files);
    if (scenarios.length === 0) return importBesideOpen(files, rosterOf);

    const main = await chooseScenario(scenarios);
    const others = files.filter((file) => !scenarios.includes(file));
    const isFolder = !isZipped && main.path.includes("/");
    return importScenario(main, others, { isZipped, namedOnly: isFolder || scenarios.length > 1 });
  });

function openAndStore(next: Project) {
  openProject(next);
  void scenarioAutosave.save();
}

/** A run counts only where there is no scenario, whose folder may hold its results. */
async function scenariosAmong(files: IncomingFile[]): Promise<IncomingFile[]> {
  const scenarios = files.filter(({ path }) => /\.toml$/i.test(path));
  if (scenarios.length > 0) return scenarios;
  for (const file of files.filter(({ path }) => /\.json$/i.test(path)))
    if (isRunJson(await readFile(file, baseName(file.path)))) scenarios.push(file);
  return scenarios;
}

async function chooseScenario(scenarios: IncomingFile[]): Promise<IncomingFile> {
  const paths = scenarios.map(({ path }) => path).sort();
  const chosen = paths.length > 1 ? await ask("Which scenario do you want to open?", paths) : paths[0];
  return scenarios.find(({ path }) => path === chosen)!;
}

function projectOf(file: ProjectFile): { project: Project; notices: string[]; engine?: string } {
  if (!("text" in file)) throw new InputError(`${file.name} is not UTF-8 text. Save it as UTF-8, and bring it again.`);
  if (!/\.json$/i.test(file.name)) return { project: { scenario: file, files: [] }, notices: [] };
  return projectFromRunJson(file.text, catalogue, (edits) => editToml("", edits) ?? "");
}

async function importScenario(
  main: IncomingFile,
  others: IncomingFile[],
  { isZipped, namedOnly }: { isZipped: boolean; namedOnly: boolean },
) {
  const file = await readFile(main, baseName(main.path));
  const { project: brought, notices, engine } = projectOf(file);
  const isSameWork = !isZipped && file.name === project.value.scenario.name;
  // The open work may be changed while a question waits for its answer.
  const base = () => (isSameWork ? withFile(project.value, file) : brought);
  const beside = others.map((other) => ({ ...other, path: relativePath(other.path, main.path) }));
  const placed = await placeFiles(beside, base(), { namedOnly, mayReplace: (old) => !isSameWork || isUnedited(old) });

  uneditedFiles.add(brought.scenario);
  const next = placed.files.reduce(withFile, base());
  if (isSameWork) notices.push(...updateScenario(next));
  else openAndStore(next);
  if (engine === "exact") isExactOnly.value = true;
  unassignedSheets.value = placed.unnamed.filter(isSheet);
  report([...notices, ...placed.notices]);
}

const isUnedited = (file: ProjectFile) => uneditedFiles.has(file);

/** Goes on with a newer text of the open scenario, and shows what moved. Gives what there is to say of it. */
function updateScenario(next: Project): string[] {
  const previous = project.value;
  mode.value = "scenario";
  if (isSameProject(previous, next)) return [`${next.scenario.name} has not changed.`];
  const wasEditedHere = scenarioAutosave.id.value !== undefined && !isUnedited(previous.scenario);
  batch(() => {
    if (runner.error.value?.project !== previous) baseline.value ??= previous;
    changeProject(next);
    if (wasEditedHere) scenarioAutosave.branch();
  });
  return wasEditedHere ? [`${next.scenario.name} as you had changed it here is under “Open”.`] : [];
}

async function importBesideOpen(files: IncomingFile[], rosterOf?: RosterKey) {
  const isNamed = (path: string) => pathsMeaning(path, project.value.scenario).length > 0;
  const isText = (path: string) => /\.(txt|log)$/i.test(path);
  const isLog = ({ path }: IncomingFile) =>
    mode.value === "log" ? isText(path) || isSheet(path) : isText(path) && !isNamed(path);
  const logs = await Promise.all(files.filter(isLog).map((file) => readFile(file, baseName(file.path))));
  const others = files.filter((file) => !isLog(file));
  // A script of the same name is a newer version of it, but many sheets are called the same.
  const mayReplace = (old: ProjectFile) => isUnedited(old) && isScript(old.name);
  const placed = await placeFiles(others, project.value, { mayReplace, keepsBoth: rosterOf !== undefined });

  if (placed.files.length > 0) changeProject(placed.files.reduce(withFile, project.value));
  unassignedSheets.value = [...new Set([...unassignedSheets.value, ...placed.unnamed.filter(isSheet)])];
  const roster = placed.files.find(({ name }) => isSheet(name));
  if (rosterOf && roster) assignSheet(roster.name, rosterOf);
  notice.value = "";
  logs.forEach(replaceLog);
  report([notice.value, ...placed.notices]);
}

function report(notices: string[]) {
  dialog.value = undefined;
  notice.value = notices.join(" ").trim();
}
