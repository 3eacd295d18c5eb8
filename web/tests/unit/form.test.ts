import { expect, test } from "vitest";
import { scriptSuggestions, suggestions } from "../../src/editor/completion";
import { addDamage, startBattle } from "../../src/form/changes/fight";
import { fixesIn } from "../../src/form/fixes";
import { SIDES, luckTable, matchupsOf, namesRead } from "../../src/form/matchup";
import { valueAt } from "../../src/toml/values";
import {
  firstSweep,
  fromTyped,
  fromTypedList,
  isNumeric,
  listAsRange,
  rangeAsList,
  scaleFor,
  takesNameOrNumber,
  toTyped,
} from "../../src/form/values";
import { inFormWords } from "../../src/form/wording";
import type { Project } from "../../src/project/project";
import { progressInWords } from "../../src/results/progress";
import { catalogue, edited, engine, read, starterText } from "../built";
import { changed, column, example, hitRates, matchupOf, projectOf, solved, withEdits } from "./changed";

test("the fields that take a name or a number are known", () => {
  for (const ruleset of catalogue.rulesets) {
    for (const side of SIDES) {
      for (const field of ruleset[side].filter(({ takes }) => takes.kind === "oneOf")) {
        const text = edited(starterText(ruleset.name), [{ path: ["matchup", 0, side, field.name], value: 5 }]);
        const reply = engine("explain", { project: { scenario: { name: "s.toml", text }, files: [] }, case: 1 });
        const isRefused = "problem" in reply && reply.problem.message.startsWith("unknown");
        expect(takesNameOrNumber(field), field.name).toBe(!isRefused);
      }
    }
  }
});

test.for([
  ["a misspelt header", "name,hit_chanse\nAxe,30%", 1],
  ["other words for the fields", "Weapon,Accuracy,Cost\nAxe,30%,9", 1],
  ["a bad row", "name,hit_chance\nAxe,30%\nBow,VARIES", 1],
  ["chances from 0 to 100", "name,hit_chance\nAxe,30\nBow,30", 1],
  ["a header twice", "name,hit_chance,hit_chance\nAxe,30%,40%", 1],
  ["nothing to go by", "name,foo\nAxe,30%", 0],
] as const)("a roster with %s is mended by the advice, if there is any", ([, sheet, steps]) => {
  const project = projectOf('rules = "flat"\nsweep.attacker = "w.csv"', { "w.csv": sheet });
  const reply = engine("run", { project, simulate: false, baseline: null });
  const { message, notes, help } = "problem" in reply ? reply.problem : expect.unreachable();
  const matchups = matchupsOf(read(project.scenario.text), catalogue, project.files);
  const advice = fixesIn([message, ...notes, help].join("\n"), "", matchups, read).slice(0, 1);
  expect(advice).toHaveLength(steps);
  for (const { edits } of advice) expect(hitRates(changed(project, () => edits))).toEqual(["30.00%"]);
});

test("advice goes only to the matchup that it can be about", () => {
  const matchup = (rules: string, file: string) => ({ rules, sweep: { defender: file } });
  const paths = (...matchups: ReturnType<typeof matchup>[]) =>
    fixesIn(
      '[matchup.roster.defender]:\nbad_rows = "skip"',
      "b.csv",
      matchupsOf({ matchup: matchups }, catalogue, []),
      read,
    ).flatMap(({ edits }) => edits.map(({ path }) => path[1]));
  expect(paths(matchup("poe", "a.csv"), matchup("poe", "b.csv"))).toEqual([1]);
  expect(paths(matchup("wod", "b.csv"), matchup("poe", "b.csv"))).toEqual([]);
});

test("a list may have commas in its thousands", () => {
  const list = (typed: string) => fromTypedList(typed, { kind: "dice" });
  expect(["1,000, 12,500", "5,000", "500, 1,500"].map(list)).toEqual([[1000, 12_500], [5000], [500, 1500]]);
  expect(["100,200,300", "50,100, 150", "300,200, 100"].map((typed) => list(typed).length)).toEqual([3, 3, 3]);
});

test("the editor offers a script the functions that it may call", () => {
  const labels = (script: string) => scriptSuggestions(script, catalogue).map(({ label }) => label);
  expect(labels("fn attack(a, d) {}")).toEqual(expect.arrayContaining(["d", "roll", "chance", "deal", "health_left"]));
  expect(["roll", "deal"].map((name) => labels("fn check(p, options) {}").includes(name))).toEqual([true, false]);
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
  expect(firstSweep({ ...wide, min: 1 }, 253)).toEqual({ from: 150, to: 500, step: 50 });
});

test("a range becomes all of its values, and a list the range that holds them", () => {
  const [chance, range] = [{ kind: "chance" } as const, { from: "10%", to: "40%", step: "15%" }];
  expect(rangeAsList(range, chance)).toEqual(["10%", "25%", "40%"]);
  expect(listAsRange(["40%", 0.1, "25%"], chance)).toEqual(range);
  expect(rangeAsList({ from: 0.1, to: 0.3, step: 0.1 }, { kind: "number", min: 0, max: 1 })).toEqual([0.1, 0.2, 0.3]);
});

test.for(catalogue.rulesets)("each stat of $name starts its sweep on values that run, with no new note", ({ name }) => {
  const oneWay = changed({ scenario: { name: "s.toml", text: starterText(name) }, files: [] }, addDamage);
  const project = withEdits(oneWay, [
    { path: ["attacks"], value: 2 },
    { path: ["matchup", 0, "luck"], value: "independent" },
  ]);
  const notes = (project: Project) => {
    const reply = engine("run", { project, simulate: false, baseline: null });
    return "problem" in reply
      ? [reply.problem.message]
      : [...reply.value.contents.cards.flatMap(({ notes }) => notes), ...reply.value.contents.other_notes.shown];
  };
  const matchup = matchupOf(project);
  for (const side of SIDES) {
    for (const field of matchup.fields(side, {}).filter(({ takes }) => isNumeric(takes))) {
      const values = firstSweep(field.takes, valueAt(matchup.table, [side, field.name]) ?? field.default ?? undefined);
      const swept = withEdits(project, [{ path: matchup.to("sweep", `${side}.${field.name}`), value: values }]);
      // What any value of the stat would bring is no fault of the range.
      const list = rangeAsList(values as never, field.takes)!;
      const withValue = notes(
        withEdits(project, [{ path: matchup.to(side, field.name), value: list[list.length >> 1]! }]),
      );
      const usual = [...notes(project), ...withValue];
      expect
        .soft(
          notes(swept).filter((note) => !usual.some((own) => note.endsWith(own))),
          `${field.name} ${JSON.stringify(values)}`,
        )
        .toEqual([]);
    }
  }
});

test("the table has every case, and what the rule worked out", () => {
  const { summary, charts } = solved(example("crawl-armour")).contents;
  expect([summary.metrics.at(-1), new Set(column(example("crawl-armour"), "EV")).size]).toEqual(["EV", 3]);
  expect(charts.map(({ name }) => name)).toContain("derived-1-ev");
  expect(
    hitRates(
      projectOf('rules = "flat"\nattacks = 1\nsweep.attacker.hit_chance = { from = 0.002, to = 1, step = 0.002 }'),
    ),
  ).toHaveLength(500);
});

test("a field that every row overrides is known", () => {
  const overridden = (sheet: string) =>
    solved(
      projectOf('rules = "flat"\nattacker = { hit_chance = 0.5, damage = 1 }\nsweep.attacker = "w.csv"', {
        "w.csv": sheet,
      }),
    ).overridden;
  expect([overridden("name,hit_chance\nA,0.1\nB,0.2"), overridden("name,hit_chance\nA,0.1\nB,")]).toEqual([
    [["attacker.hit_chance"]],
    [[]],
  ]);
});

test.for<[Project, string]>([
  [projectOf('rules = "flat"\nattacker.hit_chance = "250%"'), "“Hit chance” must be a chance from 0% to 100%"],
  [
    projectOf('rules = "flat"\nattacker.hit_chance = 1\ndefender.health = 5'),
    "give an attacker “Damage”, such as 2d10+5",
  ],
  [projectOf('rules = "flat"\nattacker.hit_chance = 1\nexpect = "win_chance > 0"'), "tick “A duel or a battle”"],
  [projectOf('rules = "poe"\nattacker.accuracy = 1'), "“Evasion”"],
  [projectOf('rules = "flat"\nattacker.hit_chance = "= level"'), "“Variables”"],
  [
    projectOf('rules = "flat"\nsweep.attacker = "w.csv"', { "w.csv": "Weapon,Accuracy,Cost\nAxe,30%,9" }),
    "“Accuracy” as hit chance",
  ],
  [projectOf('rules = "flat"\nsweep.attacker = "w.csv"', { "w.csv": "name,foo\nAxe,30%" }), "“How it is read”"],
  [
    projectOf('rules = "flat"\nsweep.attacker = "w.csv"', { "w.csv": "name,hit_chance\nAxe,30%\nBow,VARIES" }),
    "skip the rows",
  ],
  [
    withEdits(changed(example("entropy"), startBattle), [{ path: ["matchup", 0, "attacker", "damage"], value: null }]),
    "“Damage”, such as",
  ],
])("a message is put in the form's words: %#", ([project, words]) => {
  const reply = engine("run", { project, simulate: false, baseline: null });
  const { message, notes, help } = "problem" in reply ? reply.problem : expect.unreachable();
  const worded = [message, ...notes, help ?? ""].map(inFormWords).join("\n");
  expect(worded).toContain(words);
  expect(worded).not.toMatch(/ = |\[matchup|--\w|tohit \w/);
});

test("a run says how far it is, once its pace is known", () => {
  const progress = [
    [0.5, 900],
    [0.25, 2_000],
    [0.001, 2_000],
  ].map(([share, elapsed]) => progressInWords({ share: share!, elapsed: elapsed! }));
  expect(progress).toEqual(["", "25%, about 6 seconds left", "0%, about 33 minutes left"]);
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
  ["[matchup.sweep]\n", "defender_luck", "fights"],
  ["duel = ", '"coin"', '"prd"'],
  ["both = { ", "health", "rules"],
  ['expect = ["', "hit_streak_chance", "hits_per_fight"],
  ['expect = ["at_most(', "hits_per_fight", "hit_rate"],
])("after `%s`, the editor offers %s and not %s", ([typed, offered, withheld]) => {
  const labels = suggestions(`[[matchup]]\nrules = "poe"\n${typed}`, "", catalogue).map(({ label }) => label);
  expect(labels).toContain(offered);
  expect(labels).not.toContain(withheld);
});
