// The engine's messages speak of flags, commands and lines of TOML. These put them in the words of the page's controls.

import { loadCatalogue, parseToml } from "../../generated/engine";
import { type Path, type TomlTable, items, tableAt, text, valueAt } from "../toml/values";
import { inWords, keyInWords } from "../toml/words";
import { SIDES } from "./matchup";

type Rewording = [pattern: RegExp, words: string | ((...found: string[]) => string)];

const quoted = (words: string) => `“${words}”`;
const control = (name: string) => quoted(keyInWords(name));

let names: Set<string> | undefined;

/** Whether the form has a control of this name. Any other may be the user's own, and stays as it is written. */
function isControl(name: string): boolean {
  if (!names) {
    const { rulesets, duellist, matchupKeys, chartKeys, tableKeys, metrics } = loadCatalogue();
    const fields = [
      ...rulesets.flatMap(({ attacker, defender }) => [...attacker, ...defender]),
      ...duellist,
      ...matchupKeys,
      ...chartKeys,
      ...tableKeys,
    ];
    names = new Set([...fields.map(({ name }) => name), ...metrics.map(({ signature }) => signature)]);
  }
  return names.has(name);
}

const FLAGS_AND_COMMANDS: Rewording[] = [
  [/; `tohit (rules|explain)` (lists them|shows which)/g, ""],
  [/; `tohit solve` finds/g, "; “Solve”, under “Balance”, finds"],
  [/`tohit tune` changes/g, "“Tune” changes"],
  [/`tohit run` says why/g, "the notes beside the result say why"],
  [/`tohit new flat` prints a starter/g, "“Open” has a new scenario"],
  [/`tohit new \w+` prints a starter/g, "“New file…”, under “Text”, has a starter"],
  [/, or with --\w+( \S+=…)?/g, ""],
  [/; --tries allows more/g, "; apply these changes, and tune again"],
  [/--engine exact/g, "“Exact figures only”"],
  [/--fights|`fights`/g, "“Fights”"],
  [/give such as --vary .*/g, "mark one under “Stats that may move”"],
];

const BOTH_ATTACK = "tick “A duel or a battle”";

const LINES_OF_TOML: Rewording[] = [
  [
    /(?:add at the matchup's end:\n\[matchup\.roster\.\w+\]|write under \[matchup\.roster\.\w+\].*:)((?:\n\w+ = .*)+)/g,
    (_, lines) => `${optionsInWords(lines)}.`,
  ],
  [
    /say which column is which field, as .* under \[matchup\.roster\.\w+\]/g,
    "say which column is which stat, under “How it is read”",
  ],
  [/`columns = \{ FIELD = "HEADER" \}` would read one/g, "“How it is read” can take one as a stat"],
  [/`ignore = \[.*?\]` leaves it out/g, "leave it out under “How it is read”"],
  [/write `?sheet = .* under \[matchup\.roster\.\w+\]/g, "choose it under “How it is read”"],
  [
    /To choose the `sheet` yourself, read the sheet/g,
    "“How it is read” has the others. To keep to this one, read the sheet",
  ],
  [/^`(.*)` is swept$/g, (_, key) => `${quoted(keyInWords(key))} is swept, so a search cannot move it`],
  [/take it out of the sweep, or choose among its cases/g, "end its sweep under “Form”, or move another stat"],
  [/^cannot read the condition `[^<>]*`$/g, "this target needs a bound"],
  [/^write such as "hit_rate <= 25%".*/g, "fill in “At least”, “At most” or both"],
  [/; if it (is optional|can be either), test .* first/g, ""],
  [/bad_rows = "skip"/g, "skipping them"],
  [/a chance from 0 to 1, or from "0%" to "100%"/g, "a chance from 0% to 100%"],
  [/give the matchup battle = true/g, BOTH_ATTACK],
  [/(the|a) matchup (has|with) battle = true/g, "“A duel or a battle” is ticked"],
  [/give the matchup units = "FILE.csv"/g, "choose a spreadsheet under “Units to pick from”"],
  [/give a matchup such as: expect = .*/g, "add one under “Targets”"],
  [/(give it )?as vars = \{ \w+ = … \}/g, "add it under “Variables”"],
  [/: battle = "speed" or battle = "initiative"/g, ", under “Order of turns”"],
  [/choose among them: only = .*/g, "use “Keep only some cases”"],
  [/: combine = "mean", "min" or "max"/g, ", with “Combine”"],
  [
    /add such as: (\w+) = \{ (\w+) = (.*) \}/g,
    (_, side, name, value) => `give the ${side} ${control(name)}, such as ${value.replaceAll("_", ",")}`,
  ],
  [/\b(attacker|defender)_(\w+) = /g, (_, side, name) => `${side} ${name.replaceAll("_", " ")} `],
  [/give edition = "(.*?)" for that one, or "(.*?)"/g, "choose “Edition” $1 for that one, or $2"],
  [/such as:? (\w+) = ("[^"]*"|[\w.]+)/g, (_, name, value) => `${control(name)}, such as ${value.replaceAll('"', "")}`],
  [
    /(?<![.`\w])([a-z_]+) = ("[^"]*"|[\w.]+)/g,
    (whole, name, value) => (isControl(name) ? `${control(name)} set to ${value.replaceAll('"', "")}` : whole),
  ],
  [/\[\[(chart|table|matchup)\]\]/g, "$1"],
  [/`([a-z_]+)`/g, (whole, name) => (isControl(name) ? control(name) : whole)],
];

const reworded = (message: string, rewordings: Rewording[]) =>
  rewordings.reduce((message, [pattern, words]) => message.replace(pattern, words as string), message);

export const inPageWords = (message: string) => reworded(message, FLAGS_AND_COMMANDS);
export const inFormWords = (message: string) => reworded(inPageWords(message), LINES_OF_TOML);

function optionsInWords(lines: string): string {
  const { columns, ignore, sheet, bad_rows } = parseToml(lines) ?? {};
  const read = Object.entries(tableAt(columns, [])).map(
    ([name, header]) => `${quoted(text(header))} as ${name.replaceAll("_", " ")}`,
  );
  const list = (words: string[]) => new Intl.ListFormat("en").format(words);
  const parts = [
    sheet !== undefined && `read the sheet ${quoted(text(sheet))}`,
    read.length > 0 && `read ${list(read)}`,
    ignore !== undefined && `leave out ${list(items(ignore).map(text).map(quoted))}`,
    bad_rows !== undefined && "skip the rows that cannot be played",
  ];
  return parts.filter(Boolean).join(", and ");
}

/** Such as "Defender › Troll › Health". */
export function placeInForm(root: TomlTable, path: Path): string {
  const parts = path.map((step, depth) => {
    if (typeof step === "string")
      return (
        { matchup: "", expect: "Target", vary: "Stats that may move", both: "Every unit", vars: "Variables" }[step] ??
        keyInWords(step)
      );
    const item = valueAt(root, path.slice(0, depth + 1));
    const isListedUnit = typeof item === "string" && SIDES.some((side) => path.includes(side));
    const name = text(isListedUnit ? item : (valueAt(item, ["name"]) ?? valueAt(item, ["unit"])));
    const isAlone = items(valueAt(root, path.slice(0, depth))).length === 1;
    return isAlone ? "" : name || (path[depth - 1] === "matchup" ? `Matchup ${step + 1}` : String(step + 1));
  });
  return parts.filter(Boolean).join(" › ") || inWords("this matchup");
}
