// A side's units: adding, naming and comparing them, and taking them from spreadsheets.

import type { Side } from "../../engine/protocol";
import { freeName } from "../../project/project";
import { type Matchup, type RosterKey } from "../matchup";
import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  appendEdit,
  inWords,
  isTable,
  itemPaths,
  items,
  normalized,
  removal,
  tableAt,
  text,
  valueAt,
  without,
} from "../../toml/values";
import { allowingSeveral, startBattle } from "./fight";
import { removeSweeps } from "./sweeps";

/** An entry of a line-up as a table, however it is written. Text that lists several units has none. */
export function unitTable(matchup: Matchup, entry: Toml | undefined): TomlTable | undefined {
  if (typeof entry !== "string") return tableAt(entry, []);
  const known = (name = "") => matchup.unitNames.find((own) => normalized(own) === normalized(name));
  const [, count, name] = /^\s*(\d+)\s*[x×]?\s+(.*)$/.exec(entry) ?? [];
  const [whole, counted] = [known(entry), known(name)];
  if (whole !== undefined) return { unit: whole };
  return counted === undefined ? undefined : { unit: counted, count: Number(count) };
}

/** As text such as "4 Goblin", where that says it all. */
export function unitEntry(table: TomlTable): Toml {
  const { unit, count, ...rest } = table;
  const isPlain = typeof unit === "string" && Object.keys(rest).length === 0 && typeof (count ?? 1) === "number";
  return !isPlain ? table : count === undefined ? unit : `${text(count)} ${unit}`;
}

export function freeUnitName(matchup: Matchup, side: Side, alsoTaken: string[] = []): string {
  const names = matchup.statTables.map(({ path }) => tableAt(matchup.root, path).name);
  return freeName([...names, ...alsoTaken], (number) => `${inWords(side)} ${number}`);
}

/** Adds to a line-up a row of `units`, or else a copy of its last unit. Each typed unit gets a name. */
export function addUnit(matchup: Matchup, side: Side, lineup: Path, row?: string): Edit[] {
  const [listed, taken] = [items(valueAt(matchup.root, lineup)), [] as string[]];
  const named = (table: TomlTable) => {
    const name = freeUnitName(matchup, side, taken);
    taken.push(name);
    return { name, ...table };
  };
  const units = listed.map((unit) => (isTable(unit) && !("name" in unit || "unit" in unit) ? named(unit) : unit));
  const last = unitTable(matchup, listed.at(-1)) ?? {};
  const stats = without({ ...matchup.unitRow(text(last.unit)), ...last }, ["name", "count", "unit"]);
  return [{ path: lineup, value: [...units, row ?? named(stats)] }, ...allowingSeveral(matchup)];
}

/** Swaps a unit with the one before it. */
export function moveUnitUp(matchup: Matchup, lineup: Path, index: number): Edit[] {
  const units = items(valueAt(matchup.root, lineup));
  return [{ path: lineup, value: units.toSpliced(index - 1, 2, units[index]!, units[index - 1]!) }];
}

const keysOfUnit = (matchup: Matchup, side: Side, name: string) =>
  matchup.sweeps.filter(([key]) =>
    [side, "unit"].some((owner) => normalized(key).startsWith(normalized(`${owner}.${name}.`))),
  );

/** Takes a unit or a row out, with the sweeps and the marks for tuning that name it. */
export function removeUnit(matchup: Matchup, side: Side, path: Path): Edit[] {
  const table = unitTable(matchup, valueAt(matchup.root, path));
  const name = text(table?.name ?? table?.unit);
  const hasNamesake = JSON.stringify(matchup.table[side] ?? matchup.table.sweep).split(name).length > 2;
  const keys = name && !hasNamesake ? keysOfUnit(matchup, side, name).map(([key]) => key) : [];
  const marks = itemPaths(matchup.root, ["vary"]).filter(
    (at) => name && !hasNamesake && text(valueAt(matchup.root, at)).includes(`.${name}.`),
  );
  return [removal(path), ...removeSweeps(matchup, keys), ...marks.reverse().map(removal)];
}

/** Sweeps, charts, tables and marks for tuning follow a unit's name. */
export function renameUnit(matchup: Matchup, side: Side, path: Path, name: string): Edit[] {
  const table = unitTable(matchup, valueAt(matchup.root, path)) ?? {};
  const [old, next] = [text(table.name ?? table.unit), name || text(table.unit)];
  const own = { path: [...path, "name"], value: name || null };
  if (!old || !next) return [own];
  const renamed = (key: string) =>
    [side, "unit"].reduce((key, owner) => key.replace(`${owner}.${old}.`, () => `${owner}.${next}.`), key);
  const sweeps = keysOfUnit(matchup, side, old).map(([key, from]) => ({
    path: matchup.to("sweep", renamed(key)),
    value: valueAt(matchup.root, from)!,
    from,
  }));
  const within = (value: Toml): Toml =>
    typeof value === "string"
      ? renamed(value)
      : Array.isArray(value)
        ? value.map(within)
        : isTable(value)
          ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [renamed(key), within(inner)]))
          : value;
  const mentions = [["vary"], ["chart"], ["table"], matchup.to("expect")].flatMap((at) => {
    const value = valueAt(matchup.root, at);
    return value === undefined ? [] : [{ path: at, value: within(value) }];
  });
  return [own, ...sweeps, ...mentions];
}

/** Two rows that take all their stats from the side, or for a line-up, two encounters. */
export function compareSeveral(matchup: Matchup, side: Side): Edit[] {
  const [lineup, swept] = [matchup.table[side], matchup.rosterPath(side)];
  if (Array.isArray(lineup) ? lineup.length > 1 || !isTable(lineup[0]) : "units" in matchup.table)
    return [{ path: swept, value: [items(lineup), withOneMore(matchup, items(lineup))] }, removal(matchup.to(side))];
  const path = matchup.tables(side)[0]!;
  const first = text(tableAt(matchup.root, path).name) || freeUnitName(matchup, side);
  return [
    removal([...path, "name"]),
    { path: swept, value: [{ name: first }, { name: freeUnitName(matchup, side, [first]) }] },
  ];
}

/** An encounter is known by its units, so a copy must differ. */
function withOneMore(matchup: Matchup, [first, ...rest]: Toml[]): Toml[] {
  const table = unitTable(matchup, first);
  return table ? [unitEntry({ ...table, count: (Number(table.count ?? 1) || 1) + 1 }), ...rest] : [first!, ...rest];
}

export function compareOneMore(matchup: Matchup, side: Side): Edit[] {
  const swept = matchup.rosterPath(side);
  const last = items(valueAt(matchup.root, swept)).at(-1);
  const copy = Array.isArray(last)
    ? withOneMore(matchup, last)
    : { ...tableAt(last, []), name: freeUnitName(matchup, side) };
  return [appendEdit(matchup.root, swept, copy)];
}

/** Gives a side the stats of one of its rows. */
const copyRowToSide = (matchup: Matchup, side: Side, row: TomlTable): Edit[] =>
  matchup.tables(side).flatMap((path) => Object.entries(row).map(([key, value]) => ({ path: [...path, key], value })));

/** The last row or encounter that is left becomes the side. */
export function removeCompared(matchup: Matchup, side: Side, index: number): Edit[] {
  const swept = matchup.rosterPath(side);
  const [left, ...others] = items(valueAt(matchup.root, swept)).toSpliced(index, 1);
  const removals = removeUnit(matchup, side, [...swept, index]);
  if (others.length > 0) return removals;
  const asSide = Array.isArray(left)
    ? [{ path: matchup.to(side), value: left }]
    : copyRowToSide(matchup, side, tableAt(left, []));
  const ofSweeps = removals.slice(1).filter(({ path }) => !["chart", "table"].includes(String(path[0])));
  return [...asSide, ...ofSweeps, ...removeSweeps(matchup, [side])];
}

/** Another file, or none. The options of the last one go, and a side that loses its roster keeps its first row's stats. */
export function setRoster(matchup: Matchup, key: RosterKey, file: string): Edit[] {
  const options = removal(matchup.to("roster", key));
  if (key === "units") {
    const battle = matchup.isBattle || !file ? allowingSeveral(matchup) : startBattle(matchup);
    return [...battle, options, { path: matchup.to(key), value: file || null }];
  }
  const keepsStats = key !== "rows" && (!file || !matchup.rosterFile(key));
  return [
    ...(keepsStats ? copyRowToSide(matchup, key, without(matchup.firstRow(key), ["name"])) : []),
    options,
    ...(file ? [{ path: matchup.rosterPath(key), value: file }] : removeSweeps(matchup, [key])),
  ];
}
