// Finding each new file its name in a project, and asking where that is in doubt.

import { type IncomingFile, readFile } from "../project/incoming";
import { freePath, pathsMeaning } from "../project/paths";
import {
  MOST_FILES,
  type Project,
  type ProjectFile,
  InputError,
  allFiles,
  contentOf,
  isScript,
  isSheet,
  withFile,
} from "../project/project";
import { uneditedFiles } from "./currentProject";
import { ask } from "./view";

interface Placing {
  /** Whether to pass over what the scenario does not name. */
  namedOnly?: boolean;
  /** Whether a file may give way to one of its name, with no question. */
  mayReplace: (old: ProjectFile) => boolean;
  /** Whether both stay where it may not, with no question. */
  keepsBoth?: boolean;
}

/** Reads files, and gives each the name that it is to have in `base`. */
export async function placeFiles(incoming: IncomingFile[], base: Project, placing: Placing) {
  const files: ProjectFile[] = [];
  const leftOut: string[] = [];
  const meanings = (path: string) => pathsMeaning(path, base.scenario);
  // A file at just the path that is named has the first claim to it.
  const isExact = ({ path }: IncomingFile) => Number(meanings(path).includes(path));
  for (const file of incoming.toSorted((a, b) => isExact(b) - isExact(a))) {
    const placedNames = files.map(({ name }) => name);
    const named = meanings(file.path).filter((path) => !placedNames.includes(path));
    if (named.length === 0 && placing.namedOnly) continue;
    if (named.length === 0 && !isScript(file.path) && !isSheet(file.path)) {
      leftOut.push(file.path);
      continue;
    }
    const question = `The scenario names more than one ${file.path}. Which is this, of ${file.size} bytes?`;
    const name = named.length > 1 ? await ask(question, named) : (named[0] ?? file.path);
    const read = await readFile(file, name);
    const isApart = placedNames.includes(name) || (await isKeptBeside(read, base, placing));
    const taken = [...placedNames, ...allFiles(base).map(({ name }) => name)];
    files.push(isApart ? { ...read, name: freePath(file.path, taken) } : read);
    if (files.reduce(withFile, base).files.length > MOST_FILES)
      throw new InputError(`The limit is ${MOST_FILES} files. Bring only those that the scenario needs.`);
  }
  for (const file of files) uneditedFiles.add(file);
  const unnamed = files.map(({ name }) => name).filter((name) => !meanings(name).includes(name));
  const notices = unnamed.filter(isScript).map((name) => `Added ${name}. Choose it as the game or a luck in the form.`);
  if (leftOut.length > 0)
    notices.push(`Left out: ${leftOut.join(", ")}. Bring .toml, .rhai, .csv, .json, a workbook, or a log as .txt.`);
  return { files, unnamed, notices };
}

/** Whether a file is to stand beside the one that has its name, and not in its place. */
async function isKeptBeside(file: ProjectFile, base: Project, { mayReplace, keepsBoth }: Placing): Promise<boolean> {
  const old = base.files.find(({ name }) => name === file.name);
  if (!old || contentOf(old) === contentOf(file) || mayReplace(old)) return false;
  if (keepsBoth) return true;
  const question = uneditedFiles.has(old)
    ? `Another ${file.name} is here already.`
    : `Another ${file.name} is here already, and may have changes that are nowhere else.`;
  return (await ask(question, ["Keep both", "Replace it"])) === "Keep both";
}
