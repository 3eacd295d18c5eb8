import { describe, expect, test } from "vitest";
import { SETTINGS, visit } from "./visit";

describe.for(SETTINGS)("$name", (setting) => {
  test("a pasted log gets a verdict", async () => {
    const user = await visit(setting);
    await user.press("Combat log");
    await user.box("Log").fill("HMMM".repeat(20));
    await user.box("The chance that the game showed").fill("25");
    await user.sees("The best fit is entropy");
    expect((await user.saves("Save fit.csv")).text).toContain("entropy,0.25");
    await user.box("Log").fill("20/80");
    await user.sees("a tally of 80 attacks");
    await user.box("Log").fill("MMMH\nMMHM\nHMMM\nMMMH");
    await user.page.getByLabel("Fights", { exact: true }).selectOption("true");
    await user.sees("16 attacks in 4 fights");
    await user.box("Log").fill("HM what");
    await user.sees("log.txt, line 1");
    await user.sees("Old result");
    await user.imports({ "other.txt": "HHMH" });
    await user.sees("4 attacks in 1 fight");
    await user.press("Back to log.txt");
    expect(await user.box("Log").inputValue()).toBe("HM what");
  });

  test("a verdict is old once its luck script has changed", async () => {
    const user = await visit(setting);
    await user.imports({ "l.rhai": "fn check(p, options) { chance(p) }", "log.txt": "HHMH" });
    await user.page.getByText("More settings").click();
    await user.box("Lucks to try").fill("l.rhai");
    await user.finds("belief");
    await user.press("Scenario");
    await user.imports({ "l.rhai": "fn check(p, options) { nothing }" });
    // Read in the same turn as the first drawing, before any new answer can come.
    const watch = await user.page.evaluateHandle(() => ({
      kind: new Promise((seen) => {
        const look = () => {
          const report = document.querySelector(".report:has([aria-label=Verdict])");
          if (report) seen(report.className);
        };
        new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      }),
    }));
    await user.press("Combat log");
    expect(await watch.evaluate(({ kind }) => kind)).toBe("report old");
  });
});
