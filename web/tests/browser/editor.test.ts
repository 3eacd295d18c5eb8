import { describe, expect, test } from "vitest";
import { SETTINGS, visit } from "./visit";

const flat = (chance: string, top = "") => `${top}\n[[matchup]]\nrules = "flat"\nattacker.hit_chance = "${chance}"\n`;

describe.for(SETTINGS)("$name", (setting) => {
  test("the editor completes fields and marks errors, and the result is old meanwhile", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.press("Text");
    await user.writes("entropy.toml", flat("250%"));
    await user.sees("entropy.toml, line 4");
    await user.sees("Old result");
    expect(await page.locator(".cm-lintRange-error").allTextContents()).toContain('"250%"');
    expect(await page.locator(".report.old table").textContent()).toContain("25.00%");

    await user.writes("entropy.toml", flat("40%"));
    await page.keyboard.type("attacker.crit_ch");
    await page.getByRole("option", { name: "crit_chance" }).click();
    await page.keyboard.type(" = 0.5");
    await user.finds("20.00%");
    await user.press("Form");
    expect(await user.box("Crit chance").inputValue()).toBe("50");

    await page.getByLabel("Game", { exact: true }).selectOption("a new script");
    await user.writes("my_game.rhai", 'fn attack(a, d) { if roll(d(8)) == 1 { "hit" } else { "miss" } }');
    await user.finds("12.50%");
    await page.keyboard.type("\nhealth_l");
    await page.getByRole("option", { name: "health_left()" }).waitFor();
  });
});
