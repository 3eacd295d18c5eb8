// The first screen, and what the page shows of a result.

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
    expect(await page.locator(".report tbody tr").first().textContent()).toContain("entropy");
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

  test("each question opens an example that answers it", async () => {
    const user = await visit(setting);
    await user.press("Will I hit?");
    await user.finds("65.00%");
    expect(await user.button("Who wins?").count()).toBe(0);
    await user.press("Open", "How long to kill?");
    await user.finds("Mean attacks to kill");
    await user.press("Open", "Who wins?");
    await user.finds("Win chance");
    await user.press("Open", "Is this game's luck fair?");
    await user.sees("The best fit is independent rolls");
  });

  test("every case of a long sweep can be found, sorted, explained and saved, and those that moved come first", async () => {
    const user = await visit(setting);
    const rows = '[{ name = "Axe", hit_chance = "50%" }, { name = "Bow", hit_chance = "60%" }]';
    const sweep = `sweep = { attacker = ${rows}, attacks = { from = 1, to = 150 } }`;
    await user.imports({ "s.toml": `fights = 10\n[[matchup]]\nrules = "flat"\n${sweep}` });
    await user.sees("1 to 100 of 300 cases");
    const firstRow = () => user.region("Summary table").locator("tbody tr").first().textContent();
    await user.press("Next cases");
    expect(await firstRow()).toMatch(/^101 Explain/);
    await user.box("Filter the cases").fill("bow attacks 137");
    await user.press("Explain case 287");
    await user.sees("attacks = 137");
    await user.press("Close");
    await user.box("Filter the cases").clear();
    await user.settled();
    expect((await user.saves("Save the table as CSV")).text.trim().split("\n")).toHaveLength(301);

    await user.press("Keep this");
    await user.page.getByRole("group", { name: "Row 2" }).getByLabel("Hit chance", { exact: true }).fill("70");
    await user.finds("+10.00 pts");
    expect(await firstRow()).toMatch(/^151 Explain/);
    await user.press("Attacks", "Attacks");
    expect(await firstRow()).toMatch(/^150 Explain/);
  });

  test("a kept result is compared through a new option of a luck, and a new name", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": `${flat("30%")}name = "Old"\nluck = ["independent", "streakbreaker"]` });
    await user.finds("streakbreaker");
    await user.press("Keep this");
    await user.box("Matchup's name").fill("New");
    await user.page.getByLabel("Options of Streakbreaker").locator("summary").click();
    await user.box("Misses").fill("1");
    await user.finds("+19.");
    await user.sees("“New” is compared with “Old”");
  });

  test("what a rule works out has a column and a chart, and a simulated figure says so", async () => {
    const user = await visit(setting);
    await user.opensExample("Crawl: light against heavy");
    await user.button("EV").waitFor();
    await user.button("Save derived-1-ev as SVG").waitFor();
    await user.settled();
    const mark = await user.page
      .locator("td i")
      .first()
      .evaluate((cell) => getComputedStyle(cell, "::before").content);
    expect(mark).toContain("sim.");
  });

  test("a long run says how far it is, and goes on when its result is kept", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": flat("30%", "fights = 1e11") });
    await user.finds("30.00%");
    await user.press("Stop", "Run to the end");
    await user.sees(/0%, about [\d,]+ (minutes|hours|days) left/);
    const share = () => user.page.getByRole("progressbar").evaluate((bar: HTMLProgressElement) => bar.value);
    const before = await share();
    await user.press("Keep this");
    await user.sees("Since you kept it");
    expect(await share()).toBeGreaterThanOrEqual(before);
    await user.page.getByText("More settings").click();
    await user.page.getByLabel("Exact figures only").check();
    await user.sees(/^\s*1 case in 1 matchup · exact figures only$/);
  });

  test("a runaway script ends in a message", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": '[[matchup]]\nrules = "r.rhai"', "r.rhai": "fn attack(a, d) { attack(a, d) }" });
    await user.page.locator(".error", { hasText: "r.rhai" }).waitFor();
    await user.choose("Game", "flat");
    await user.finds("25.00%");
  });
});
