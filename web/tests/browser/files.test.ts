import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { inRepository } from "../built";
import { SETTINGS, type User, visit } from "./visit";

const frozen = (name: string) => readFileSync(inRepository(`tests/format-1/${name}`));

const rule = (sides: number) => `fn attack(a, d) { if roll(d(${sides})) <= a.skill { "hit" } else { "miss" } }`;
const scripted = (skill: number) => `[[matchup]]\nrules = "r.rhai"\nattacker.skill = ${skill}\n`;

async function fileNames(user: User) {
  await user.press("Text");
  return user.page.getByRole("group", { name: "Files" }).getByRole("button").allTextContents();
}

function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "tohit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const GAME_FOLDER = {
  "s.toml": '[[matchup]]\nrules = "flat"\nsweep = { attacker = "heroes/units.csv", defender = "monsters/units.csv" }',
  "heroes/units.csv": "name,hit_chance,damage\nKnight,35%,5",
  "monsters/units.csv": "name,health\nOgre,10",
  "results/s/summary.csv": "case\n1",
};

describe.for(SETTINGS)("$name", (setting) => {
  test("files are chosen and dropped, and their text stays text", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.imports(
      Object.fromEntries(
        ["results/run.json", "builds.xlsx"].map((path) => [path.replace("results/", ""), frozen(path)]),
      ),
    );
    await user.sees("Add the workbook too");
    await user.finds("Hit rate");

    await user.imports({ "s.toml": '[[matchup]]\nrules = "flat"\nsweep.attacker = "data/units.csv"' });
    await user.sees("there is no file data/units.csv");
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["name,hit_chance\n<img src=x>,35%\nAxe,60%"], "units.csv"));
      return transfer;
    });
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await user.finds("<img src=x>");
    expect(await page.locator("img").count()).toBe(0);
    await user.settled();
    await user.press("Share");
    const zip = await user.saves("Save the files as a zip");
    expect(Object.keys(unzipSync(zip.bytes))).toEqual(["s.toml", "data/units.csv"]);

    await user.press("Close", "Open", "New scenario");
    await user.imports({ "s.zip": zip.bytes });
    await user.finds("<img src=x>");
    await user.imports({ "cut.zip": zip.bytes.subarray(0, 40) });
    await user.sees("cut.zip is damaged");
  });

  test("a file of a name that is taken replaces nothing unasked", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": scripted(1), "r.rhai": rule(4) });
    await user.imports({ "r.rhai": rule(5) });
    await user.finds("20.00%");
    await user.press("Text", "r.rhai");
    await user.writes("r.rhai", rule(8));
    await user.imports({ "r.rhai": rule(10) });
    await user.sees("Another r.rhai is here already");
    await user.press("Cancel");
    await user.finds("12.50%");
    await user.imports({ "r.rhai": rule(10) });
    await user.press("Replace it");
    await user.finds("10.00%");

    await user.imports({ "units.csv": "name\nKnight" });
    await user.imports({ "units.csv": "name\nOgre" });
    await user.press("Keep both");
    expect(await fileNames(user)).toEqual(["s.toml", "r.rhai", "units.csv", "units_2.csv"]);
  });

  test("what is changed while a question waits is kept", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": scripted(1), "r.rhai": rule(10), "units.csv": "name\nKnight" });
    await user.press("Text", "units.csv");
    await user.writes("units.csv", "name\nMage");
    await user.imports({ "s.toml": scripted(2), "units.csv": "name\nOgre" });
    await user.press("r.rhai");
    await user.writes("r.rhai", rule(5));
    await user.press("Keep both");
    await user.finds("40.00%");
  });

  test("a scenario that is brought again is the same work, and shows what moved", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": scripted(1), "r.rhai": rule(10) });
    await user.finds("10.00%");
    await user.reloads();
    await user.imports({ "s.toml": scripted(3) });
    await user.finds("+20.00 pts");
    expect(await user.storedWork()).toHaveLength(1);
    await user.press("Close");

    await user.box("Title").fill("Changed here");
    await user.imports({ "s.toml": scripted(4) });
    await user.finds("+30.00 pts");
    expect(await user.storedWork()).toEqual([expect.stringMatching(/^s /), expect.stringMatching(/^Changed here/)]);
  });

  // Only Chromium lets a test drag from outside the page.
  test.runIf(setting.browser === "chromium")(
    "a dropped folder opens on a scenario, with the files that it names",
    async () => {
      const user = await visit(setting);
      // From the server, this takes the way that Firefox and Safari do.
      if (setting.address.startsWith("http"))
        await user.page.evaluate(() => Reflect.deleteProperty(DataTransferItem.prototype, "getAsFileSystemHandle"));
      const session = await user.page.context().newCDPSession(user.page);
      const data = { items: [], files: [folderOf({ ...GAME_FOLDER, "t.toml": "" })], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const)
        await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
      await user.page.getByRole("button", { name: /\/s\.toml$/ }).click();
      await user.finds("35.00%");
      expect((await fileNames(user)).sort()).toEqual(["heroes/units.csv", "monsters/units.csv", "s.toml"]);
    },
  );
});
