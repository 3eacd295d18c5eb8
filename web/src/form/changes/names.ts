// Units' names, and the sweeps, charts, tables and marks for tuning that go by them.

import type { Side } from "../../engine/protocol";
import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  isSame,
  isTable,
  items,
  itemPaths,
  removal,
  startsWith,
  tableAt,
  text,
  valueAt,
} from "../../toml/values";
import { normalized } from "../../toml/words";
import { type Matchup, ROSTER_KEYS, SIDES } from "../matchup";
import { chartAndTablePaths, includesName, renameValues, showsAnother } from "./references";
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

/** Every unit and compared row that is written in a matchup's sides. */
export function listedUnits(matchup: Matchup): { side: Side; path: Path; table: TomlTable; name: string }[] {
  return SIDES.flatMap((side) =>
    matchup.unitPaths(side).map((path) => {
      const table = unitTable(matchup, valueAt(matchup.root, path)) ?? {};
      return { side, path, table, name: text(table.name ?? table.unit) };
    }),
  );
}

/** Finds the name in a key such as `attacker.Ogre.health`, however it is spelt. */
function nameInKey(name: string): RegExp {
  const pattern = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/[ _-]/g, "[ _-]");
  return new RegExp(`(?<=\\b(?:attacker|defender|unit)\\.)${pattern}(?=\\.)`, "gi");
}

const isOf = (key: Toml | undefined, name: string) => nameInKey(name).test(text(key));
const sweepsOf = (matchup: Matchup, name: string) => matchup.sweeps.filter(([key]) => isOf(key, name));
const has = (name: string) => (matchup: Matchup) => includesName(matchup.allUnitNames, name);

/** A mark is the whole scenario's, so it stays while another matchup has a unit of that name. */
export function removeMarks(matchup: Matchup, names: string[]): Edit[] {
  const gone = names.filter((name) => !matchup.others.some(has(name)));
  const isGone = (path: Path) => gone.some((name) => isOf(valueAt(matchup.root, path), name));
  return itemPaths(matchup.root, ["vary"]).filter(isGone).reverse().map(removal);
}

/** The rosters that have a row of one of these names. */
const rostersWith = (matchup: Matchup, names: string[]) =>
  ROSTER_KEYS.filter((key) => names.some((name) => includesName(matchup.namesUnder(key), name)));

/** The names that would be gone with all that stands at a path. */
function namesOnlyAt(matchup: Matchup, path: Path): string[] {
  const units = listedUnits(matchup).filter(({ name }) => name);
  const elsewhere = units.filter((unit) => !startsWith(unit.path, path)).map(({ name }) => normalized(name));
  return units.map(({ name }) => name).filter((name) => !elsewhere.includes(normalized(name)));
}

/** Takes out a unit, a row or an encounter, with all that goes by a name that only it had, and these sweeps too. */
export function removeUnit(matchup: Matchup, path: Path, alsoSweeps: string[] = []): Edit[] {
  const names = namesOnlyAt(matchup, path);
  const sweeps = names.flatMap((name) => sweepsOf(matchup, name)).map(([key]) => key);
  return [
    removal(path),
    ...rostersWith(matchup, names).flatMap((key) => renameValues(matchup, key, names)),
    ...removeSweeps(matchup, [...sweeps, ...alsoSweeps]),
    ...removeMarks(matchup, names),
  ];
}

function withTexts(value: Toml, change: (text: string) => string): Toml {
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change));
  if (isTable(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), withTexts(inner, change)]));
  return typeof value === "string" ? change(value) : value;
}

/** The edits that make all that went by one name go by another. */
export function renameReferences(matchup: Matchup, old: string, next: string): Edit[] {
  if (!old) return [];
  const { root } = matchup;
  const renamed = (key: string) => key.replace(nameInKey(old), () => next);
  const sweeps = sweepsOf(matchup, old).map(([key, from]) => ({
    path: matchup.to("sweep", renamed(key)),
    value: valueAt(root, from)!,
    from,
  }));
  const charts = chartAndTablePaths(matchup).filter((path) => !showsAnother(matchup, path, has(old)));
  const mentions = [...charts, matchup.to("expect")].map((path) => ({
    path,
    value: withTexts(valueAt(root, path) ?? [], renamed),
  }));
  const isShared = matchup.others.some(has(old));
  const marks = items(root.vary).flatMap((mark) => [
    ...new Set([...(isShared ? [mark] : []), withTexts(mark, renamed)]),
  ]);
  const changed = [...mentions, { path: ["vary"], value: marks }].filter(
    ({ path, value }) => !isSame(items(value), items(valueAt(root, path))),
  );
  // A sheet has the new name already.
  const rows = rostersWith(matchup, [old, next]).flatMap((key) => renameValues(matchup, key, [old], next));
  return [...sweeps, ...changed, ...rows];
}

/** Whether a row of `units` would get another's name, after which the line-ups could not tell whom they had picked. */
export const isAnotherUnit = (matchup: Matchup, old: string, next: string) =>
  normalized(old) !== normalized(next) && includesName(matchup.unitNames, next);

/** A name that something goes by cannot be emptied. */
export function renameUnit(matchup: Matchup, path: Path, name: string): Edit[] {
  const own = { path: [...path, "name"], value: name || null };
  const table = tableAt(matchup.root, path);
  if (matchup.rowPaths("units").some((row) => startsWith(path, row))) {
    const old = text(table.name);
    const isRefused = !name || isAnotherUnit(matchup, old, name);
    return isRefused ? [] : [own, ...renamePicks(matchup, old, name), ...renameReferences(matchup, old, name)];
  }
  const [[old = ""], next] = [namesOnlyAt(matchup, path), name || text(table.unit)];
  const references = renameReferences(matchup, old, next);
  return !next && references.length > 0 ? [] : [own, ...references];
}

/** The units of the line-ups that are this row of `units`. */
export const picksOf = (matchup: Matchup, name: string) =>
  listedUnits(matchup).filter(({ table }) => "unit" in table && normalized(table.unit) === normalized(name));

export const renamePicks = (matchup: Matchup, old: string, next: string): Edit[] =>
  picksOf(matchup, old).map(({ path, table }) => ({ path, value: unitEntry({ ...table, unit: next }) }));
