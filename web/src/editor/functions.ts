// The functions that a script may call, from the manual's tables of them.

import manual from "../../../docs/scripts.md?raw";
import type { Suggestion } from "./completion";

const rows = [...manual.matchAll(/^\| function \|.*\n.*\n((?:\|.*\n)+)/gm)].flatMap(([, rows = ""]) =>
  rows.split("\n"),
);

export const scriptFunctions: Suggestion[] = rows.flatMap((row) => {
  const [, calls = "", meaning = ""] = row.split("|");
  const info = meaning
    .replace(/\[(.*?)\]\(.*?\)/g, "$1")
    .replaceAll("`", "")
    .trim();
  return Array.from(calls.matchAll(/`(\w+)(\(.*?\))`/g), ([, label = "", detail]) => ({ label, detail, info }));
});
