import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { inRepository } from "../built";
import { SETTINGS, visit } from "./visit";

const frozen = (name: string) => readFileSync(inRepository(`tests/format-1/${name}`));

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
    expect(Object.keys(unzipSync((await user.saves("Save the files as a zip")).bytes))).toEqual([
      "s.toml",
      "data/units.csv",
    ]);
  });
});
