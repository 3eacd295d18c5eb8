// The project as a zip, for the command line.

import { zipSync } from "fflate";
import { type Project, type ProjectFile, baseName, bytesOf } from "./project";

/** The project's files by their paths in a zip, the scenario first. No path leads out of the folder that it is unpacked in. */
function zipLayout({ scenario, files }: Project): ProjectFile[] {
  const isAbsolute = (name: string) => /^[/\\]|:/.test(name);
  const steps = (name: string) => (isAbsolute(name) ? [baseName(name)] : name.split(/[/\\]/));
  const resolved = (folder: string[], name: string) =>
    steps(name).reduce(
      (path, step) => (step === ".." ? path.slice(0, -1) : step === "." ? path : [...path, step]),
      folder,
    );
  // The scenario lies so deep that every `..` stays inside.
  const depth = Math.max(0, ...files.map(({ name }) => steps(name).filter((step) => step === "..").length));
  const folder = Array<string>(depth).fill("scenario");
  const text = files
    .filter(({ name }) => isAbsolute(name))
    .reduce((text, { name }) => text.replaceAll(name, () => baseName(name)), scenario.text);
  return [{ name: baseName(scenario.name), text }, ...files].map((file) => ({
    ...file,
    name: resolved(folder, file.name).join("/"),
  }));
}

export const zipped = (project: Project) =>
  zipSync(Object.fromEntries(zipLayout(project).map((file) => [file.name, bytesOf(file)]))) as BlobPart;

/** The command that runs the scenario, where the zip was unpacked. */
export const runCommand = (project: Project) => `tohit run ${forShell(zipLayout(project)[0]!.name)}`;

function forShell(path: string): string {
  const word = path.replace(/^-/, "./-");
  if (/^[\w./-]+$/.test(word)) return word;
  // Windows knows only double quotes, and other shells read these few characters within them.
  return /["$`!\\]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}
