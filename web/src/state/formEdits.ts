// The form's changes. Those that one control makes in a row each start from the project before the first, so a box that
// is emptied and filled again, or a choice that is taken back, leaves the text as it was.

import { catalogue } from "../engine";
import { withEdits } from "../toml/edit";
import { Matchup } from "../form/matchup";
import type { Edit, Path, Toml } from "../toml/values";
import type { Project } from "../project/project";
import { changeProject, edit, project, readScenario } from "./currentProject";

let series: { control: string; before: Project; after: Project } | undefined;

/** `change` gives the edits, and the project to make them in if other files change too. */
export function revise(control: string, change: (before: Project) => [Edit[], Project?]) {
  const before = series?.control === control && series.after === project.value ? series.before : project.value;
  const [edits, base = before] = change(before);
  const after = withEdits(base, edits);
  if (!after) return edit(edits, base);
  series = { control, before, after };
  changeProject(after, control);
}

export const matchupIn = (project: Project, { path }: Matchup) =>
  new Matchup(readScenario(project.scenario.text) ?? {}, path, catalogue, project.files);

export const reviseMatchup = (matchup: Matchup, control: string, change: (before: Matchup) => Edit[]) =>
  revise(JSON.stringify([matchup.path, control]), (before) => [change(matchupIn(before, matchup))]);

export const setValue = (path: Path, value: Toml | null) => revise(JSON.stringify(path), () => [[{ path, value }]]);
