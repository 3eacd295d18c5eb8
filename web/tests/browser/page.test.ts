import { describe, expect, test } from "vitest";
import { SETTINGS, visit } from "./visit";

const flat = (chance: string, top = "") => `${top}\n[[matchup]]\nrules = "flat"\nattacker.hit_chance = "${chance}"\n`;

describe.for(SETTINGS)("$name", (setting) => {
  test("it opens on an example, which can be looked at closely and taken away", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.finds("12.73");
    await user.sees("20,000,000 attacks simulated");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(setting.viewport.width);

    await page.locator(".opening svg").hover();
    expect(await page.getByRole("tooltip").textContent()).toMatch(/entropy/);
    await page.locator(".opening [data-entry]").first().press("Enter");
    expect(await page.locator(".opening [data-series].faint").count()).toBeGreaterThan(0);
    await user.press("Case");
    expect(await page.locator("tbody tr").first().textContent()).toContain("entropy");
    await user.press("Explain case 1", "Next case");
    await user.sees("entropy decides the evasion check");
    await user.sees("25 of 100 attacks landed");
    await page.keyboard.press("Escape");

    expect((await user.saves("Save hit-rate as SVG")).text).toMatch(/^<svg/);
    expect((await user.saves("Save hit-rate as PNG")).bytes.subarray(1, 4).toString()).toBe("PNG");
    expect((await user.saves("Save hit-rate as CSV")).text).toContain("entropy");
    expect((await user.saves("Save the table as CSV")).text).toContain("Hit rate (exact)");
    await user.press("Share");
    expect((await user.saves("report.html")).text).toContain("How entropy removes streaks");
    expect((await user.saves("timeline.csv")).text).toMatch(/^case,.*\n1,Ranger against a monster/);
  });

  test("a designer gets to their own game by the form alone", async () => {
    const user = await visit(setting);
    const { page } = user;
    await page.getByLabel("Game", { exact: true }).selectOption("flat");
    await user.box("Hit chance").fill("70");
    await user.finds("70.00%");
    await user.settled();
    await user.press("Keep this");
    await page.getByLabel("Hit chance slider").press("ArrowRight");
    await user.finds("+1.00 pts");
    await user.press("Let go", "Streakbreaker");
    await page.getByLabel("Options of Streakbreaker").locator("summary").click();
    await user.box("Misses").fill("1");
    await user.finds("77.4");

    await user.region("Attacker").getByText("Add a stat").click();
    await user.press("Add Damage");
    await user.box("Damage").fill("2d6+1");
    await user.press("Add damage and health");
    await user.finds("Mean attacks to kill");
    await page.getByLabel("A duel").check();
    await user.finds("Win chance");
    await user.region("Defender").getByLabel("Sweep Hit chance").click();
    await user.box("Hit chance to").fill("30");
    await user.sees("9 cases");
    await user.press("Undo");
    await user.sees("27 cases");
    await user.press("Redo", "Add another matchup");
    await user.sees("18 cases in 2 matchups");
    await user.press("Text");
    await user.sees("# Path of Exile does not roll a die");
  });

  test("the form makes packs, comparisons, rosters and targets", async () => {
    const user = await visit(setting);
    const { page } = user;
    expect(await page.getByLabel("Edition", { exact: true }).inputValue()).toBe("3.15");
    await page.getByLabel("Edition", { exact: true }).selectOption("3.16");
    await user.finds("16.00%");
    await user.press("Add to the pack");
    await page.getByRole("group", { name: "Attacker 2" }).getByLabel("Accuracy", { exact: true }).fill("1e9");
    await user.finds("58.00%");
    await user.region("Defender").getByText("Compare several").click();
    await user.press("Compare one more");
    await user.finds("Defender 3");
    await page.getByText("More settings").click();
    await user.box("Targets").fill("hit_rate < 50%");
    await user.sees("Targets: 6 of 6 missed");

    await user.imports({ "foes.json": '[{"name": "Rat", "accuracy": 100}, {"name": "Wolf", "accuracy": 900}]' });
    await user.press("Attackers");
    await user.finds("Wolf");
    await user.sees("Across: defender");
  });

  test("a spreadsheet that is refused is mended without the text", async () => {
    const user = await visit(setting);
    const { page } = user;
    await page.getByLabel("Game", { exact: true }).selectOption("d20.rhai");
    await user.finds("50.00%");
    const buffer = Buffer.from("Name,Armor class,Guard\nGoblin,15,10\nGhost,VARIES,VARIES");
    await user.region("Defender").locator("[type=file]").setInputFiles({ name: "foes.csv", mimeType: "", buffer });
    await user.sees("foes.csv, row 3, column B");
    await user.press("Do this for me");
    await user.finds("55.00%");
    expect(await page.getByLabel("Skip rows").isChecked()).toBe(true);
    expect(await user.region("Notices").textContent()).toContain("Ghost");
    await user.box("Columns to leave out").fill("Armor class");
    await page.getByLabel("Name a stat's column").selectOption("armour_class");
    await user.box("Column of Armour class").fill("Guard");
    await user.finds("80.00%");
  });

  test("a stat means what its box shows", async () => {
    const user = await visit(setting);
    const { page } = user;
    const retype = async (name: string, typed: string) => {
      await user.box(name).clear();
      await page.keyboard.type(typed);
    };
    await user.imports({
      "s.toml": '[[matchup]]\nrules = "r.rhai"\nattacker = { skill = 60.0, aim = "50%" }',
      "r.rhai": 'fn attack(a, d) { if chance(a.skill / 100 * a.aim) { "hit" } else { "miss" } }',
    });
    await retype("Skill", "80");
    await retype("Aim", "40");
    await user.finds("32.00%");

    await user.imports({
      "s.toml":
        '[[matchup]]\nrules = "dcss"\nattacker = { to_hit = 20, unseen = "yes" }\n' +
        'defender = { dexterity = 20, strength = 10, dodging = 20, armour = "robe" }',
    });
    await user.finds("Hit rate");
    expect(await user.box("Unseen").inputValue()).toBe("yes");
    await page.getByLabel("Armour", { exact: true }).selectOption("A number");
    await user.box("Armour number").fill("13");
    await user.press("Text");
    await user.sees("armour = 13");
  });

  test("endless work can be stopped, and a runaway script ends in a message", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": flat("30%", "fights = 1e11") });
    await user.finds("30.00%");
    await user.page.getByRole("progressbar").waitFor();
    await user.press("Stop");
    await user.button("Run to the end").waitFor();
    await user.page.getByText("More settings").click();
    await user.page.getByLabel("Exact figures only").check();
    await user.sees(/^\s*1 case in 1 matchup · exact figures only$/);
    await user.imports({ "s.toml": '[[matchup]]\nrules = "r.rhai"', "r.rhai": "fn attack(a, d) { attack(a, d) }" });
    await user.page.locator(".error", { hasText: "r.rhai" }).waitFor();
    await user.page.getByLabel("Game", { exact: true }).selectOption("flat");
    await user.finds("25.00%");
  });
});
