import { expect, test } from "vitest";
import { suggestions } from "../../src/editor/completion";
import { catalogue } from "../built";

const MATCHUP = '[[matchup]]\nrules = "poe"\n';

// A bar stands for the cursor.
test.for([
  ["[[|", "table", "title"],
  [`${MATCHUP}[matchup.|`, "sweep", "table"],
  [`${MATCHUP}[[table]]\n|`, "columns", "rules"],
  [`${MATCHUP}[[table]]\ncombine = |`, '"mean"', '"prd"'],
  [`${MATCHUP}[[table]]\nvalue = ["|`, "win_chance", "luck"],
  [`${MATCHUP}[[table]]\nrows = "|`, "matchup", "win_chance"],
  [`${MATCHUP}luck = ["prd", |`, '"entropy"', "entropy"],
  [`${MATCHUP}[[chart]]\nkind = |`, '"heatmap"', '"prd"'],
  [`${MATCHUP}vars = { level = 1 }\n[[chart]]\nx = "vars.|`, "level", "evasion"],
  [`[vars]\nlevel = 1\n${MATCHUP}[matchup.sweep]\n"vars.|`, "level", "rules"],
  [`vars.level = 1\n${MATCHUP}defender.health = "= 8 * |`, "level", "evasion"],
  [`|\n${MATCHUP}`, "vary", "rules"],
  [`vary = ["|\n${MATCHUP}`, "unit", "matchup"],
  [`vary = ["unit.*.|\n${MATCHUP}`, "evasion", "unit"],
  [`${MATCHUP}battle = true\n|`, "units", "attacks"],
  [`${MATCHUP}battle = true\nattacker = [{ targets = |`, '"first"', '"prd"'],
  [`${MATCHUP}battle = true\n[matchup.sweep]\n"unit.Knight.|`, "strikes", "from"],
  [`${MATCHUP}[matchup.sweep]\n"defender.evasion" = { |`, "from", "evasion"],
] as const)("in %j, the editor offers %s and not %s", ([text, offered, withheld]) => {
  const [before = "", after = ""] = text.split("|");
  const labels = suggestions(before, after, catalogue).map(({ label }) => label);
  expect(labels).toContain(offered);
  expect(labels).not.toContain(withheld);
});
