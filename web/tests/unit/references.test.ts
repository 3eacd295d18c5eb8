// Charts, tables and marks stay whole when what they name changes.

import { expect, test } from "vitest";
import { replaceLuck, setLucks } from "../../src/form/changes/lucks";
import { removeMatchup, renameMatchup } from "../../src/form/changes/matchups";
import { removeUnit, renameUnit } from "../../src/form/changes/names";
import { withRowRemoved, withRowRenamed } from "../../src/form/changes/sheets";
import { removeSweeps } from "../../src/form/changes/sweeps";
import { type Matchup, matchupsOf } from "../../src/form/matchup";
import type { Project } from "../../src/project/project";
import type { Edit, Toml } from "../../src/toml/values";
import { catalogue, read } from "../built";
import { matchupOf, projectOf, solved, withEdits } from "./changed";

/** The scenario after a change to its first matchup. All its charts and tables must still be drawn. */
function after(project: Project, change: (matchup: Matchup) => Edit[]) {
  const next = withEdits(project, change(matchupOf(project)));
  solved(next);
  return read(next.scenario.text);
}

const DUEL = `rules = "flat"
battle = true
both = { hit_chance = 0.5, damage = 2, health = 4 }
attacker = [{ name = "Sir Bo" }, { name = "Mage" }]
sweep."attacker.sir_bo.damage" = [1, 2]`;

const chartOf = (matchup: string) =>
  `[[chart]]\nx = "attacker.sir_bo.damage"\ny = "win_chance"\nonly.matchup = "${matchup}"`;

const twoDuels = withEdits(
  projectOf(`name = "One"\n${DUEL}\n[[matchup]]\nname = "Two"\n${DUEL}\n${chartOf("One")}\n${chartOf("Two")}`),
  [{ path: ["vary"], value: ["unit.Sir Bo.health=±3"] }],
);

test("a unit is renamed in its own matchup's keys, however they spell it, and a namesake keeps its own", () => {
  expect(after(twoDuels, (matchup) => renameUnit(matchup, matchup.to("attacker", 0), "Paladin"))).toMatchObject({
    vary: ["unit.Sir Bo.health=±3", "unit.Paladin.health=±3"],
    chart: [{ x: "attacker.Paladin.damage" }, { x: "attacker.sir_bo.damage" }],
  });
});

test.for<[string, (matchup: Matchup) => Edit[]]>([
  ["a sweep", (matchup) => removeSweeps(matchup, ["attacker.sir_bo.damage"])],
  ["a unit", (matchup) => removeUnit(matchup, matchup.to("attacker", 0))],
  ["a matchup", removeMatchup],
])("removing %s takes its chart, and leaves another matchup's chart and mark", ([, change]) => {
  expect(after(twoDuels, change)).toMatchObject({
    vary: ["unit.Sir Bo.health=±3"],
    chart: [{ only: { matchup: "Two" } }],
  });
});

test("a chart follows its matchup's name", () => {
  const { chart } = after(twoDuels, (matchup) => renameMatchup(matchup, "First"));
  expect(chart).toMatchObject([{ only: { matchup: "First" } }, { only: { matchup: "Two" } }]);
  expect(renameMatchup(matchupOf(twoDuels), "")).toEqual([]);
});

const TABLE = `[[table]]
rows = ["matchup", "attacker"]
value = "hit_rate"
only.attacker = ["Sword", "Axe"]
labels = { Sword = "Blade" }`;

const RENAMED = [{ only: { attacker: ["Spear", "Axe"] }, labels: { Spear: "Blade" } }];
const REMOVED = [{ only: { attacker: "Axe" } }];

test("filters and labels follow a compared row", () => {
  const rows = '[{ name = "Sword" }, { name = "Axe" }, { name = "Bow" }]';
  const project = projectOf(`rules = "flat"\nattacker.hit_chance = 0.5\nsweep.attacker = ${rows}\n${TABLE}`);
  const sword = ["matchup", 0, "sweep", "attacker", 0];
  expect(after(project, (matchup) => renameUnit(matchup, sword, "Spear")).table).toMatchObject(RENAMED);
  expect(after(project, (matchup) => removeUnit(matchup, sword)).table).toMatchObject(REMOVED);
});

test("and a row of a sheet that two matchups read", () => {
  const matchup = 'rules = "flat"\nsweep.attacker = "w.csv"';
  const project = projectOf(`${matchup}\n[[matchup]]\n${matchup}\n${TABLE}`, {
    "w.csv": "name,hit_chance\nSword,10%\nAxe,20%\nBow,30%\n",
  });
  const matchups = matchupsOf(read(project.scenario.text), catalogue, project.files);
  const sheet = matchups[0]!.sheet("attacker")!;
  const tablesAfter = ([edits, next]: [Edit[], Project]) => after(next, () => edits).table;
  expect(tablesAfter(withRowRenamed(project, matchups, sheet, 1, "Spear"))).toMatchObject(RENAMED);
  expect(tablesAfter(withRowRemoved(project, matchups, sheet, 1))).toMatchObject(REMOVED);
});

const PITY = `rules = "flat"\nattacker.hit_chance = 0.5\nluck = ["pity", "prd"]`;
const PITY_CHART = '[[chart]]\nmeasure = "hits_per_fight"\nonly.luck = "pity"';

test.for<[Toml, string]>([
  [{ kind: "pity", after: 2, bonus: 0.07 }, "pity(bonus=7%, after=2)"],
  [{ kind: "pity", label: "Mercy" }, "Mercy"],
])("a filter follows a luck's options and label: %#", ([luck, name]) => {
  const { chart } = after(projectOf(`${PITY}\n${PITY_CHART}`), (matchup) => replaceLuck(matchup, 0, luck));
  expect(chart).toMatchObject([{ only: { luck: name } }]);
});

test("a filter keeps a luck that another matchup still has", () => {
  const project = projectOf(`${PITY}\n[[matchup]]\n${PITY}\n${PITY_CHART}`);
  expect(after(project, (matchup) => setLucks(matchup, ["prd"], [])).chart).toMatchObject([{ only: { luck: "pity" } }]);
});

test("the last sweep under a heading takes the heading with it", () => {
  const project = projectOf('rules = "flat"\nattacker.hit_chance = 0.5\n[matchup.sweep.attacker]\ndamage = [1, 2]');
  const next = withEdits(project, removeSweeps(matchupOf(project), ["attacker.damage"]));
  expect(matchupOf(next).hasRoster("attacker")).toBe(false);
});
