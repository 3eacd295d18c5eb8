// The form, for one side's attacks.

import { describe, expect, test } from "vitest";
import { SETTINGS, visit } from "./visit";

const COMMENTED = `# Top
[[matchup]]
rules = "flat" # the game
# Which lucks
luck = [
    "independent", # the usual
]
attacker.hit_chance = "70%" # measured
defender.soak = 1 # leather
attacker.damage = "d6" # a sword
attacker.crit_damage = 9
`;

describe.for(SETTINGS)("$name", (setting) => {
  test("a designer gets to their own game by the form alone", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.choose("Game", "flat");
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
    await user.region("Defender").getByLabel("Sweep Health").click();
    await user.box("Health to").fill("40");
    await user.sees("6 cases");
    await user.press("Undo");
    await user.sees("14 cases");
    await user.press("Redo", "Add another matchup");
    await user.sees("12 cases in 2 matchups");
    expect(await user.text()).toContain("# Path of Exile does not roll a die");
  });

  test("comments and keys stay where they were", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": COMMENTED });
    await user.box("Hit chance").clear();
    await user.page.keyboard.type("80");
    await user.press("PRD");
    const ticked = COMMENTED.replace("70%", "80%").replace("usual\n", 'usual\n    "prd",\n');
    expect(await user.text()).toBe(ticked);
    await user.region("Attacker").getByText("Compare several").click();
    await user.finds("Attacker 2");
    expect(await user.text()).toContain(ticked);
    await user.choose("Game", "elona");
    expect((await user.text()).match(/#.*/g)).toEqual(COMMENTED.match(/#.*/g));
  });

  test("another game keeps what it takes, and going back restores the rest", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": COMMENTED });
    await user.region("Attacker").getByText("Compare several").click();
    const before = await user.text();
    for (const game of ["poe", "dcss", "d20.rhai", "flat"]) await user.choose("Game", game);
    expect(await user.text()).toBe(before);

    await user.choose("Game", "dcss");
    await user.finds("Attacker 2");
    expect(await user.box("Crit damage").first().inputValue()).toBe("9");
    await user.box("Soak").fill("2");
    await user.reloads();
    await user.choose("Game", "flat");
    await user.finds("70.00%");
    expect(await user.box("Soak").inputValue()).toBe("2");
  });

  test("a new scenario's title and luck follow the game, until they are set", async () => {
    const user = await visit(setting);
    const shown = async () => [
      await user.box("Title").inputValue(),
      ...(await user.page.locator("[aria-label='Lucks to compare'] [aria-pressed=true]").allTextContents()),
    ];
    await user.choose("Game", "elona");
    expect(await shown()).toEqual([expect.stringContaining("Elona"), "Independent"]);
    await user.press("Open", "New scenario");
    await user.choose("Game", "poe");
    expect(await shown()).toEqual(["Path of Exile", "Entropy"]);
    await user.box("Title").fill("Mine");
    await user.press("PRD");
    await user.choose("Game", "flat");
    expect(await shown()).toEqual(["Mine", "Entropy", "PRD"]);
  });

  test("a pack's members and compared rows have names, and sweeps of their own", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.choose("Edition", "3.16");
    await user.finds("16.00%");
    await user.press("Add to the pack");
    const second = page.getByRole("group", { name: "Attacker 2" });
    await second.getByText("Stats").click();
    await second.getByLabel("Sweep Accuracy").click();
    await user.press("List");
    expect(await user.box("Accuracy values").inputValue()).toBe("150, 200, 250, 300, 350, 400, 450, 500");
    await user.box("Accuracy values").fill("50,100, 1e9");
    await second.getByLabel("Name").fill("Alpha");
    await user.finds("58.00%");
    await user.button("Attacker Alpha accuracy").waitFor();

    await user.region("Defender").getByText("Compare several").click();
    await user.press("Compare one more");
    await page.getByRole("group", { name: "Row 3" }).getByLabel("Sweep Evasion").click();
    await user.button("Defender Defender 3 evasion").waitFor();
  });

  test("a sweep or a kind of chart that is taken back leaves the text as it was", async () => {
    const user = await visit(setting);
    await user.opensExample("How much evasion is enough");
    const before = await user.text();
    await user.press("Sweep Evasion");
    await user.sees("went with it");
    await user.press("Sweep Evasion");
    for (const kind of ["distribution", "lines"]) await user.choose("Kind of chart", kind);
    expect(await user.text()).toBe(before);
  });

  test("a panel stays open while its box is empty", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": `${COMMENTED}defender.health = 5\ndefenders = 3` });
    await user.box("Defenders").clear();
    await user.page.keyboard.type("4");
    expect(await user.text()).toContain("defenders = 4");
  });

  test("an error marks its own box, in the form's words", async () => {
    const user = await visit(setting);
    await user.opensExample("A knight against a troll");
    await user.region("Defender").getByText("Stats").click();
    await user.region("Defender").getByLabel("Health", { exact: true }).fill("0");
    await user.sees("Defender › Health");
    expect(await user.page.locator(".has-error").count()).toBe(1);
    expect(await user.region("Defender").locator(".has-error label").textContent()).toBe("Health");
    await user.press("Undo");
    await user.region("Attacker").getByLabel("Hit chance", { exact: true }).fill("250");
    await user.sees("a chance from 0% to 100%");
    await user.press("Text", "Form", "Show in the form");
    await user.page.locator(".has-error input:focus").waitFor();
  });

  test("a stat means what its box shows", async () => {
    const user = await visit(setting);
    const retype = async (name: string, typed: string) => {
      await user.box(name).clear();
      await user.page.keyboard.type(typed);
    };
    await user.imports({
      "s.toml": '[[matchup]]\nrules = "r.rhai"\nattacker = { skill = 60.0, aim = "50%" }',
      "r.rhai": 'fn attack(a, d) { if chance(a.skill / 100 * a.aim) { "hit" } else { "miss" } }',
    });
    await retype("Skill", "80");
    await retype("Aim", "40");
    await user.finds("32.00%");

    await user.imports({
      "crawl.toml":
        '[[matchup]]\nrules = "dcss"\nattacker = { to_hit = 20, unseen = "yes" }\n' +
        'defender = { dexterity = 20, strength = 10, dodging = 20, armour = "robe" }',
    });
    await user.finds("Hit rate");
    expect(await user.box("Unseen").inputValue()).toBe("yes");
    await user.choose("Armour", "A number");
    await user.box("Armour number").fill("13");
    expect(await user.text()).toContain("armour = 13");
  });

  test("a variable has a slider, and formulas follow it", async () => {
    const user = await visit(setting);
    await user.press("Will I hit?");
    await user.page.getByText("Variables").click();
    await user.box("New variable").fill("Level");
    await user.press("Add a variable");
    await user.box("Bonus").fill("= 2 * level");
    await user.finds("50.00%");
    await user.page.getByLabel("Level slider").press("ArrowRight");
    await user.finds("60.00%");
  });

  test("a matchup's own variable stays its own when it is typed again", async () => {
    const user = await visit(setting);
    const matchup = 'rules = "flat"\nvars.level = 5\nattacker.hit_chance = "= level / 10"';
    await user.imports({ "s.toml": `vars.level = 3\n[[matchup]]\n${matchup}\n` });
    await user.finds("50.00%");
    await user.box("Level").fill("");
    await user.finds("30.00%");
    await user.box("Level").fill("7");
    await user.finds("70.00%");
    expect(await user.text()).toContain("vars.level = 3");
  });

  test("charts and tables of one's own have a form", async () => {
    const user = await visit(setting);
    await user.press("How long to kill?", "PRD");
    await user.page.getByText("Your own charts and tables").click();
    await user.press("Add a chart");
    await user.box("Chart's title").fill("My droughts");
    await user.choose("Figure 1", "miss_streak_chance");
    await user.box("Figure 1: How many").fill("2");
    await user.choose("Kind of chart", "heatmap");
    await user.page.locator("figure.shaded svg[aria-label^='My droughts']").waitFor();
    await user.press("Remove this chart", "Add a table");
    await user.box("Table's title").fill("My table");
    await user.choose("Figure 1", "mean_damage");
    await user.choose("Keep only some cases", "attacker");
    await user.press("Maul");
    await user.page
      .locator(".report:not(.old) [aria-label='My table']", { hasText: "5.80", hasNotText: "Dagger" })
      .waitFor();
  });
});
