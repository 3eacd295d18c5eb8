import { copyFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { toFragment } from "../../src/project/link";
import { SETTINGS, type User, visit } from "./visit";

const titled = (title: string, name = "s.toml") => ({
  scenario: { name, text: `title = "${title}"\n[[matchup]]\nrules = "flat"\nattacker.hit_chance = "30%"` },
  files: [],
});

const hashOf = (user: User) => user.page.evaluate(() => location.hash);

async function pastesLink(user: User, text: string) {
  await user.press("Open");
  await user.box("A link").fill(text);
  await user.press("Open link");
}

describe.for(SETTINGS)("$name", (setting) => {
  test("work travels in a link and a page, and a page gives way to one saved over it", async () => {
    const user = await visit(setting);
    await user.box("Title").fill("Mine </script><b>");
    await user.press("Share");
    await user.button("Copy link").click();
    const [link, saved] = [await user.box("Link").inputValue(), await user.saves("Save as a page")];
    await (await visit(setting, link)).sees("Mine </script><b>");
    const readersCopy = `${saved.path}.copy.html`;
    copyFileSync(saved.path, readersCopy);
    const reader = await visit(setting, pathToFileURL(readersCopy).href);
    await reader.sees("Mine </script><b>");
    await reader.box("Title").fill("The reader's");
    await reader.reloads();
    await reader.sees("The reader's");

    await user.press("Close");
    await user.box("Title").fill("Newer");
    await user.press("Share");
    copyFileSync((await user.saves("Save as a page")).path, readersCopy);
    await reader.reloads();
    await reader.sees("Newer");
    expect(await reader.storedWork()).toEqual([expect.stringContaining("The reader's")]);

    await user.press("Close");
    await user.imports({ "old.html": saved.text.replace(/(id="opening"[^>]*>)[^<]*/, "$1") });
    await user.sees("old.html holds no scenario");
    await user.imports({ "mine.html": saved.bytes });
    await user.sees("Mine </script><b>");
  });

  test("the address holds a link for as long as the page shows it", async () => {
    const fragment = await toFragment(titled("Linked"));
    const user = await visit(setting, setting.address + fragment);
    await user.press("Keep this");
    await user.reloads();
    await user.button("Let go").waitFor();
    const shown = await hashOf(user);
    await (await visit(setting, setting.address + shown)).sees("Linked");

    await user.box("Title").fill("Changed");
    expect(await hashOf(user)).toBe("");
    await user.press("Undo");
    expect(await hashOf(user)).toBe(shown);
    await user.press("Redo");
    await user.page.evaluate((hash) => (location.hash = hash), await toFragment(titled("Second link")));
    await user.sees("Second link");
    await user.page.evaluate(() => history.back());
    await user.sees("Changed");
  });

  test("a damaged link is said to be so, until a whole one opens", async () => {
    const fragment = await toFragment(titled("Whole", "my game.toml"));
    const user = await visit(setting, setting.address + fragment.slice(0, -9));
    await user.sees("This link is damaged");
    await pastesLink(user, `Try this (${setting.address}${fragment}).`);
    await user.sees("Whole");
    expect(await user.page.getByRole("alert").count()).toBe(0);

    await user.press("Share");
    await user.sees('tohit run "my game.toml"');
    await user.press("Close");
    await user.box("Title").fill(Array.from({ length: 900 }, (_, index) => index ** 3).join());
    await user.press("Share");
    await user.sees(/It has [2-7],\d{3} characters/);
  });
});
