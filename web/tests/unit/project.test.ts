import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { withLabels } from "../../src/log/labels";
import { defaultExample } from "../../src/project/examples";
import { fromLink, toFragment } from "../../src/project/link";
import { pathsMeaning } from "../../src/project/paths";
import { MOST_BYTES, fileOf } from "../../src/project/project";
import { fromRecord, referenceTo, toRecord } from "../../src/project/record";
import { logWork } from "../../src/project/work";
import { UndoHistory } from "../../src/state/undo";
import { engine, inRepository, unwrap } from "../built";

const linkOf = (text: string) => `#v1.${deflateSync(text).toString("base64url")}`;

test("a link gives back text and bytes", async () => {
  const files = [fileOf("b.xlsx", Uint8Array.of(0, 255, 1)), { name: "ü.csv", text: "😀\n" }];
  expect(await fromLink(`page${await toFragment({ ...defaultExample, files })}`)).toEqual({ ...defaultExample, files });
});

test("the frozen link opens the frozen scenario", async () => {
  const frozen = (path: string) => readFileSync(inRepository(`tests/${path}`));
  const project = await fromLink(frozen("link-1/link.txt").toString().trim());
  const [scenario, ...files] = ["scenario.toml", "rule.rhai", "builds.csv", "builds.xlsx"].map((name) =>
    fileOf(name, frozen(`format-1/${name}`)),
  );
  expect(project).toEqual({ scenario, files });
  expect(unwrap(engine("run", { project, simulate: false, baseline: null })).contents.case_count).toBeGreaterThan(1);
});

test.for([
  ["is not a link", "page"],
  ["newer", "#v2.abc"],
  ["damaged", linkOf(JSON.stringify(defaultExample)).slice(0, -20)],
  ["damaged", linkOf('{"scenario":{"name":"a","text":1},"files":[]}')],
  ["damaged", linkOf(JSON.stringify({ ...defaultExample, files: [defaultExample.scenario] }))],
  ["more than the limit", linkOf(" ".repeat(MOST_BYTES + 1))],
] as const)("a bad link is refused: %s", async ([message, link]) => {
  await expect(fromLink(link)).rejects.toThrow(message);
});

test("no link ends in what is taken for punctuation, and an older one that lost it opens", async () => {
  const projects = Array.from({ length: 200 }, (_, n) => ({ scenario: { name: "s", text: `${n ** 5}` }, files: [] }));
  const fragments = await Promise.all(projects.map(toFragment));
  expect(fragments.filter((fragment) => /[_-]$/.test(fragment))).toEqual([]);
  const older = projects.find((project) => /[_-]$/.test(linkOf(JSON.stringify(project))));
  expect(await fromLink(linkOf(JSON.stringify(older)).slice(0, -1))).toEqual(older);
});

test.for(["(LINK)", "<LINK>", "See LINK.", "LINK and tell me", "[here](LINK)", "LINK%29"])(
  "a link opens in %s",
  async (text) => {
    expect(await fromLink(text.replace("LINK", await toFragment(defaultExample)))).toEqual(defaultExample);
  },
);

test("a change to a long text is recorded as a short splice", () => {
  const stored = "HM".repeat(100_000);
  const texts = new Map([["key", stored]]);
  const work = logWork({ name: "log.txt", text: `${stored.slice(0, 9)}😀${stored.slice(20)}` });
  const record = toRecord(work, 1, (text) => referenceTo(text, texts));
  expect(record.length).toBeLessThan(1000);
  expect(fromRecord(record, (key) => texts.get(key))).toEqual(work);
  expect(fromRecord(record, () => undefined)).toBeUndefined();
});

test.for([
  ["units.csv", ["heroes/units.csv", "../monsters/units.csv"]],
  ["monsters/units.csv", ["../monsters/units.csv"]],
  ["game/heroes/units.csv", ["heroes/units.csv"]],
  ["old/units.csv", []],
] as const)("the file %s may be %s", ([path, meanings]) => {
  const text = '# See a/units.csv\nsweep = { attacker = "heroes/units.csv", defender = "../monsters/units.csv" }';
  expect(pathsMeaning(path, { name: "s.toml", text })).toEqual(meanings);
});

test.for(["units (1).csv", "Bob's units.csv", "#1.csv", "karma.rhai"])("the file %s is found by its name", (name) => {
  const files = `["data/units (1).csv", "data/Bob's units.csv", 'data/#1.csv', "data/karma.rhai(gain=5%)"]`;
  const text = `# Not "old/karma.rhai"\nfiles = ${files}`;
  expect(pathsMeaning(name, { name: "s.toml", text })).toEqual([`data/${name}`]);
});

test("a log's messages name controls, and leave the user's text alone", () => {
  expect(withLabels("`--hit` is no outcome; add --one-fight, or give --chance-column")).toBe(
    "`--hit` is no outcome; choose “It is all one fight”, or give “The header of its shown chances”",
  );
});

test("a drag is one step to undo", () => {
  const history = new UndoHistory(0);
  [1, 2, 3].forEach((value) => history.set(value, "slider"));
  history.set(4);
  const after = (by: 1 | -1) => (history.move(by), history.steps.value.present);
  expect([after(-1), after(-1), after(-1), after(1)]).toEqual([3, 0, 0, 3]);
});
