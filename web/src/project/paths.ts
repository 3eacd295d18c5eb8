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
  const quoted = new Set(scenario.text.split(/["'(\n]/).filter((text) => baseName(text) === baseName(path)));
  if (quoted.has(path)) return [path];
  return [...quoted].filter((named) => !named.includes("#") && (endsIn(named, path) || endsIn(path, named)));
}

/** `units.csv`, or if that is taken, `units_2.csv` and so on. */
export const freePath = (path: string, taken: string[]) =>
  freeName(taken, (number) => (number === 1 ? path : path.replace(/(\.[^./]*)?$/, `_${number}$1`)));
