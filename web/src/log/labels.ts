// The labels of a log's controls, which take the place of the command's flags in the engine's messages.

import type { Problem } from "../engine/protocol";

export const LABELS = {
  chance: "The chance that the game showed",
  hit: "What counts as a hit",
  errors: "The chance that an entry is wrong",
  luck: "Lucks to try",
  column: "The header of a table's outcomes",
  "chance-column": "The header of its shown chances",
  "fight-column": "The header of its fights",
  by: "The headers of its players or banners",
  sheet: "The sheet of a workbook",
  midway: "It began in the middle of play",
  "fight-per-line": "Each line is a fight",
  "one-fight": "It is all one fight",
  "oldest-first": "Oldest first",
  "newest-first": "Newest first",
};

const FLAG = new RegExp(`(?<![\\w-])--(${Object.keys(LABELS).join("|")})(?![\\w-])`, "g");

/** Where a label could not simply stand in the flag's place. */
const PHRASES: [RegExp, string][] = [
  [/^`(--chance|--errors)` must be a chance from 0 to 1, or from "0%" to "100%"/, "$1 must be from 0% to 100%"],
  [/or --column;/, "or one that you name as --column;"],
  [/With no --chance,/, "With no chance given,"],
  [/as in --hit 5, --hit legendary or --hit ">=11"/, "as in --hit 5, legendary or >=11"],
  [/say what counts as a hit, as in --hit /, "fill in --hit, as with "],
  [/add --by (.*) if each has, or --by (.*) if/, "set --by to $1 if each has, or to $2 if"],
  [/add --sheet /, "set --sheet to "],
  [/add (--fight-per-line|--one-fight)/, "choose $1"],
  [/\(--errors 1%\)/, "(set --errors to 1%)"],
  [/\(--midway\)/, "(tick --midway)"],
  [/leave --luck out/, "leave it empty"],
  [/in place of the file, give --tally (\S+)/, "paste just $1"],
];

export function withLabels(message: string): string {
  const phrased = PHRASES.reduce((text, [phrase, replacement]) => text.replace(phrase, replacement), message);
  const labelled = (text: string) => text.replace(FLAG, (_, flag: keyof typeof LABELS) => `“${LABELS[flag]}”`);
  // What stands in backticks is the user's.
  return phrased.replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith("`") ? part : labelled(part)));
}

export function problemWithLabels({ message, notes, help, place }: Problem): Problem {
  return { message: withLabels(message), notes: notes.map(withLabels), help: help && withLabels(help), place };
}
