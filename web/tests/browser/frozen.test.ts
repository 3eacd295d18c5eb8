// What released explorers stored, linked and saved must open for ever. Add to the frozen files, and never change them.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inRepository } from "../built";
import { SETTINGS, type User, visit } from "./visit";

const frozen = (path: string) => readFileSync(inRepository(`tests/${path}`));

interface Storage {
  localStorage: Record<string, string>;
  indexedDB?: Record<string, [key: string | string[], value: string][]>;
  history: unknown;
}

const storageOf = (folder: string) => JSON.parse(frozen(`${folder}/storage.json`).toString()) as Storage;

/** Leaves the tab as an earlier release did, and reloads it. */
async function reloadsOn(user: User, storage: Storage) {
  await user.page.evaluate(async (storage) => {
    Object.assign(localStorage, storage.localStorage);
    const opening = indexedDB.open("tohit");
    await new Promise((opened) => (opening.onsuccess = opened));
    for (const [name, entries] of Object.entries(storage.indexedDB ?? {})) {
      const transaction = opening.result.transaction(name, "readwrite");
      for (const [key, value] of entries) transaction.objectStore(name).put(value, key);
      await new Promise((done) => (transaction.oncomplete = done));
    }
    history.replaceState(storage.history, "");
  }, storage);
  await user.reloads();
}

const oldKeys = (user: User) =>
  user.page.evaluate(() => Object.keys(localStorage).filter((key) => /^tohit\.(work|log)/.test(key)));

describe.for(SETTINGS)("$name", (setting) => {
  test("stored work of format 1 opens, and stays where it is until its change is written", async () => {
    const storage = storageOf("explorer-1");
    const newer = JSON.stringify({ scenario: { name: "newer.toml", text: "" }, files: [], time: 4e12 });
    const user = await visit(setting);
    await reloadsOn(user, { ...storage, localStorage: { ...storage.localStorage, "tohit.work.newer": newer } });
    await user.finds("35.00%");
    await user.press("Combat log");
    await user.sees(/12 attacks in 1 fight.*25%/);
    expect(await user.page.getByLabel("It began in the middle of play").isChecked()).toBe(true);
    expect(await oldKeys(user)).toHaveLength(3);

    await user.box("Log").fill("HMMM");
    await user.press("Scenario");
    await user.box("Title").fill("Changed");
    await expect.poll(() => oldKeys(user), { timeout: 30_000 }).toEqual(["tohit.work.newer"]);

    // A saved page of that release writes there again.
    await user.page.evaluate((entries) => void Object.assign(localStorage, entries), storage.localStorage);
    await user.reloads();
    await user.finds("35.00%");
    const titles = (await user.storedWork()).map((card) => card.split(" ")[0]);
    expect(titles.sort()).toEqual(["Axes", "Changed", "log.txt", "log.txt", "newer"]);
  });

  test("what a tab of format 1 only viewed opens", async () => {
    const user = await visit(setting);
    const [stored] = Object.values(storageOf("explorer-1").localStorage);
    await reloadsOn(user, { localStorage: {}, history: { project: JSON.parse(stored!) as unknown } });
    await user.finds("35.00%");
  });

  test("stored work of format 2 opens, with what its journal holds", async () => {
    const user = await visit(setting);
    await reloadsOn(user, storageOf("explorer-2"));
    await user.sees(/16 attacks in 1 fight.*25%/);
    await user.press("Scenario");
    await user.finds("+35.00 pts");
    await user.sees(/· exact figures only/);
    await user.choose("Game", "flat");
    await user.finds("12.00%");
  });

  test("saved pages, zips and links open", async () => {
    const user = await visit(setting, setting.address + frozen("explorer-2/link.txt").toString().trim());
    await user.finds("35.00%");
    for (const path of [
      "explorer-1/page.html",
      "explorer-1/files.zip",
      "explorer-2/page.html",
      "explorer-2/files.zip",
    ]) {
      await user.press("Open", "New scenario");
      await user.imports({ [path.replace("/", "-")]: frozen(path) });
      await user.finds("35.00%");
    }
    await user.page.evaluate((hash) => (location.hash = hash), frozen("link-1/link.txt").toString().trim());
    await user.sees(/^title = "(.*)"/m.exec(frozen("format-1/scenario.toml").toString())![1]!);
  });
});
