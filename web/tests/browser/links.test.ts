import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, test } from "vitest";
import { inRepository } from "../built";
import { SETTINGS, visit } from "./visit";

const frozen = (name: string) => readFileSync(inRepository(`tests/format-1/${name}`));

describe.for(SETTINGS)("$name", (setting) => {
  test("work survives a reload and a link, and travels in a link and a page", async () => {
    const user = await visit(setting);
    await user.box("Title").fill("Mine </script><b>");
    await user.page.reload();
    await user.sees("Mine </script><b>");
    await user.press("Share");
    await user.button("Copy link").click();
    const [link, saved] = [await user.box("Link").inputValue(), await user.saves("Save as a page")];
    for (const address of [link, pathToFileURL(saved.path).href])
      await (await visit(setting, address)).sees("Mine </script><b>");

    await user.page.goto(setting.address + readFileSync(inRepository("tests/link-1/link.txt"), "utf8").trim());
    await user.sees(/^title = "(.*)"/m.exec(frozen("scenario.toml").toString())![1]!);
    await user.page.goto(`${setting.address}#v1.cut`);
    await user.sees("This link is damaged");
    await user.press("Open");
    await user.page.getByRole("button", { name: /^A knight against a troll/ }).click();
    await user.finds("Win chance");
    await user.press("Open");
    await user.region("Your work").getByRole("button", { name: /^Mine/ }).click();
    await user.finds("12.73");
  });
});
