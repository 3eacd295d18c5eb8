// The project of a `run.json`.

import type { Catalogue, Field } from "../engine/protocol";
import {
  type Edit,
  type TomlTable,
  type Toml,
  isTable,
  items,
  tableAt,
  text as asText,
  withDecimals,
} from "../toml/values";
import { type Project, type ProjectFile, InputError, checkedProject, isWorkbook, readJson } from "./project";

/** The flags that a scenario has no key for. */
const UNSUPPORTED_FLAGS: [flag: RegExp, notice: string][] = [
  [
    / --precision /,
    "That run chose its own number of fights with --precision. Here it is set under “More settings”, so simulated figures may differ.",
  ],
  [
    / --set '?(attacker|defender|unit)\.[^=]*\.[^=]*=/,
    "That run changed a named row with --set. If the row is a roster's, make the change there by hand.",
  ],
];

/** Any other JSON is a roster or a log. */
export const isRunJson = (file: ProjectFile) =>
  file.name === "run.json" || (/\.json$/i.test(file.name) && "text" in file && readJson(file.text).tool === "tohit");

/** `write` makes a scenario's text from edits to an empty one. */
export function projectFromRunJson(text: string, catalogue: Catalogue, write: (edits: Edit[]) => string) {
  const run = readJson(withDecimals(text)) as TomlTable;
  if (run.tool !== "tohit" || typeof run.command !== "string" || !isTable(run.scenario) || !run.scenario.matchup) {
    throw new InputError("That is not the run.json of a scenario. `tohit run` writes one beside its results.");
  }
  if (run.format !== 1) throw new InputError("That run.json was made by a newer tohit. Open it in a newer explorer.");

  const sources = Object.entries(tableAt(run, ["sources"])).map(([name, text]) => ({ name, text }));
  const written = run.command.startsWith("tohit run ") ? sources.shift() : undefined;
  const { command } = run;
  const notices = UNSUPPORTED_FLAGS.filter(([flag]) => flag.test(command)).map(([, notice]) => notice);
  let scenario = written;
  // With flags, the file is not what ran.
  if (!written || / --(?!engine (auto|exact))/.test(run.command)) {
    const edits = editsOf(run.scenario, catalogue);
    if (run.engine === "dice") edits.push({ path: ["engine"], value: "dice" });
    if (command.includes(" --style paper")) edits.push({ path: ["style"], value: "paper" });
    scenario = {
      name: written?.name ?? "scenario.toml",
      text: `# As run by: ${run.command.replace(/\s/g, " ")}\n${write(edits)}`,
    };
  }
  // Of a workbook, a run keeps only the text of the cells that it read.
  const files = sources.filter(({ name }) => !isWorkbook(name.replace(/, sheet .*/s, "")));
  if (files.length < sources.length) notices.push("A run.json does not hold workbooks. Add the workbook too.");
  const project: Project | undefined = checkedProject({ scenario, files });
  if (!project) throw new InputError("That run.json is damaged: its sources are not the texts of files.");
  return { project, notices, engine: asText(run.engine) };
}

function editsOf({ matchup, chart, ...top }: TomlTable, catalogue: Catalogue): Edit[] {
  const plain = (table: TomlTable) => Object.entries(table).filter(([, value]) => !isEmpty(value));
  return [
    ...plain(top).map(([key, value]) => ({ path: [key], value })),
    ...items(matchup)
      .filter(isTable)
      .map((table, index) => ({
        path: ["matchup", index],
        value: Object.fromEntries(plain(withoutDefaults(table, catalogue))),
      })),
    ...items(chart).map((value, index) => ({ path: ["chart", index], value })),
  ];
}

const isEmpty = (value: Toml | null) =>
  value === null || (typeof value === "object" && Object.keys(value).length === 0);

/** Less what the run filled in, some of which may not be written beside what was given. */
function withoutDefaults(matchup: TomlTable, catalogue: Catalogue): TomlTable {
  const ruleset = catalogue.rulesets.find(({ name }) => name === matchup.rules) ?? catalogue.scripted;
  const fields: Field[] = [...ruleset.attacker, ...ruleset.defender, ...catalogue.duellist];
  const omit = (table: Toml, isFilledIn: (key: string, value: Toml) => boolean): TomlTable =>
    Object.fromEntries(Object.entries(tableAt(table, [])).filter(([key, value]) => !isFilledIn(key, value)));
  const isDefault = (key: string, value: Toml) =>
    fields.some((field) => field.name === key && field.default === asText(value));
  // What `both` or a unit's row gives would take the place of a default that was left out.
  const unit = (table: Toml) =>
    omit(table, (key, value) => isDefault(key, value) && !(key in tableAt(matchup, ["both"])) && !isChosen(table, key));
  const isChosen = (table: Toml, key: string) =>
    "unit" in tableAt(table, []) && (key === "count" || catalogue.duellist.some(({ name }) => name === key));
  const side = (units: Toml | undefined) => {
    const tables = items(units).map(unit);
    return tables.length > 1 ? tables : (tables[0] ?? {});
  };
  // A label such as `bag(size=10)` is the luck as it was given.
  const luck = (table: Toml) => {
    const { kind, label } = tableAt(table, []);
    return typeof label === "string" && label.replace(/\(.*\)$/, "") === kind ? label : table;
  };
  return {
    ...omit(matchup, (key) => Boolean(matchup.battle ?? matchup.duel) && ["attacks", "order"].includes(key)),
    luck: items(matchup.luck).map(luck),
    attacker: side(matchup.attacker),
    defender: side(matchup.defender),
  };
}
