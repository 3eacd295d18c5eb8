// Which of the scenario's values the last error is about.

import { computed } from "@preact/signals";
import { TomlDocument } from "../toml/document";
import { type Path, startsWith } from "../toml/values";
import { project, scenario } from "./currentProject";
import { runner } from "./results";

export const errorPath = computed((): Path | undefined => {
  const [error, { name, text }] = [runner.error.value, project.value.scenario];
  const place = error?.project === project.value ? error.problem.place : null;
  if (!place || !("start" in place) || place.file !== name || !scenario.value) return;
  const [line, column] = place.start;
  const lines = text.split("\n", line);
  const before = [...lines.slice(0, -1), [...(lines.at(-1) ?? "")].slice(0, column - 1).join("")];
  return new TomlDocument(text).nodeAt(before.join("\n").length)?.path;
});

/** Whether the error is at this value or within it, or says that the table around it lacks it. */
export function hasError(path: Path): boolean {
  const at = errorPath.value;
  if (!at || path.length === 0) return false;
  const isNamed = runner.error.value?.problem.message.includes(`\`${path.at(-1)}\``) ?? false;
  return startsWith(at, path) || (isNamed && at.length === path.length - 1 && startsWith(path, at));
}
