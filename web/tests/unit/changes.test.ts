import { expect, test } from "vitest";
import { addDamage, endBattle, setTurnOrder, startBattle } from "../../src/form/changes/fight";
import { chartOfKind, newChart, newTable, varyingKeys, withKey } from "../../src/form/changes/charts";
import { changeGame } from "../../src/form/changes/game";
import { setLucks } from "../../src/form/changes/lucks";
import { copyMatchup } from "../../src/form/changes/matchups";
import { removeUnit, renameUnit } from "../../src/form/changes/names";
import { withCsvCopy, withRowRenamed } from "../../src/form/changes/sheets";
import { removeSweeps } from "../../src/form/changes/sweeps";
import {
  addUnit,
  compareOneMore,
  compareSeveral,
  moveUnitUp,
  removeCompared,
  setRoster,
} from "../../src/form/changes/units";
import { type Matchup, SIDES, matchupsOf } from "../../src/form/matchup";
import { type Edit, appendEdit, items, tableAt } from "../../src/toml/values";
import { examples } from "../../src/project/examples";
import type { Project } from "../../src/project/project";
import { catalogue, read, starterText } from "../built";
import { changed, example, hitRates, matchupOf, projectOf, withEdits } from "./changed";

const projects = examples.map(({ project }) => project);
const starterOf = (rules: string) => tableAt(read(starterText(rules)), ["matchup", 0]);
const choose = (rules: string) => (matchup: Matchup, project: Project) =>
  changeGame(project, matchup, { rules, starter: starterOf(rules) }).edits;

test.for(catalogue.rulesets)("$name can be chosen, given damage, and made a battle and back", ({ name }) => {
  const battle = [choose(name), addDamage, startBattle].reduce(changed, example("entropy"));
  expect(read(battle.scenario.text)).toMatchObject({ matchup: [{ rules: name, attacker: { health: 40 } }] });
  [endBattle, copyMatchup].reduce(changed, battle);
});

test.for(projects)("$scenario.name can be given any game, and going back restores it", (project) => {
  const { table } = matchupOf(project);
  // GemStone needs a stat `level`, which a formula could not tell from the variable. The message says so.
  const clashes = (name: string) => name === "gemstone" && project.scenario.name === "levels.toml";
  for (const { name } of catalogue.rulesets.filter(({ name }) => name !== table.rules && !clashes(name))) {
    const { edits, setAside } = changeGame(project, matchupOf(project), { rules: name, starter: starterOf(name) });
    const there = changed(project, () => edits);
    const back = changed(
      there,
      (matchup) => changeGame(there, matchup, { rules: table.rules as string, starter: {}, setAside }).edits,
    );
    expect(read(back.scenario.text), name).toMatchObject(read(project.scenario.text));
  }
});

const KNIGHT_AND_MAGE = `rules = "flat"
battle = true
both = { damage = 2, health = 4 }
attacker = [{ name = "Knight", hit_chance = "90%" }, { name = "Mage", hit_chance = "60%" }]
defender.hit_chance = "30%"`;

type Change = (matchup: Matchup) => Edit[];
const moveMage: Change = (matchup) => moveUnitUp(matchup, matchup.to("attacker"), 1);

test.for<[string, Change[], Record<string, string>]>([
  ["moved", [moveMage], { Knight: "90%", Mage: "60%" }],
  ["removed", [(matchup) => removeUnit(matchup, matchup.to("attacker", 0))], { Mage: "60%" }],
  [
    "moved and renamed",
    [moveMage, (matchup) => renameUnit(matchup, matchup.to("attacker", 0), "Witch")],
    { Knight: "90%", Witch: "60%" },
  ],
  ["added", [(matchup) => addUnit(matchup, "defender", matchup.to("defender"))], { Knight: "90%", Mage: "60%" }],
])("going back to a game gives each unit its own stats, though one was %s", ([, changes, chances]) => {
  const project = projectOf(KNIGHT_AND_MAGE);
  const { edits, setAside } = changeGame(project, matchupOf(project), { rules: "dcss", starter: starterOf("dcss") });
  const there = changes.reduce(changed, withEdits(project, edits));
  const game = { rules: "flat", starter: starterOf("flat"), setAside };
  const { table } = matchupOf(changed(there, (matchup) => changeGame(there, matchup, game).edits));
  const attackers = items(table.attacker).map((unit) => tableAt(unit, []));
  expect(Object.fromEntries(attackers.map((unit) => [unit.name, unit.hit_chance]))).toEqual(chances);
  expect(items(table.defender)[0]).toMatchObject({ hit_chance: "30%" });
});

test("a matchup does not get what a removed one had set aside", () => {
  const other = `[[matchup]]\nname = "Other"\nrules = "dcss"\nattacker.to_hit = 9\ndefender.ev = 3`;
  const project = projectOf(`rules = "flat"\nattacker.hit_chance = "12%"\n${other}`);
  const { edits, setAside } = changeGame(project, matchupOf(project), { rules: "dcss", starter: starterOf("dcss") });
  const there = withEdits(project, [...edits, { path: ["matchup", 0], value: null }]);
  const game = { rules: "flat", starter: { attacker: { hit_chance: "50%" } }, setAside };
  expect(hitRates(changed(there, (matchup) => changeGame(there, matchup, game).edits))).toEqual(["50.00%"]);
});

test("a new game keeps the compared rows, and all of theirs that it takes", () => {
  const rows =
    'sweep.attacker = [{ name = "Axe", hit_chance = 0.5, damage = 3, crit_damage = 9 }, { name = "Bow", hit_chance = 0.7, damage = 2 }]';
  const { table } = matchupOf(changed(projectOf(`rules = "flat"\ndefender.soak = 1\n${rows}`), choose("elona")));
  expect(table.sweep).toEqual({
    attacker: [
      { name: "Axe", damage: 3, crit_damage: 9 },
      { name: "Bow", damage: 2 },
    ],
  });
  expect(table.defender).toMatchObject({ soak: 1, evasion: 50 });
});

test.for(projects.filter((project) => !matchupOf(project).isBattle))(
  "$scenario.name can be made a battle",
  (project) => {
    changed(project, startBattle);
  },
);

test.for(projects)("$scenario.name takes a new chart of each kind, and a new table", (project) => {
  const all = matchupsOf(read(project.scenario.text), catalogue, project.files);
  const kinds = varyingKeys(all).length > 1 ? (["lines", "heatmap", "distribution"] as const) : [];
  for (const chart of [newChart(all), ...kinds.map((kind) => chartOfKind(kind, all))])
    changed(project, ({ root }) => [appendEdit(root, ["chart"], chart)]);
  changed(project, ({ root }) => [appendEdit(root, ["table"], newTable(all))]);
});

test("a second unit makes a duel a battle, which takes any order of turns", () => {
  const battle = changed(example("duel"), (matchup) => addUnit(matchup, "attacker", matchup.to("attacker")));
  const { table } = matchupOf(battle);
  expect([table.battle, table.duel, table.attacker]).toMatchObject([
    "attacker_first",
    undefined,
    [{ name: "Knight" }, { name: "Attacker 1" }],
  ]);
  for (const order of ["initiative", "speed", "coin", null]) changed(battle, (matchup) => setTurnOrder(matchup, order));
});

test.for(SIDES)("the %s's line-up becomes encounters, and comes back", (side) => {
  const several = [compareSeveral, compareOneMore].reduce(
    (project, change) => changed(project, (matchup) => change(matchup, side)),
    example("who-wins"),
  );
  expect(matchupOf(several).encounterPaths(side)).toHaveLength(3);
  const one = [2, 1].reduce(
    (project, index) => changed(project, (matchup) => removeCompared(matchup, side, index)),
    several,
  );
  expect(matchupOf(one).table).toMatchObject(matchupOf(example("who-wins")).table);
});

test("sweeps, charts and marks follow a unit's name, and go with the unit", () => {
  const path = ["matchup", 0, "defender", 1];
  const swept = changed(example("who-wins"), ({ to }) => [
    { path: to("sweep", "defender.Ogre.health"), value: [40, 60] },
    { path: ["vary"], value: ["unit.Ogre.damage=±3", "unit.Mage.health=±3"] },
    { path: ["chart", 0], value: { x: "defender.Ogre.health", y: "win_chance" } },
  ]);
  const renamed = changed(swept, (matchup) => renameUnit(matchup, path, "Troll"));
  expect(renamed.scenario.text).toBe(swept.scenario.text.replaceAll("Ogre", "Troll"));
  expect(renameUnit(matchupOf(swept), path, "")).toEqual([]);
  const compared = changed(swept, (matchup) => compareSeveral(matchup, "defender"));
  const inOne = changed(compared, (matchup) => renameUnit(matchup, matchup.to("sweep", "defender", 1, 1), "Troll"));
  expect(matchupOf(inOne).sweep("defender.Ogre.health")).toBeDefined();
  const root = read(changed(renamed, (matchup) => removeUnit(matchup, path)).scenario.text);
  expect([root.vary, root.chart]).toEqual([["unit.Mage.health=±3"], undefined]);
});

test("a script's stat that it can do without is not filled in", () => {
  const script = 'fn attack(a, d) { if "keen" in a && a.keen || a.aim > 0 { "hit" } else { "miss" } }';
  const project = { ...example("entropy"), files: [{ name: "r.rhai", text: script }] };
  const { text } = changed(
    project,
    (matchup) => changeGame(project, matchup, { rules: "r.rhai", starter: {} }).edits,
  ).scenario;
  expect([text.includes("aim = 1"), text.includes("keen")]).toEqual([true, false]);
});

test("a chart goes with the sweep that it is drawn along", () => {
  const end = (matchup: Matchup) => [
    ...removeSweeps(matchup, ["defender.evasion"]),
    { path: matchup.to("defender", "evasion"), value: 1 },
  ];
  expect(changed(example("poe-evasion"), end).scenario.text).not.toContain("[[chart]]");
});

test.for([
  projectOf('rules = "r.rhai"\nattacker.skill = 60.0 # in percent', {
    "r.rhai": 'fn attack(a, d) { if chance(a.skill / 100) { "hit" } else { "miss" } }',
  }),
  projectOf('rules = "poe"\nattacker.accuracy = 300\ndefender.evasion = 9\nsweep."attacker.accuracy" = [20, 40]'),
])("a change that only rearranges the stats keeps the hit rates: %#", (project) => {
  const several = (matchup: Matchup) => compareSeveral(matchup, "attacker");
  for (const changes of [
    [copyMatchup],
    [several],
    [several, (matchup: Matchup) => removeCompared(matchup, "attacker", 0)],
    [several, (matchup: Matchup) => setRoster(matchup, "attacker", "")],
    [addDamage, startBattle, endBattle],
  ])
    expect(hitRates(changes.reduce(changed, project))).toEqual(hitRates(project));
});

test("a CSV copy of a roster gives the same figures", () => {
  const project = projectOf('rules = "flat"\nsweep.attacker = "w.json"', {
    "w.json": '[{"name": "Axe, \\"big\\"", "hit_chance": 0.35}]',
  });
  const matchup = matchupOf(project);
  const [edits, base] = withCsvCopy(project, [matchup], matchup.sheet("attacker")!);
  const copy = withEdits(base, edits);
  expect([matchupOf(copy).sheet("attacker")?.names, matchupOf(copy).rosterFile("attacker"), hitRates(copy)]).toEqual([
    ['Axe, "big"'],
    "w.csv",
    ["35.00%"],
  ]);
});

test("line-ups and encounters follow a row's new name", () => {
  const rename = (project: Project, row: number, name: string) => {
    const [edits, base] = withRowRenamed(project, [matchupOf(project)], matchupOf(project).sheet("units")!, row, name);
    return changed(base, () => edits);
  };
  const matchup = matchupOf(rename(rename(example("party"), 1, "Paladin"), 7, "Wight"));
  expect([matchup.table.attacker, matchup.sheet("defender")?.rows.at(-1)]).toEqual([
    ["Paladin", "Rogue", "Cleric", "Wizard"],
    ["Crypt", "Ogre, 3 Wight"],
  ]);
});

test("without their sheets, the encounter and the units are typed in", () => {
  const typed = (["defender", "units"] as const).reduce(
    (project, key) => changed(project, (matchup) => setRoster(matchup, key, "")),
    example("party"),
  );
  expect(matchupOf(typed).table.defender).toMatchObject([{ name: "Bandit", count: 5, health: 11 }]);
});

test("a new game brings no stat that has a default", () => {
  expect(changed(example("time-to-kill"), choose("poe")).scenario.text).not.toContain("dodge");
});

test("a chart stays whole when a key moves, or a luck goes", () => {
  expect(withKey({ x: "a", series: "luck" }, "panels", "luck")).toEqual({ x: "a", panels: "luck" });
  expect(withKey({ x: "a", series: "luck" }, "series", "a")).toEqual({ x: "luck", series: "a" });
  const only = changed(example("poe-evasion"), () => [{ path: ["chart", 0, "only", "luck"], value: "entropy" }]);
  changed(only, (matchup) => setLucks(matchup, ["independent"], []));
});
