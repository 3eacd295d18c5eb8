// The names that files get in a project.

import { type TextFile, baseName, freeName } from "./project";

/** The way to `path` from the folder of the file at `start`. */
export function relativePath(path: string, start: string): string {
  const [steps, folders] = [path.split("/"), start.split("/").slice(0, -1)];
  let shared = 0;
  while (shared < folders.length && folders[shared] === steps[shared]) shared++;
  return [...folders.slice(shared).map(() => ".."), ...steps.slice(shared)].join("/");
}

const endsIn = (path: string, end: string) => `/${path}`.replace(/\\+/g, "/").endsWith(`/${end}`);

/** The paths in a scenario that may mean this file, which comes without some of its folders, or with more. */
export function pathsMeaning(path: string, scenario: TextFile): string[] {
  const strings = Array.from(
    scenario.text.matchAll(/"([^"\n]*)"|'([^'\n]*)'|#.*/g),
    (found) => found[1] ?? found[2] ?? "",
  );
  // A luck's script may have its options after it.
  const files = strings.map((text) => text.replace(/(?<=\.rhai)\s*\(.*/i, ""));
  const quoted = new Set(files.filter((file) => baseName(file) === baseName(path)));
  if (quoted.has(path)) return [path];
  return [...quoted].filter((named) => endsIn(named, path) || endsIn(path, named));
}

/** `units.csv`, or if that is taken, `units_2.csv` and so on. */
export const freePath = (path: string, taken: string[]) =>
  freeName(taken, (number) => (number === 1 ? path : path.replace(/(\.[^./]*)?$/, `_${number}$1`)));
