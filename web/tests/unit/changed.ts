// Making the form's changes without a page.

import { expect } from "vitest";
import { Matchup } from "../../src/form/matchup";
import type { Edit } from "../../src/toml/values";
import { examples } from "../../src/project/examples";
import type { Project } from "../../src/project/project";
import { catalogue, edited, engine, read, unwrap } from "../built";

export const example = (name: string) =>
  examples.find(({ project }) => project.scenario.name === `${name}.toml`)!.project;

export const projectOf = (text: string, files: Record<string, string> = {}): Project => ({
  scenario: { name: "s.toml", text: `[[matchup]]\n${text}\n` },
  files: Object.entries(files).map(([name, text]) => ({ name, text })),
});

export const matchupOf = ({ scenario, files }: Project) =>
  new Matchup(read(scenario.text), ["matchup", 0], catalogue, files);

export const comments = (text: string) => text.replace(/"[^"\n]*"/g, "").match(/#.*/g) ?? [];

export function withEdits(project: Project, edits: Edit[]): Project {
  return { ...project, scenario: { ...project.scenario, text: edited(project.scenario.text, edits) } };
}

/** Makes a change of the form, after which the scenario must still load, and have all its comments. */
export function changed(project: Project, change: (matchup: Matchup, project: Project) => Edit[]): Project {
  const next = withEdits(project, change(matchupOf(project), project));
  expect(engine("trace", { project: next, case: 1 }), next.scenario.text).not.toHaveProperty("problem");
  expect(comments(next.scenario.text)).toEqual(comments(project.scenario.text));
  return next;
}

export const solved = (project: Project) => unwrap(engine("run", { project, simulate: false, baseline: null }));

export function column(project: Project, heading: string) {
  const { metrics, rows } = solved(project).contents.summary;
  return rows.map(({ figures }) => figures[metrics.indexOf(heading)]?.exact);
}

export const hitRates = (project: Project) => [...new Set(column(project, "Hit rate"))];
