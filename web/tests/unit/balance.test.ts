import { expect, test } from "vitest";
import {
  conditionInWords,
  firstCondition,
  groupInWords,
  readCondition,
  writeCondition,
} from "../../src/balance/conditions";
import { covers, firstRange } from "../../src/balance/stats";
import { fromBase64 } from "../../src/project/bytes";
import { examples } from "../../src/project/examples";
import { fileOf, withFile } from "../../src/project/project";
import { engine, unwrap } from "../built";
import { example, matchupOf, projectOf, solved, withEdits } from "./changed";

test.for([
  "hit_rate >= 65%",
  "mean_rounds < 9 overall",
  "42% <= win_chance < 58% per unit, vars.level",
  "at_least(kills, 2) > 0.5",
])("`%s` is written as it was read", (written) => expect(writeCondition(readCondition(written)!)).toBe(written));

test("a condition is read either way round", () => {
  expect(["65% ≤ hit_rate", "9 > mean_rounds >= 2"].map((written) => writeCondition(readCondition(written)!))).toEqual([
    "hit_rate >= 65%",
    "2 <= mean_rounds < 9",
  ]);
  expect(conditionInWords("42% <= win_chance <= 58% per unit, vars.level")).toBe(
    "Win chance 42% to 58%, for each unit and level",
  );
});

test("a stat is offered under the key that reaches just its value", () => {
  const keys = (name: string) => unwrap(engine("variableStats", example(name))).map(({ key }) => key);
  expect(keys("entropy")).toEqual(["attacker.accuracy", "defender.evasion"]);
  expect(keys("time-to-kill")).toEqual(
    expect.arrayContaining(["attacker.crit_chance", "unit.Maul.damage", "defender.health"]),
  );
  expect(keys("who-wins")).toEqual(expect.arrayContaining(["both.initiative", "unit.Goblin.count"]));
  expect(keys("survival")).not.toContain("defender.health");
  expect(["unit.*.health", "unit.*.soak"].map((mark) => covers(mark, "defender.Ogre.health"))).toEqual([true, false]);
});

test.for(examples.map(({ project }) => project))(
  "tune takes each stat that is offered for $scenario.name, with its first range",
  (project) => {
    const vary = unwrap(engine("variableStats", project)).map((stat) => `${stat.key}=${firstRange([stat])}`);
    const marked = withEdits(project, [
      { path: ["vary"], value: vary },
      { path: ["fights"], value: 10 },
      { path: ["matchup", 0, "expect"], value: matchupOf(project).isBattle ? "win_chance >= 0" : "hit_rate >= 0" },
    ]);
    // A target that holds ends the search as soon as the stats are read.
    const others = matchupOf(marked).root.matchup as unknown[];
    const holding = withEdits(
      marked,
      others.slice(1).map((_, index) => ({ path: ["matchup", index + 1, "expect"], value: null })),
    );
    if (vary.length > 0) expect(unwrap(engine("tune", holding)).met).toBe(true);
  },
);

test("what tune finds can be put into the files, and then meets the targets", () => {
  const base = projectOf('rules = "flat"\nsweep.attacker = "w.csv"', {
    "w.csv": "name;hit_chance\nAxe;50%\nBow;70%\n",
  });
  const project = withEdits(base, [
    { path: ["vary"], value: ["unit.*.hit_chance=±40%"] },
    { path: ["matchup", 0, "expect"], value: firstCondition(matchupOf(base)) },
  ]);
  const tries: unknown[] = [];
  const { changes } = unwrap(engine("tune", project, (progress) => tries.push(progress)));
  expect([changes, tries.at(-1)]).toMatchObject([[["unit.Axe.hit_chance", "50%", "65%"]], { best: { met: true } }]);
  const { files, unplaced } = unwrap(
    engine("filesWithValues", { project, values: changes.map(([key, , value]) => [key, value]) }),
  );
  const tuned = files.reduce((project, [name, bytes]) => withFile(project, fileOf(name, fromBase64(bytes))), project);
  expect([unplaced, tuned.files, solved(tuned).contents.missed_count]).toEqual([
    [],
    [{ name: "w.csv", text: "name;hit_chance\nAxe;65%\nBow;70%\n" }],
    0,
  ]);
});

test("a letter in a target's bound stays in that bound", () => {
  expect(readCondition("o <= win_chance <= 55%")).toMatchObject({
    metric: "win_chance",
    low: { value: "o" },
    high: { value: "55%" },
  });
});

test("a unit's name may hold a comma", () => {
  expect(groupInWords("Arena, defender.Imp, Lesser.health = 4")).toBe("Arena, defender imp, lesser health 4");
});
