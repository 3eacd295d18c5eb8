// Units' names, and the sweeps, charts, tables and marks for tuning that go by them.

import type { Side } from "../../engine/protocol";
import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  isTable,
  itemPaths,
  normalized,
  removal,
  startsWith,
  tableAt,
  text,
  valueAt,
} from "../../toml/values";
import { type Matchup, SIDES } from "../matchup";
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

const OWNERS = [...SIDES, "unit"];

const isOf = (key: string, name: string) =>
  OWNERS.some((owner) => normalized(key).startsWith(normalized(`${owner}.${name}.`)));
const sweepsOf = (matchup: Matchup, name: string) => matchup.sweeps.filter(([key]) => isOf(key, name));
const marksOf = ({ root }: Matchup, name: string) =>
  itemPaths(root, ["vary"]).filter((path) => isOf(text(valueAt(root, path)), name));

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
  const marks = itemPaths(matchup.root, ["vary"]).filter((mark) =>
    names.some((name) => isOf(text(valueAt(matchup.root, mark)), name)),
  );
  return [removal(path), ...removeSweeps(matchup, [...sweeps, ...alsoSweeps]), ...marks.reverse().map(removal)];
}

function withTexts(value: Toml, change: (text: string) => string): Toml {
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change));
  if (isTable(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), withTexts(inner, change)]));
  return typeof value === "string" ? change(value) : value;
}

/** The edits that make all that went by one name go by another. */
function following(matchup: Matchup, old: string, next: string): Edit[] {
  const renamed = (key: string) =>
    OWNERS.reduce((key, owner) => key.replace(`${owner}.${old}.`, () => `${owner}.${next}.`), key);
  const sweeps = sweepsOf(matchup, old).map(([key, from]) => ({
    path: matchup.to("sweep", renamed(key)),
    value: valueAt(matchup.root, from)!,
    from,
  }));
  const mentions = [["vary"], ["chart"], ["table"], matchup.to("expect")].flatMap((path) => {
    const value = valueAt(matchup.root, path);
    return value === undefined ? [] : [{ path, value: withTexts(value, renamed) }];
  });
  return [...sweeps, ...mentions];
}

/** A name that something goes by cannot be emptied. */
export function renameUnit(matchup: Matchup, path: Path, name: string): Edit[] {
  const own = { path: [...path, "name"], value: name || null };
  const table = tableAt(matchup.root, path);
  if (matchup.rowPaths("units").some((row) => startsWith(path, row)))
    return name ? [own, ...followingRow(matchup, text(table.name), name)] : [];
  const [[old], next] = [namesOnlyAt(matchup, path), name || text(table.unit)];
  if (old === undefined) return [own];
  if (next) return [own, ...following(matchup, old, next)];
  return sweepsOf(matchup, old).length + marksOf(matchup, old).length > 0 ? [] : [own];
}

/** The same for a row of a roster, which the line-ups may have picked. */
export function followingRow(matchup: Matchup, old: string, next: string): Edit[] {
  const picked = listedUnits(matchup).filter(({ table }) => normalized(table.unit) === normalized(old));
  const picks = picked.map(({ path, table }) => ({ path, value: unitEntry({ ...table, unit: next }) }));
  return [...picks, ...following(matchup, old, next)];
}
