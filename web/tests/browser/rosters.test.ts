// Spreadsheets in the form.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inRepository } from "../built";
import { SETTINGS, visit } from "./visit";

const sweeping = (file: string) => `[[matchup]]\nrules = "flat"\nsweep.attacker = "${file}"\n`;

describe.for(SETTINGS)("$name", (setting) => {
  test("a spreadsheet that is refused is mended without the text", async () => {
    const user = await visit(setting);
    const { page } = user;
    await user.choose("Game", "d20.rhai");
    await user.finds("50.00%");
    const buffer = Buffer.from("Name,Armor class,Guard\nGoblin,15,10\nGhost,VARIES,VARIES");
    await user.region("Defender").locator("[type=file]").setInputFiles({ name: "foes.csv", mimeType: "", buffer });
    await user.sees("foes.csv, row 3, column B");
    expect(await page.locator("td.has-error input").inputValue()).toBe("VARIES");
    expect(await page.locator(".error").textContent()).not.toMatch(/matchup|=/);
    await user.press("Skip the bad rows");
    await user.finds("55.00%");
    expect(await page.getByLabel("Skip rows").isChecked()).toBe(true);
    expect(await user.region("Notices").textContent()).toContain("Ghost");
    await user.press("Armor class");
    await user.choose("Name a stat's column", "armour_class");
    await user.choose("Column of Armour class", "Guard");
    await user.finds("80.00%");
  });

  test("a roster is a grid that can be edited, and says which stats it overrides", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": sweeping("w.csv"), "w.csv": "My weapons\n\nName;Hit chance\nAxe;30%\nBow;40%\n" });
    await user.box("Hit chance in row 5").fill("45%");
    await user.finds("45.00%");
    await user.press("Add a row", "Remove row 4", "Add a column");
    await user.box("Name in row 5").fill("Club; big");
    await user.box("Header 3").fill("Damage");
    await user.box("Damage in row 5").fill("10");
    await user.finds("4.50");
    expect(await user.text("w.csv")).toBe('My weapons\n\nName;Hit chance;Damage\nBow;45%\n"Club; big";45%;10\n');

    await user.region("Attacker").getByText("Add a stat").click();
    await user.press("Add Hit chance");
    await user.box("Hit chance").fill("90");
    await user.sees("This changes nothing, since every row gives its own.");
  });

  test("a sheet's first row is no copy of its headers", async () => {
    const user = await visit(setting);
    await user.imports({ "s.toml": sweeping("w.csv"), "w.csv": "Name,Hit chance\nAxe,30%\n" });
    await user.press("Remove row 2", "Add a row");
    expect(await user.box("Hit chance in row 2").inputValue()).toBe("");
  });

  test("of two rosters with one name, only the one at fault is marked and mended", async () => {
    const user = await visit(setting);
    await user.imports({
      "s.toml": `${sweeping("heroes/units.csv")}sweep.defender = "units.csv"\nattacker.damage = 2\n`,
      "heroes/units.csv": "Name,Hit chance\nAxe,often\nBow,40%\n",
      "units.csv": "Name,Health\nRat,4\n",
    });
    await user.sees("heroes/units.csv, row 2, column B");
    expect(await user.page.locator("td.has-error input").inputValue()).toBe("often");
  });

  test("a workbook's cells are shown, and are edited in a copy", async () => {
    const user = await visit(setting);
    const frozen = (name: string) => readFileSync(inRepository(`tests/format-1/${name}`));
    await user.imports({
      "s.toml": '[[matchup]]\nrules = "poe"\nattacker.accuracy = 500\nsweep.defender = "builds.xlsx"',
      "builds.xlsx": frozen("builds.xlsx"),
    });
    await user.region("Cells of builds.xlsx").waitFor();
    await user.press("Edit a copy as CSV");
    await user.region("Cells of builds.csv").getByLabel("Name in row").first().fill("Renamed");
    await user.finds("Renamed");
  });

  test.for(["Which weapon is for which unit", "Crawl: light against heavy"])(
    "“%s” becomes a duel, and comes back",
    async (title) => {
      const user = await visit(setting);
      await user.opensExample(title);
      const before = await user.text();
      await user.page.getByLabel("A duel").check();
      await user.finds("Win chance");
      await user.page.getByLabel("A duel").uncheck();
      expect(await user.text()).toBe(before);
    },
  );
});
