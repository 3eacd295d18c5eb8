// Files that are dropped or chosen.

import { signal } from "@preact/signals";
import { askNow, catalogue } from "../engine";
import { setRoster } from "../form/changes";
import type { RosterKey } from "../form/matchup";
import { matchupInForm } from "../form/opened";
import {
  MOST_BYTES,
  MOST_FILES,
  type ProjectFile,
  Refusal,
  baseName,
  fileOf,
  isScript,
  isSheet,
  withFile,
} from "../project/project";
import type { Project } from "../project/project";
import { recordedRun } from "../project/recorded";
import { replaceLog } from "./log";
import { attempt, dialog, mode, notice } from "./view";
import { change, edit, isExactOnly, open, project } from "./work";

/** Spreadsheets that were brought, and have no side yet. */
export const unplaced = signal<string[]>([]);

export function place(file: string, key?: RosterKey) {
  if (key && matchupInForm.value) edit(setRoster(matchupInForm.value, key, file));
  unplaced.value = unplaced.value.filter((other) => other !== file);
}

async function read(file: File): Promise<ProjectFile> {
  if (file.size > MOST_BYTES) throw new Refusal(`${file.name} is larger than the limit of ${MOST_BYTES >> 20} MB.`);
  return fileOf(file.name, new Uint8Array(await file.arrayBuffer()));
}

/** The path by which a scenario names a file, which comes without its folder. */
function pathIn({ scenario }: Project, name: string): string | undefined {
  return scenario.text.split(/["'(]/).find((quoted) => baseName(quoted) === name);
}

function projectOf(file: ProjectFile): { project: Project; notices: string[]; engine?: string } {
  if (!("text" in file)) throw new Refusal(`${file.name} is not UTF-8 text. Save it as UTF-8, and bring it again.`);
  if (!/\.json$/i.test(file.name)) return { project: { scenario: file, files: [] }, notices: [] };
  return recordedRun(file.text, catalogue, (edits) => askNow("edit", { text: "", edits }) ?? "");
}

/** A scenario or a run is opened with the files that come with it. Other files join what is open. */
export const bring = (chosen: File[], rosterOf?: RosterKey) =>
  attempt(async () => {
    if (chosen.length + project.value.files.length > MOST_FILES) throw new Refusal(`The limit is ${MOST_FILES} files.`);
    const files = await Promise.all(chosen.map(read));
    const [main, another] = files.filter(({ name }) => /\.(toml|json)$/i.test(name));
    if (main && another) throw new Refusal(`Bring one scenario at a time: ${main.name} or ${another.name}.`);
    const { project: base, notices, engine } = main ? projectOf(main) : { project: project.value, notices: [] };

    let next = base;
    const sheets: string[] = [];
    for (const file of files.filter((file) => file !== main)) {
      const path = pathIn(base, file.name);
      const mayBeLog = !main && (mode.value === "log" || !path);
      if (mayBeLog && (/\.(txt|log)$/i.test(file.name) || (mode.value === "log" && isSheet(file.name)))) {
        replaceLog(file);
        mode.value = "log";
      } else if (path ?? (isScript(file.name) || isSheet(file.name))) {
        next = withFile(next, { ...file, name: path ?? file.name });
        if (isSheet(file.name) && (rosterOf ?? !path)) sheets.push(path ?? file.name);
        else if (!path) notices.push(`Added ${file.name}. Choose it as the game or a luck in the form.`);
      } else {
        notices.push(`${file.name} was left out. Bring .toml, .rhai, .csv, .xlsx, run.json, or a log as .txt.`);
      }
    }
    if (main) open(next);
    if (main ?? next !== base) change(next);
    if (engine === "exact") isExactOnly.value = true;
    unplaced.value = [...new Set([...(main ? [] : unplaced.value), ...sheets])];
    if (rosterOf && sheets[0]) place(sheets[0], rosterOf);
    dialog.value = undefined;
    notice.value = notices.join(" ");
  });
