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

  test("the screen explains its lucks, names its own controls, and forgets the example's chance", async () => {
    const user = await visit(setting);
    const { page } = user;
    await page.setViewportSize({ width: 320, height: 740 });
    const [log, open] = [await user.button("Combat log").boundingBox(), await user.button("Open").boundingBox()];
    expect(log!.x + log!.width).toBeLessThanOrEqual(open!.x);
    await page.setViewportSize(setting.viewport);

    await user.press("Combat log", "Try an example");
    await user.finds("belief");
    expect(await user.region("The lucks").textContent()).toMatch(/prd.*the chance starts low.*each miss in a row/);
    const filter = await page.locator("figure svg").evaluate((chart) => getComputedStyle(chart).filter);
    expect(filter.includes("invert")).toBe(setting.colorScheme === "dark");
    await user.press("Close shots.txt");
    expect(await user.box("The chance that the game showed").inputValue()).toBe("");

    await user.box("Log").fill("HHMH");
    await user.box("The chance that an entry is wrong").fill("60");
    await user.sees("“The chance that an entry is wrong” must be below 50%");
    await user.box("The chance that an entry is wrong").fill("much");
    await page.getByRole("alert").getByText("much").first().waitFor();
    expect(await page.getByRole("main").textContent()).not.toMatch(/--[a-z]/);
  });
});
