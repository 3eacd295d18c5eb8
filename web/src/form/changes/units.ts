// A side's units: adding and comparing them, and taking them from spreadsheets.

import type { Side } from "../../engine/protocol";
import { freeName } from "../../project/project";
import { type Matchup, type RosterKey, SIDES } from "../matchup";
import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  appendEdit,
  isTable,
  items,
  removal,
  tableAt,
  text,
  valueAt,
  without,
} from "../../toml/values";
import { inWords } from "../../toml/words";
import { DEFAULT_DAMAGE, DEFAULT_HEALTH, allowingSeveral, startBattle } from "./fight";
import { listedUnits, removeUnit, unitEntry, unitTable } from "./names";
import { removeSweeps } from "./sweeps";

export function freeUnitName(matchup: Matchup, side: Side, alsoTaken: string[] = []): string {
  const names = matchup.statTables.map(({ path }) => tableAt(matchup.root, path).name);
  return freeName([...names, ...alsoTaken], (number) => `${inWords(side)} ${number}`);
}

/** Whether it is as the form made it when the battle began, so that the first real unit can take its place. */
const isMadeUp = ({ name, damage, health }: TomlTable) =>
  name === undefined && damage === DEFAULT_DAMAGE && health === DEFAULT_HEALTH;

/** Adds to a line-up a row of `units`, or else a copy of its last unit. Each typed unit gets a name. */
export function addUnit(matchup: Matchup, side: Side, lineup: Path, row?: string): Edit[] {
  const [listed, taken] = [items(valueAt(matchup.root, lineup)), [] as string[]];
  const named = (table: TomlTable) => {
    const name = freeUnitName(matchup, side, taken);
    taken.push(name);
    return { name, ...table };
  };
  if (row && listed.length === 1 && isMadeUp(tableAt(listed[0], [])))
    return [{ path: lineup, value: [row] }, ...allowingSeveral(matchup)];
  const units = listed.map((unit) => (isTable(unit) && !("name" in unit || "unit" in unit) ? named(unit) : unit));
  const last = unitTable(matchup, listed.at(-1)) ?? {};
  const stats = without({ ...matchup.unitRow(text(last.unit)), ...last }, ["name", "count", "unit"]);
  return [{ path: lineup, value: [...units, row ?? named(stats)] }, ...allowingSeveral(matchup)];
}

/** Swaps a unit with the one before it. */
export function moveUnitUp(matchup: Matchup, lineup: Path, index: number): Edit[] {
  const from = [...lineup, index];
  return [{ path: [...lineup, index - 1], value: valueAt(matchup.root, from)!, from }];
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
  if (others.length > 0) return removeUnit(matchup, [...swept, index]);
  const asSide = Array.isArray(left)
    ? [{ path: matchup.to(side), value: left }]
    : copyRowToSide(matchup, side, tableAt(left, []));
  return [...asSide, ...removeUnit(matchup, [...swept, index], [side])];
}

/** Without their sheet, the units that were picked from it are typed in. */
const typedIn = (matchup: Matchup): Edit[] =>
  listedUnits(matchup)
    .filter(({ table }) => "unit" in table)
    .map(({ path, table, name }) => ({
      path,
      value: { name, ...matchup.unitRow(text(table.unit)), ...without(table, ["unit"]) },
    }));

/** What a side keeps of a roster that it loses: its first encounter, or its first row's stats. */
function firstOfRoster(matchup: Matchup, side: Side): Edit[] {
  const sheet = matchup.sheet(side);
  const { units } = sheet?.stats(sheet.rows[0], ["units"]) ?? {};
  if (units === undefined) return copyRowToSide(matchup, side, without(matchup.firstRow(side), ["name"]));
  const listed = text(units).split(/\s*[,;\n]\s*/);
  return [{ path: matchup.to(side), value: listed.every((unit) => unitTable(matchup, unit)) ? listed : units }];
}

/** Whether a side lists several units, which a roster's rows would all make alike. */
export const hasLineup = (matchup: Matchup, key: RosterKey) =>
  SIDES.some((side) => side === key) && items(matchup.table[key]).length > 1;

/** Another file, or none. The options of the last one go. */
export function setRoster(matchup: Matchup, key: RosterKey, file: string): Edit[] {
  const options = removal(matchup.to("roster", key));
  if (key === "units") {
    const battle = matchup.isBattle || !file ? allowingSeveral(matchup) : startBattle(matchup);
    return [...battle, ...(file ? [] : typedIn(matchup)), options, { path: matchup.to(key), value: file || null }];
  }
  if (file && !matchup.rosterFile(key) && hasLineup(matchup, key))
    return [...removeUnit(matchup, matchup.to(key)), options, { path: matchup.rosterPath(key), value: file }];
  const keepsStats = key !== "rows" && (!file || !matchup.rosterFile(key));
  return [
    ...(keepsStats ? firstOfRoster(matchup, key) : []),
    options,
    ...(file ? [{ path: matchup.rosterPath(key), value: file }] : removeSweeps(matchup, [key])),
  ];
}
