// Battles and their balance, by the forms alone.

import { describe, expect, test } from "vitest";
import { SETTINGS, type User, visit } from "./visit";

const UNITS = "Name,Hit chance,Damage,HP\nKnight,100%,5,20\nRat,100%,1,5\nOgre,100%,30,5\n";

const unit = (user: User, name: string) => user.page.getByRole("group", { name, exact: true });
const winChance = (user: User, figure: string) =>
  user.page
    .locator(
      ".report:not(.old, .rough) [aria-label='Summary table'] tbody tr:first-child td:not(.label):nth-child(n+2)",
    )
    .first()
    .filter({ hasText: new RegExp(`^${figure}`) })
    .waitFor();

describe.for(SETTINGS)("$name", (setting) => {
  test("a sheet of attackers takes a party's place, until that is undone", async () => {
    const user = await visit(setting);
    await user.press("Who wins?");
    await user.imports({ "u.csv": "name,hit_chance,damage,health\nGiant,100%,999,999\nRat,1%,1,1" });
    await user.press("Attackers");
    await user.sees("Undo brings it back");
    await user.finds("Giant");
    expect(await user.text()).not.toContain("Knight");
    await user.press("Undo");
    expect(await user.text()).toContain("Knight");
  });

  test("a unit cannot take another's name in the grid, and so its picks", async () => {
    const user = await visit(setting);
    const sides = 'units = "u.csv"\nattacker = ["Mage"]\ndefender = ["Goblin"]';
    await user.imports({
      "s.toml": `[[matchup]]\nrules = "flat"\nbattle = true\n${sides}\n`,
      "u.csv": "name,hit_chance,damage,health\nMage,50%,1,2\nGoblin,50%,1,1",
    });
    await user.box("name in row 3").fill("Mage");
    await user.sees("Another row is called “Mage”");
    await user.box("name in row 2").fill("Wizard");
    expect(await user.text()).toContain(sides.replace("Mage", "Wizard"));
  });

  test("what Tune found is marked once the scenario changes", async () => {
    const user = await visit(setting);
    const matchup = 'rules = "flat"\nattacker.hit_chance = "70%"\nexpect = ["hit_rate >= 65%"]';
    await user.imports({ "s.toml": `vary = ["attacker.hit_chance=±40%"]\n[[matchup]]\n${matchup}\n` });
    await user.press("Balance", "Tune");
    await user.sees("already holds");
    await user.box("At least").first().fill("80");
    await user.sees("before the scenario's last change");
  });

  test("two line-ups are picked from a sheet and typed in, with their order and targets", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.press("Open", "New scenario");
    await page.getByLabel("A duel").check();
    await user
      .region("Units to pick from")
      .locator("[type=file]")
      .setInputFiles({ name: "units.csv", mimeType: "", buffer: Buffer.from(UNITS) });
    const pick = (side: string, name: string) => user.region(side).getByLabel("Pick a unit").selectOption(name);
    await pick("Attacker", "Knight");
    await pick("Defender", "Rat");
    await pick("Defender", "Ogre");
    await unit(user, "Defender 1").getByLabel("How many").fill("3");
    // The knight strikes a rat, and the ogre kills him.
    await winChance(user, "0%");
    await unit(user, "Defender 2").getByLabel("Move up").click();
    await winChance(user, "100%");
    await unit(user, "Attacker 1").getByLabel("Targets").selectOption("random");
    await winChance(user, "25.00%");
    await user.choose("Order of turns", "coin");
    await winChance(user, "12.50%");

    await user.region("Attacker").getByText("Add a unit").click();
    await unit(user, "Attacker 2").getByLabel("Name").fill("Squire");
    await unit(user, "Attacker 2").getByLabel("Health", { exact: true }).fill("7");
    await user.finds("Squire");
    await user.region("Defender").getByText("Compare several").click();
    await user.finds("2 Ogre, 3 Rat");
    expect(await user.text()).toContain('{ unit = "Knight", targets = "random" }');
  });

  test("a party gets rough figures that sharpen, and its log can be stepped through", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.press("Who wins?");
    await user.sees("50,000 battles simulated");
    await Promise.all([page.locator(".report.rough").waitFor(), page.getByLabel("Health slider").press("ArrowRight")]);
    await page.locator(".report:not(.rough, .old)").waitFor();

    await user.press("Watch a battle");
    const health = () => page.locator(".lineups b").allTextContents();
    await user.button("Step").waitFor();
    expect(await health()).toEqual(["31", "18", "16", "14", "10", "10", "10", "10", "10", "55"]);
    await user.press("Step");
    expect(await page.locator(".log-lines mark").textContent()).toMatch(/^ +1 +\w.* attacks /);
    await user.press("Next round");
    expect(await page.locator(".log-lines mark").textContent()).toBe("round 2");
    await user.press("To the end");
    const end = (await page.getByText(/wins in round/).textContent())!;
    expect((await health()).filter((left) => left !== "0")).toEqual(end.split("left: ")[1]!.match(/\d+(?=[,.])/g));
    await user.press("Another fight", "To the end");
    expect(await page.getByText(/wins in round/).textContent()).not.toBe(end);
  });

  test("tuning meets a target, and Undo takes it back", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.opensExample("Who beats whom");
    const before = await user.text("tournament.csv");
    await user.press("Balance", "Add a target");
    for (const end of ["At least", "At most"]) await user.box(end).clear();
    await user.sees("this target needs a bound");
    await user.box("At least").fill("40");
    await user.box("At most").fill("60");
    await user.choose("Whose figure", "per");
    await user.sees(/Targets: \d of 5 missed/);
    expect(
      await user.region("Findings").evaluate((findings) => findings.getBoundingClientRect().right),
    ).toBeLessThanOrEqual(setting.viewport.width);
    await page.getByRole("group", { name: "Health" }).getByText("Each unit").click();
    await user.press("Tune");
    await user.sees("meets every target, on exact figures");
    await user.press("Apply the changes");
    await user.sees("Targets: 5 of 5 met");
    expect(await user.text("tournament.csv")).not.toBe(before);
    await user.press("Undo");
    expect(await user.text("tournament.csv")).toBe(before);
  });

  test("a search is seen as it goes, and stopping it gives the best so far", async () => {
    const user = await visit(setting);
    await user.opensExample("Classes at every level");
    await user.settled();
    await user.press("Balance", "Tune");
    await user.sees(/Searching: \d+ tries. The best so far/);
    await user.region("Changes").waitFor();
    await user.press("Stop tuning");
    await user.sees(/Stopped after \d+ tries/);
    await user.press("Apply the changes");
    await user.sees("Applied. Undo takes it back.");
  });

  test("solving finds the least value, and applies it", async () => {
    const user = await visit(setting);
    await user.press("Will I hit?", "Balance");
    await user.page.getByText("Solve for one stat").click();
    await user.box("At least").fill("80");
    await user.press("Solve", "Form", "Balance", "Apply 8");
    await user.finds("80.00%");
  });
});
