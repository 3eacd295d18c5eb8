import { expect, test } from "vitest";
import { type Edit, type Path, type Toml, isTable, valueAt } from "../../src/toml/values";
import { examples } from "../../src/project/examples";
import { edited, read, starterText } from "../built";
import { comments } from "./changed";

const set = (path: string, value: Toml | null): Edit => ({
  path: path.split("/").map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
  value,
});

test("an edit keeps the comments and the layout around it", () => {
  const text = "# Top\n[[matchup]]\n# Why\nedition = 1\nattacker = { a = 1 }   # note\ndefender.b = 2 # too\n";
  const edits = [
    set("matchup/0/attacker/c", "5%"),
    set("matchup/0/defender/b", 2.5),
    set("matchup/0/edition", null),
    set("matchup/0/sweep/defender.b", [1, 2]),
  ];
  expect(edited(text, edits)).toBe(
    '# Top\n[[matchup]]\n# Why\nattacker = { a = 1, c = "5%" }   # note\ndefender.b = 2.5 # too\n\n[matchup.sweep]\n"defender.b" = [1, 2]\n',
  );
});

test.for<[string, Edit, string]>([
  ["a.x = 1 # one\nb.x = 2\na.y = 3\n", set("a/x", null), "# one\nb.x = 2\na.y = 3\n"],
  ["a.x = 1\nb.x = 2\n", set("a/y", 3), "a.x = 1\na.y = 3\nb.x = 2\n"],
  ["a.x = 1 # one\nb = 2\n", set("a", [1]), "a = [1] # one\nb = 2\n"],
  ['l = [\n  "a", # one\n  "b" # two\n]', set("l", ["a", "b", "c"]), 'l = [\n  "a", # one\n  "b", # two\n  "c",\n]'],
  ['l = [\n  "a", # one\n  "b", # two\n]', set("l", ["b"]), 'l = [\n  # one\n  "b", # two\n]'],
  ["l = [ # why\n  1,\n]\n", set("l", 2), "# why\nl = 2\n"],
  ["l = [1, 2, 3]", set("l", [1, 3]), "l = [1, 3]"],
  ["t = { a = 1, b = 2 }", set("t/b", null), "t = { a = 1 }"],
  ["t = { '😀' = 1, b = 2 }", set("t/b", 3), "t = { '😀' = 1, b = 3 }"],
  ["t = { a = 1 } # one", { ...set("t/b", 1), from: ["t", "a"] }, "t = { b = 1 } # one"],
  ["# Top\n\n# Its\n[[matchup]]\n", set("seed", 2), "# Top\n\nseed = 2\n\n# Its\n[[matchup]]\n"],
  [
    "[[matchup]]\n\n# Its\n[[chart]]\n",
    set("matchup/1", { a: 1 }),
    "[[matchup]]\n\n[[matchup]]\na = 1\n\n# Its\n[[chart]]\n",
  ],
  [
    "[[matchup]]\n[matchup.roster.rows]\n",
    set("matchup/0/roster/units/a", 1),
    "[[matchup]]\n[matchup.roster.rows]\n\n[matchup.roster.units]\na = 1\n",
  ],
])("in %j, only what differs is rewritten", ([before, edit, after]) => {
  expect(edited(before, [edit])).toBe(after);
});

test("what is not TOML is neither read nor edited, and a long seed keeps its digits", () => {
  expect([read("a = "), edited("a = 1", [set("a/b", 1)])]).toEqual([null, undefined]);
  expect(read("seed = 9007199254740993")).toEqual({ seed: "9007199254740993" });
});

const pathsIn = (value: Toml, path: Path): Path[] => [
  ...(path.length > 0 ? [path] : []),
  ...(Array.isArray(value) ? [...value.entries()] : isTable(value) ? Object.entries(value) : []).flatMap(
    ([step, inner]) => pathsIn(inner, [...path, step]),
  ),
];

/** Every value that is no table or list, by its path. A table that is emptied may go. */
const leaves = (root: Toml) =>
  Object.fromEntries(
    pathsIn(root, []).flatMap((path) =>
      typeof valueAt(root, path) === "object" ? [] : [[JSON.stringify(path), valueAt(root, path)!]],
    ),
  );

const texts = [...examples.map(({ project }) => project.scenario.text), starterText("battle"), starterText("poe")];

test.for(texts.map((text, index) => ({ text, index })))(
  "any value of text $index can be changed, added to or taken out",
  ({ text }) => {
    const root = read(text);
    for (const path of pathsIn(root, [])) {
      const old = valueAt(root, path)!;
      const grown = Array.isArray(old)
        ? [...old, old[0]!]
        : isTable(old)
          ? { ...old, "new key": [1] }
          : [old, 'a "b"\n'];
      for (const value of [grown, null]) {
        const expected = structuredClone(root);
        const [parent, last] = [valueAt(expected, path.slice(0, -1)) as Record<string, Toml>, path.at(-1)!];
        if (value !== null) parent[last] = value;
        else if (Array.isArray(parent)) parent.splice(Number(last), 1);
        else delete parent[last];
        const after = edited(text, [{ path, value }]);
        expect(leaves(read(after)), `${path.join()}\n${after}`).toEqual(leaves(expected));
        expect(comments(after)).toEqual(comments(text));
      }
    }
  },
);

test.for([
  ["a = [1, 2] # both", "a = [2, 1] # both"],
  ["a = [\n  # above\n  1, # one\n  2 # two\n]", "a = [\n  2, # two\n  # above\n  1 # one\n]"],
  ["a = [\n  1, # one\n  2,\n]", "a = [\n  2,\n  1, # one\n]"],
  ["a = [1, # one\n  2]", "a = [2, # one\n  1]"],
  [
    "# above\n[[a]]\nb = 1 # one\n[a.c]\nd = 1\n\n[[a]]\nb = 2\n\n[e]\n",
    "[[a]]\nb = 2\n\n# above\n[[a]]\nb = 1 # one\n[a.c]\nd = 1\n\n[e]\n",
  ],
] as const)("an item that moves up takes its own comments along: %#", ([before, after]) => {
  const [, value] = read(before).a as Toml[];
  expect(edited(before, [{ path: ["a", 0], value: value!, from: ["a", 1] }])).toBe(after);
});
