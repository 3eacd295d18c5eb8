import { expect, test } from "vitest";
import { suggestions } from "../../src/editor/completion";
import { sure } from "../../src/engine/instance";
import { addDamage, changeGame, copyMatchup, endDuel, endSweeps, startDuel } from "../../src/form/changes";
import { type Edit, tableAt } from "../../src/form/document";
import { Matchup, luckTable, namesRead } from "../../src/form/matchup";
import { firstSweep, fromTyped, fromTypedList, scaleFor, toTyped } from "../../src/form/values";
import { examples } from "../../src/project/examples";
import type { Project } from "../../src/project/project";
import { catalogue, edited, engine, read } from "../built";

const example = (name: string) => examples.find(({ project }) => project.scenario.name === `${name}.toml`)!.project;
const starter = (name: string) => sure(engine("starter", { name }));

/** Makes a change of the form, after which the scenario must still load. */
function changed({ scenario, files }: Project, change: (matchup: Matchup) => Edit[]): Project {
  const text = edited(scenario.text, change(new Matchup(read(scenario.text), ["matchup", 0], catalogue, files)));
  const project = { scenario: { ...scenario, text }, files };
  expect(engine("trace", { project, case: 1 }), text).not.toHaveProperty("problem");
  return project;
}

test("an edit keeps the comments and the layout around it", () => {
  const text = "# Top\n[[matchup]]\n# Why\nedition = 1\nattacker = { a = 1 }   # note\ndefender.b = 2 # too\n";
  const edits: Edit[] = [
    { path: ["matchup", 0, "attacker", "c"], value: "5%" },
    { path: ["matchup", 0, "defender", "b"], value: 2.5 },
    { path: ["matchup", 0, "edition"], value: null },
    { path: ["matchup", 0, "sweep", "defender.b"], value: [1, 2] },
  ];
  expect(edited(text, edits)).toBe(
    '# Top\n[[matchup]]\n# Why\nattacker = { a = 1, c = "5%" }   # note\ndefender.b = 2.5 # too\n\n[matchup.sweep]\n"defender.b" = [1, 2]\n',
  );
});

test("what is not TOML is neither read nor edited, and a long seed keeps its digits", () => {
  expect([read("a = "), edited("a = 1", [{ path: ["a", "b"], value: 1 }])]).toEqual([null, null]);
  expect(read("seed = 9007199254740993")).toEqual({ seed: "9007199254740993" });
});

test.for(catalogue.rulesets)("$name can be chosen, given damage, and made a duel and back", ({ name }) => {
  const choose = (matchup: Matchup) => changeGame(matchup, name, tableAt(read(starter(name)), ["matchup", 0]));
  const duel = [choose, addDamage, startDuel].reduce(changed, example("entropy"));
  expect(read(duel.scenario.text)).toMatchObject({ matchup: [{ rules: name, attacker: { health: 40 } }] });
  [endDuel, copyMatchup].reduce(changed, duel);
  for (const from of ["duel", "poe-evasion", "crit-dice", "crawl-armour"]) changed(example(from), choose);
});

test.for(["poe-evasion", "crit-dice", "wod", "volley", "survival", "own-rules"])("%s can be made a duel", (name) => {
  changed(example(name), startDuel);
});

test("a chart goes with the sweep that it is drawn along", () => {
  const end = (matchup: Matchup) => [
    ...endSweeps(matchup, ["defender.evasion"]),
    { path: matchup.to("defender", "evasion"), value: 1 },
  ];
  expect(changed(example("poe-evasion"), end).scenario.text).not.toContain("[[chart]]");
});

test("a chance is typed in percent", () => {
  const chance = { kind: "chance" } as const;
  expect([0.07, "25%", "0.5", "13/20"].map((value) => toTyped(value, chance))).toEqual(["7", "25", "50", "13/20"]);
  expect(["1", " 2.5% ", "1/3", ""].map((typed) => fromTyped(typed, chance))).toEqual(["1%", "2.5%", "1/3", null]);
  expect(fromTypedList("1_000, d{1,2}, 1e30,", { kind: "dice" })).toEqual([1000, "d{1,2}", "1e30"]);
});

test("sliders and first sweeps suit the value", () => {
  const wide = { kind: "number", min: 0, max: 1e9 } as const;
  expect(scaleFor(wide, 20_000)).toEqual({ min: 0, max: 50_000, step: 100 });
  expect(scaleFor({ kind: "whole", min: 1, max: 27 }, 3)).toEqual({ min: 1, max: 27, step: 1 });
  expect(firstSweep({ ...wide, min: 1 }, 253)).toEqual({ from: 100, to: 1000, step: 100 });
});

test("a script's stats and a luck's options are found", () => {
  expect(namesRead("// u.no\nfn attack(w, u) { u.ac + w.aim + u.keys() + u.ac }", "attack", 1)).toEqual(["ac"]);
  expect(luckTable("pity(bonus=6%, cap=90)")).toEqual({ kind: "pity", bonus: "6%", cap: 90 });
});

test.for([
  ["attacker = { accuracy = 3, ", "blind", "evasion"],
  ["defender.", "evasion", "accuracy"],
  ['[matchup.sweep]\n"defender.', "evasion", "accuracy"],
  ["attacker = [\n  { ", "accuracy", "rules"],
  ['attacker = {}\nluck = ["prd", "', "entropy", "accuracy"],
  ["edition = ", '"3.16"', '"wiki"'],
  ["", "duel", "title"],
])("after `%s`, the editor offers %s and not %s", ([typed, offered, withheld]) => {
  const labels = suggestions(`[[matchup]]\nrules = "poe"\n${typed}`, "", catalogue).map(({ label }) => label);
  expect(labels).toContain(offered);
  expect(labels).not.toContain(withheld);
});
