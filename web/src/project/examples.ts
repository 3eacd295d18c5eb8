// The gallery: every scenario of `scenarios/`, with the files that it names.

import { type Project, type TextFile, baseName } from "./project";

const texts = import.meta.glob<string>("../../../scenarios/*", { query: "?raw", import: "default", eager: true });
const files: TextFile[] = Object.entries(texts).map(([path, text]) => ({ name: baseName(path), text }));

export interface Example {
  project: Project;
  about: string;
}

/** The opening comment, less what it says of the command line. */
function about(text: string): string {
  const comment = (/^(#.*\n)*/.exec(text)?.[0] ?? "").replace(/^#\s*/gm, "").replaceAll("\n", " ");
  const [first = "", ...rest] = comment.trim().split(/(?<=[.?]) /);
  return [first.replace(/: `tohit .*/, "."), ...rest.filter((sentence) => !sentence.includes("tohit "))].join(" ");
}

export const examples: Example[] = files
  .filter(({ name }) => name.endsWith(".toml"))
  .map((scenario) => ({
    project: { scenario, files: files.filter(({ name }) => scenario.text.includes(`"${name}`)) },
    about: about(scenario.text),
  }));

export const exampleNamed = (name: string) => examples.find(({ project }) => project.scenario.name === name)!.project;

/** Rule scripts to start from, each with a matchup that uses it. */
export const exampleRules = exampleNamed("own-rules.toml");
export const defaultExample = exampleNamed("entropy.toml");
export const exampleLog = files.find(({ name }) => name === "shots.txt")!;

/** With no luck of its own, it has that of whichever game is chosen. */
export const newScenario = (title: string): Project => ({
  scenario: {
    name: "scenario.toml",
    text: `title = ${JSON.stringify(title)}\n\n[[matchup]]\nrules = "flat"\nattacker = { hit_chance = "65%" }\n`,
  },
  files: [],
});
