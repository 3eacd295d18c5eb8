import { describe, expect, test } from "vitest";
import { SETTINGS, type User, visit } from "./visit";

const ROSTER_SCENARIO = 'title = "Large"\n[[matchup]]\nrules = "flat"\nsweep.attacker = "units.csv"\n';

/** Few rows, so that it is the storing that is large and not the run. */
function roster(bytes: number): string {
  const padding = "x".repeat(bytes / 24);
  const rows = Array.from({ length: 23 }, (_, row) => `Unit ${row},${row + 1}%,${padding}`);
  return ["name,hit_chance,notes", ...rows, "Last,77%,"].join("\n");
}

/** Makes every later write to the database wait, as one does that the tab does not outlast. */
const holdDatabase = (user: User) =>
  user.page.evaluate(async () => {
    const opening = indexedDB.open("tohit");
    await new Promise((opened) => (opening.onsuccess = opened));
    const records = opening.result.transaction("records", "readwrite").objectStore("records");
    const keepBusy = () => (records.count().onsuccess = keepBusy);
    keepBusy();
  });

/** Waits for the database to hold all that was changed. */
const written = (user: User) =>
  user.page.waitForFunction(() => !Object.keys(localStorage).some((key) => key.startsWith("tohit.journal.")));

describe.for(SETTINGS)("$name", (setting) => {
  test("no tab writes over what another shows, and Duplicate makes a copy", async () => {
    const first = await visit(setting);
    await first.box("Title").fill("First");
    await written(first);
    const second = await first.opensTab(setting.address);
    expect(await second.box("Title").inputValue()).toBe("First");
    await second.box("Title").fill("Second");
    await second.sees("your changes are stored as a copy");
    expect([await first.page.title(), await second.page.title()]).toEqual(["First · tohit", "Second · tohit"]);
    await first.page.close();

    await second.press("Duplicate");
    await second.box("Title").fill("Second");
    await second.box("Accuracy").fill("1234");
    await second.reloads();
    await second.box("Accuracy").fill("4321");
    expect(await second.storedWork()).toEqual([
      expect.stringMatching(/^Second .*entropy\.toml.*4_?321.*open here/),
      expect.stringMatching(/^Second .*accuracy = (?!4_?321)/),
      expect.stringMatching(/^First /),
    ]);

    second.page.once("dialog", (question) => void question.accept());
    await second.press("Delete First");
    await second.button("Delete First").waitFor({ state: "detached" });
  });

  test("a tab that was killed is not taken to show anything", async () => {
    const user = await visit(setting);
    await user.box("Title").fill("Mine");
    await user.page.evaluate(() => {
      localStorage.setItem("tohit.tab.killed", (history.state as { scenario: string }).scenario);
    });
    await user.reloads();
    await user.box("Title").fill("Still mine");
    expect(await user.storedWork()).toEqual([expect.stringMatching(/^Still mine/)]);
  });

  test("the last keystroke in a text too long for localStorage outlasts a reload", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": ROSTER_SCENARIO, "units.csv": roster(6 << 20) });
    await user.finds("77.00%");
    await user.press("Text", "units.csv");
    await user.box("Text of units.csv").press("ControlOrMeta+End");
    await holdDatabase(user);
    for (const key of ["ArrowLeft", "ArrowLeft", "Backspace", "8"]) await user.page.keyboard.press(key);
    await user.reloads();
    await user.finds("78.00%");
  });

  test("a reload keeps the last keystroke, the kept result and Exact figures only", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": '[[matchup]]\nrules = "flat"\nattacker.hit_chance = "30%"' });
    await user.finds("30.00%");
    await user.page.getByText("More settings").click();
    await user.page.getByLabel("Exact figures only").check();
    await user.press("Keep this");
    await holdDatabase(user);
    await user.box("Hit chance").fill("35");
    await user.reloads();
    await user.finds("+5.00 pts");
    await user.sees(/· exact figures only/);

    const later = await user.opensTab(setting.address);
    await user.page.close();
    await holdDatabase(later);
    await later.box("Hit chance").fill("36");
    await later.page.close();
    await (await user.opensTab(setting.address)).finds("+6.00 pts");
  });

  test("files of the greatest size are stored, with what was just typed beside them", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": ROSTER_SCENARIO, "units.csv": roster(16 << 20), "spare.csv": roster(24 << 20) });
    await user.finds("77.00%");
    await holdDatabase(user);
    await user.box("Title").fill("Still large");
    expect(await user.page.evaluate(() => JSON.stringify(history.state).length)).toBeLessThan(1000);
    await user.reloads();
    await user.sees("Still large");
    await user.finds("77.00%");
  });

  test("the warning that work is not stored outlasts other notices", async () => {
    const user = await visit(setting);
    await user.page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    });
    await user.box("Title").fill("Mine");
    await user.sees("cannot store your scenario");
    await user.imports({ "photo.png": "" });
    await user.sees("Left out: photo.png");
    await user.press("Dismiss");
    expect(await user.page.getByRole("alert").textContent()).toContain("cannot store your scenario");
  });

  test("logs are kept as scenarios are", async () => {
    const first = await visit(setting);
    await first.press("Combat log");
    await first.box("Log").fill("HHMM");
    await written(first);
    const second = await first.opensTab(setting.address);
    await second.press("Combat log");
    await second.box("Log").fill("MMMH");
    await first.reloads();
    expect(await first.box("Log").inputValue()).toBe("HHMM");

    await first.imports({ "other.txt": "HMHMHM" });
    await first.sees("6 attacks in 1 fight");
    await first.press("Close other.txt");
    expect(await first.storedWork()).toEqual(
      [/^other\.txt/, /^log.*MMMH/, /^log.*HHMM/].map((it): unknown => expect.stringMatching(it)),
    );
    await first.page.getByRole("button", { name: /HHMM/ }).click();
    await first.sees("4 attacks in 1 fight");
  });
});
