// The page's engine against the command, which TOHIT names.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { itemPaths } from "../src/toml/values";
import { exampleLog, examples } from "../src/project/examples";
import { type Project, type ProjectFile, allFiles, bytesOf, fileOf } from "../src/project/project";
import { projectFromRunJson } from "../src/project/runJson";
import { runCommand, zipped } from "../src/project/zip";
import { isHeatmap } from "../src/results/tooltip";
import { PAGE, catalogue, edited, engine, inRepository, read, unwrap } from "./built";

const wide = (name: string) => ({ name, text: readFileSync(inRepository(`web/tests/wide/${name}`), "utf8") });
const projects = [
  ...examples.map(({ project }) => project),
  { scenario: wide("wide.toml"), files: [wide("wide.rhai")] },
];
const DIVIDES = {
  name: "divides.rhai",
  text: 'fn attack(a, d) { if chance(a.skill / 100) { "hit" } else { "miss" } }',
};

/** Runs the command beside some files, and gives a reader of what it wrote. */
function command(files: ProjectFile[], words: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "tohit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of files) {
    mkdirSync(dirname(join(folder, file.name)), { recursive: true });
    writeFileSync(join(folder, file.name), bytesOf(file));
  }
  const flags = ["--format", "csv,html", "--out", "out"];
  const { status, stderr } = spawnSync(process.env.TOHIT ?? "tohit", [...words, ...flags], { cwd: folder });
  // An example that is there to be tuned misses its targets.
  expect([0, 1], String(stderr)).toContain(status);
  return (name: string) => readFileSync(join(folder, "out", name), "utf8");
}

function withFewFights({ scenario, files }: Project): Project {
  const edits = itemPaths(read(scenario.text), ["matchup"]).map((path) => ({ path: [...path, "fights"], value: 70 }));
  return { scenario: { ...scenario, text: edited(scenario.text, edits) }, files };
}

test("the page is one file of at most 6 MB", () => {
  expect(statSync(PAGE).size).toBeLessThanOrEqual(6e6);
});

test.for(projects)("$scenario.name gives the command's tables and report", (example) => {
  const project = withFewFights(example);
  const written = command(allFiles(project), ["run", project.scenario.name]);
  const own = unwrap(engine("run", { project, simulate: true, baseline: null })).contents.pivot_names;
  const tables = [...catalogue.tables, ...own.map((name) => `tables/${name}`)];
  for (const file of [...tables.map((table) => `${table}.csv`), "report.html"]) {
    expect(unwrap(engine("exportFile", { project, simulate: true, file })), file).toBe(written(file));
  }
});

test.for([
  ["tournament.toml", true],
  ["entropy.toml", false],
] as const)("the leading chart of %s is told by its shades: %s", ([name, shaded]) => {
  const project = projects.find(({ scenario }) => scenario.name === name)!;
  const { lead } = unwrap(engine("run", { project, simulate: false, baseline: null })).contents;
  expect(isHeatmap(lead!.data.readings)).toBe(shaded);
});

test("a log gets the command's tables and report", () => {
  const written = command([exampleLog], ["fit", exampleLog.name, "--chance", "70%"]);
  const unset = {
    files: [],
    luck: [],
    midway: false,
    errors: null,
    column: null,
    sheet: null,
    chance_column: null,
    fight_column: null,
    fight_per_line: null,
    hit: null,
    by: null,
    newest_first: null,
    tally: null,
  };
  const { files } = unwrap(engine("fit", { ...unset, log: exampleLog, chance: "70%" }));
  expect(files).toHaveLength(3);
  for (const [name, text] of files) expect(text, name).toBe(written(name));
});

test.for([
  "run entropy.toml",
  "run crawl-armour.toml --set attacker.unseen=true --seed 4 --attacks 7",
  "run duel.toml --luck bag(size=10),prd",
  "run karma.toml --set attacker.hit_chance=40%",
  "try d20.rhai attacker.bonus=3 attacker.advantage=false defender.armour_class=12",
  "try divides.rhai attacker.skill=60.0",
])("the run.json of `%s` gives the same summary", (words) => {
  const written = command([...projects.flatMap(allFiles), DIVIDES], [...words.split(" "), "--engine", "exact"]);
  const { project, notices } = projectFromRunJson(written("run.json"), catalogue, (edits) => edited("", edits));
  expect(notices).toEqual([]);
  expect(unwrap(engine("exportFile", { project, simulate: false, file: "summary.csv" }))).toBe(written("summary.csv"));
});

test("a run.json keeps its engine and its style, and tells that --precision is not kept", () => {
  const opened = (flags: string) => {
    const written = command([DIVIDES], `try divides.rhai attacker.skill=60.0 --fights 70 ${flags}`.split(" "));
    return { written, ...projectFromRunJson(written("run.json"), catalogue, (edits) => edited("", edits)) };
  };
  const { written, project, notices } = opened("--engine dice --style paper");
  expect([notices, read(project.scenario.text).style]).toEqual([[], "paper"]);
  expect(unwrap(engine("exportFile", { project, simulate: true, file: "summary.csv" }))).toBe(written("summary.csv"));
  expect(opened("--precision 1%").notices).toEqual([expect.stringContaining("--precision")]);
});

test.for(["../data/units.csv", "../../units.csv", "/home/me/units.csv"])(
  "the zip of a roster at %s runs as the page says",
  (name) => {
    const text = `[[matchup]]\nrules = "flat"\nsweep.attacker = "${name}"`;
    const project = { scenario: { name: "s.toml", text }, files: [{ name, text: "name,hit_chance\nAxe,35%" }] };
    const files = Object.entries(unzipSync(zipped(project) as Uint8Array)).map(([path, bytes]) =>
      fileOf(path, bytes.slice()),
    );
    expect(files.filter((file) => /^\/|\.\./.test(file.name))).toEqual([]);
    const written = command(files, [...runCommand(project).split(" ").slice(1), "--engine", "exact"]);
    expect(written("summary.csv")).toContain(",0.35,");
  },
);
