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

    await user.press("Write my own");
    await user.writes("my_game.rhai", 'fn attack(a, d) { if roll(d(8)) == 1 { "hit" } else { "miss" } }');
    await user.finds("12.50%");
    await page.keyboard.type("\nhealth_l");
    await page.getByRole("option", { name: "health_left()" }).waitFor();
  });

  test("keys do what they do in other editors", async () => {
    const user = await visit(setting);
    const { page } = user;
    const lines = () => page.locator(".cm-line").allTextContents();
    await user.imports({ "s.toml": "[[matchup]]\n", "l.rhai": "" });
    await user.press("Text");
    await user.box("Text of s.toml").press("ControlOrMeta+End");
    await page.keyboard.type("ru");
    await page.getByRole("option", { name: "rules" }).waitFor();
    for (const key of ["Enter", "Tab", "7"]) await page.keyboard.press(key);
    expect(await lines()).toEqual(["[[matchup]]", "ru", "  7"]);
    for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
    expect(await page.locator(".cm-content:focus").count()).toBe(0);

    await user.press("l.rhai", "Form", "Text", "s.toml");
    await user.box("Text of s.toml").press("ControlOrMeta+z");
    expect(await lines()).not.toContain("  7");
    await user.press("Undo");
    expect(await lines()).toContain("  7");
    await user.press("Undo");
    expect(await lines()).not.toContain("  7");
    expect(await lines()).toContain("ru");
  });

  test("Show in the text scrolls a file that is open already", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": flat("250%", "#\n".repeat(300)) });
    await user.press("Show in the text");
    const mark = user.page.locator(".cm-lintRange-error");
    await mark.waitFor();
    await user.box("Text of s.toml").press("ControlOrMeta+Home");
    await user.page.locator(".cm-gutterElement", { hasText: /^2$/ }).waitFor();
    await user.press("Show in the text");
    const isInView = () =>
      mark.evaluate((marked) => {
        const { x, y, height } = marked.getBoundingClientRect();
        return marked.contains(document.elementFromPoint(x + 2, y + height / 2));
      });
    await expect.poll(isInView, { timeout: 30_000 }).toBe(true);
  });
});
