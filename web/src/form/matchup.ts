// One matchup of a scenario, as the form sees it.

import type { Catalogue, Field, MatchupKey, Ruleset, Side, Takes } from "../engine/protocol";
import type { ProjectFile } from "../project/project";
import {
  type Path,
  type TomlTable,
  type Toml,
  valueAt,
  decimalIn,
  isTable,
  itemPaths,
  items,
  tableAt,
  text,
} from "../toml/values";
import { normalized, splitKey } from "../toml/words";
import { joinCall, splitCall } from "./metrics";
import { Sheet } from "./sheet";
import { fromTyped, toTyped } from "./values";

export const SIDES = ["attacker", "defender"] as const;
export const ROSTER_KEYS = [...SIDES, "rows", "units"] as const;
export type RosterKey = (typeof ROSTER_KEYS)[number];
export const otherSide = (side: Side): Side => (side === "attacker" ? "defender" : "attacker");

export function field(name: string, takes: Takes, help = "", fallback: string | null = null): Field {
  return { name, help, default: fallback, required: false, takes, takesInWords: "" };
}

/** A script's stat or option, which is known only by its value. */
export function guessedField(name: string, value: Toml | undefined): Field {
  if (typeof value === "boolean") return field(name, { kind: "flag" });
  if (decimalIn(value) !== undefined) return field(name, { kind: "decimal", min: -1e9, max: 1e9 });
  if (typeof value === "number") return field(name, { kind: "whole", min: -1e9, max: 1e9 });
  return field(name, { kind: text(value).endsWith("%") ? "chance" : "dice" });
}

/** What a function of a script reads from its parameter at this place, as in `attacker.bonus`. */
export function namesRead(script: string, name: string, place: number): string[] {
  const code = script.replace(/\/\/.*/g, "");
  const parameter = new RegExp(`fn\\s+${name}\\s*\\(([^)]*)\\)`).exec(code)?.[1]?.split(",")[place]?.trim() ?? "";
  if (!/^\w+$/.test(parameter)) return [];
  return [
    ...new Set(
      Array.from(code.matchAll(new RegExp(`\\b${parameter}\\.(\\w+)\\b(?!\\s*\\()`, "g")), (found) => found[1]!),
    ),
  ];
}

/** A luck as a table, however it was written. */
export function luckTable(luck: Toml): TomlTable {
  if (isTable(luck)) return luck;
  const [kind, options] = splitCall(text(luck));
  const entries = options.flatMap((option) => {
    const [key = "", typed = ""] = option.split("=");
    const value = fromTyped(typed, { kind: "dice" });
    return value === null ? [] : [[key.trim(), value] as const];
  });
  return { kind, ...Object.fromEntries(entries) };
}

export const isRange = (values: Toml | undefined): values is TomlTable =>
  isTable(values) && ["from", "to", "step"].some((key) => key in values);

/** The first of a sweep's values. */
export const firstSwept = (values: Toml | undefined) => (isRange(values) ? values.from : items(values)[0]);

const unique = (fields: Field[]) =>
  fields.filter((field, index) => fields.findIndex(({ name }) => name === field.name) === index);

export const matchupsOf = (root: TomlTable, catalogue: Catalogue, files: ProjectFile[]) =>
  itemPaths(root, ["matchup"])
    .filter((path) => isTable(valueAt(root, path)))
    .map((path) => new Matchup(root, path, catalogue, files));

export class Matchup {
  readonly table: TomlTable;
  readonly ruleset: Ruleset | undefined;

  constructor(
    readonly root: TomlTable,
    readonly path: Path,
    readonly catalogue: Catalogue,
    readonly files: ProjectFile[],
  ) {
    this.table = tableAt(root, path);
    this.ruleset = catalogue.rulesets.find(({ name }) => name === normalized(this.table.rules));
  }

  to = (...steps: Path): Path => [...this.path, ...steps];

  get others(): Matchup[] {
    return matchupsOf(this.root, this.catalogue, this.files).filter(({ table }) => table !== this.table);
  }

  key(name: string): MatchupKey {
    return this.catalogue.matchupKeys.find((key) => key.name === name)!;
  }

  script(name: Toml | undefined): string {
    const file = this.files.find((file) => file.name === name);
    return file && "text" in file ? file.text : "";
  }

  /** Which of the key's two names it uses. */
  get battleKey(): "battle" | "duel" {
    return "battle" in this.table || this.sweep("battle") ? "battle" : "duel";
  }

  get isBattle(): boolean {
    return (this.table[this.battleKey] ?? false) !== false || this.sweep(this.battleKey) !== undefined;
  }

  /** Whether each unit has the stats of both roles, as it has under `battle = false` too. */
  get takesBothRoles(): boolean {
    return this.isBattle || this.battleKey in this.table;
  }

  /** Each sweep key with its path. `defender.evasion` without quotes is a table within a table. */
  get sweeps(): [key: string, path: Path][] {
    const within = (steps: Path): [string, Path][] => {
      const [path, value] = [this.to("sweep", ...steps), valueAt(this.table, ["sweep", ...steps])];
      const holdsKeys = steps.length === 0 || (isTable(value) && !isRange(value) && Object.keys(value).length > 0);
      return holdsKeys
        ? Object.keys(tableAt(value, [])).flatMap((key) => within([...steps, key]))
        : [[steps.join("."), path]];
    };
    return within([]);
  }

  sweep(key: string): Path | undefined {
    return this.sweeps.find(([swept]) => normalized(swept) === normalized(key))?.[1];
  }

  /** Whether a roster gives this side's stats. */
  hasRoster(side: Side): boolean {
    return this.sweep(side) !== undefined || this.sweep("rows") !== undefined;
  }

  /** Where a roster's file, or its list, is named. */
  rosterPath(key: RosterKey): Path {
    return key === "units" ? this.to(key) : this.to("sweep", key);
  }

  rosterFile(key: RosterKey): string {
    const file = valueAt(this.root, this.rosterPath(key));
    return typeof file === "string" ? file : "";
  }

  /** All that a roster's columns may give. */
  rosterFields(key: RosterKey): string[] {
    const names = (side: Side) => this.fields(side, {}).map(({ name }) => name);
    if (key === "rows") return SIDES.flatMap((side) => names(side).map((name) => `${side}.${name}`));
    return names(key === "units" ? "attacker" : key);
  }

  sheet(key: RosterKey): Sheet | undefined {
    const file = this.files.find(({ name }) => name === this.rosterFile(key));
    return file && Sheet.read(file, tableAt(this.table, ["roster", key]), this.rosterFields(key));
  }

  /** Where the rows of a roster stand, if it is a list of tables. */
  rowPaths(key: RosterKey): Path[] {
    return itemPaths(this.root, this.rosterPath(key)).filter((path) => isTable(valueAt(this.root, path)));
  }

  /** Where each encounter stands, if a side is swept over lists of units. */
  encounterPaths(side: Side): Path[] {
    return itemPaths(this.root, this.rosterPath(side)).filter((path) => Array.isArray(valueAt(this.root, path)));
  }

  /** The stats that the first row of a side's roster gives it. */
  firstRow(side: Side): TomlTable {
    const [own, ofBoth, fields] = [this.sheet(side), this.sheet("rows"), this.rosterFields(side)];
    const [listedOwn, listedOfBoth] = [side, "rows" as const].map((key) =>
      tableAt(this.root, this.rowPaths(key)[0] ?? [""]),
    );
    const prefixed = { ...listedOfBoth, ...ofBoth?.stats(ofBoth.rows[0], this.rosterFields("rows")) };
    const ofSide = Object.entries(prefixed).filter(([key]) => key.startsWith(`${side}.`));
    return {
      ...tableAt(listedOfBoth, [side]),
      ...Object.fromEntries(ofSide.map(([key, value]) => [key.slice(side.length + 1), value])),
      ...own?.stats(own.rows[0], fields),
      ...listedOwn,
    };
  }

  /** The names that a side can list its units by. */
  get unitNames(): string[] {
    const listed = this.rowPaths("units").map((path) => text(tableAt(this.root, path).name));
    return this.sheet("units")?.names ?? listed;
  }

  /** The names that its cases go by under a key. What is no name, such as a number, is `undefined`. */
  namesUnder(key: string): (Toml | undefined)[] {
    if (key === "luck") return this.lucks.map(this.luckName);
    if (key === "matchup") return [this.table.name];
    const roster = ROSTER_KEYS.find((own) => own === key);
    if (!roster) return [undefined];
    const rows = items(valueAt(this.root, this.rosterPath(roster)));
    return this.sheet(roster)?.names ?? rows.map((row) => valueAt(row, ["name"]));
  }

  /** The names of all its units and rows, wherever they are written. */
  get allUnitNames(): string[] {
    const typed = this.statTables.map(({ path }) => tableAt(this.root, path).name);
    return [...typed, ...ROSTER_KEYS.flatMap((key) => this.namesUnder(key))].map(text).filter(Boolean);
  }

  /** The stats of the row of `units` that has this name. */
  unitRow(name: string): TomlTable {
    const sheet = this.sheet("units");
    const listed = this.rowPaths("units").map((path) => tableAt(this.root, path));
    return (
      sheet?.stats(sheet.rowNamed(name), this.rosterFields("units")) ??
      listed.find((row) => normalized(row.name) === normalized(name)) ??
      {}
    );
  }

  /** Where each of a side's units and compared rows is written, those of its encounters too. */
  unitPaths(side: Side): Path[] {
    const inEncounters = this.encounterPaths(side).flatMap((path) => itemPaths(this.root, path));
    return [...itemPaths(this.root, this.to(side)), ...this.rowPaths(side), ...inEncounters];
  }

  /** Where each table of stats is written: those, `both`, and the rows of `units`. */
  get statTables(): { path: Path; side?: Side }[] {
    const shared = [this.to("both"), ...this.rowPaths("units")].map((path) => ({ path }));
    const ofSides = SIDES.flatMap((side) => this.unitPaths(side).map((path) => ({ path, side })));
    return [...shared, ...ofSides].filter(({ path }) => isTable(valueAt(this.root, path)));
  }

  /** Where each table of a side is, or would be. */
  tables(side: Side): Path[] {
    const paths = itemPaths(this.root, this.to(side));
    return paths.length > 0 ? paths : [this.to(side)];
  }

  /** The fields of one role. Those that a script reads count as required, unless it asks whether they are there. */
  roleFields(side: Side): Field[] {
    if (this.ruleset) return this.ruleset[side];
    const common = this.catalogue.scripted[side];
    const script = this.script(this.table.rules);
    const isOptional = (name: string) => new RegExp(`"${name}"\\s+!?in\\b`).test(script);
    // In a battle, a script's other functions read stats too.
    const ofTurns = this.takesBothRoles ? ["turn", "enter"].flatMap((name) => namesRead(script, name, 0)) : [];
    const isSetByScript = (name: string) => new RegExp(`fn\\s+enter\\b[^}]*\\.${name}\\s*=[^=]`).test(script);
    const read = [...namesRead(script, "attack", SIDES.indexOf(side)), ...ofTurns].filter(
      (name) => !isSetByScript(name),
    );
    const own = (name: string) => common.find((field) => field.name === name) ?? this.guessed(side, name);
    return unique([...read.map((name) => ({ ...own(name), required: !isOptional(name) })), ...common]);
  }

  /** All that a side's table takes, and whatever else it holds or is swept. */
  fields(side: Side, table: TomlTable): Field[] {
    const optional = (field: Field) => ({ ...field, required: field.required && this.isBattle });
    const ofBattles = this.takesBothRoles
      ? [...this.roleFields(otherSide(side)), ...this.catalogue.duellist].map(optional)
      : [];
    const refused = this.isBattle ? ["weight"] : [];
    const known = [...this.roleFields(side), ...ofBattles].filter(({ name }) => !refused.includes(name));
    const others = [...Object.keys(table), ...this.sweptFields(side)].filter((name) => name !== "unit");
    return unique([...known, ...others.map((name) => this.guessed(side, name, table))]);
  }

  /** The fields that are swept for all of a side's units, or with `attacker.NAME`, for those of that name. */
  sweptFields(owner: string): string[] {
    const keys = this.sweeps.map(([key]) => ({ key, field: splitKey(key).field }));
    return keys
      .filter(({ key, field }) => normalized(key) === normalized(`${owner}.${field}`))
      .map(({ field }) => field);
  }

  /** The lucks in force: its own, the file's, or the ruleset's. */
  get lucks(): Toml[] {
    return items(this.table.luck ?? this.root.luck ?? this.ruleset?.defaultLuck ?? "independent");
  }

  /** What a luck's cases go by, such as `pity(bonus=6%, after=3)`. */
  luckName = (luck: Toml): string => {
    const { kind, label, ...given } = luckTable(luck);
    const builtIn = this.catalogue.lucks.find(({ name }) => name === normalized(kind));
    const fields = builtIn?.options ?? Object.keys(given).map((name) => guessedField(name, given[name]));
    const options = fields.flatMap(({ name, takes }) => {
      const isFraction = takes.kind === "chance" && typeof given[name] === "number";
      return name in given ? `${name}=${isFraction ? `${toTyped(given[name], takes)}%` : text(given[name])}` : [];
    });
    return text(label ?? joinCall(builtIn?.name ?? text(kind), options));
  };

  private guessed(side: Side, name: string, table?: TomlTable): Field {
    const [swept, rows] = [this.sweep(`${side}.${name}`), items(valueAt(this.table, ["sweep", side]))];
    const values = swept && valueAt(this.root, swept);
    const tables = [table, ...items(this.table[side]), ...rows];
    // A battle's unit has the stats of both roles.
    const own = [...tables, ...items(this.table[otherSide(side)])].map((table) => valueAt(table, [name]));
    return guessedField(
      name,
      [firstSwept(values), ...own].find((value) => value !== undefined),
    );
  }
}
