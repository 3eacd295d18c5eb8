// Keeping charts and tables whole when a key or a name that they use changes. They belong to the whole scenario, so
// what another matchup still has stays in them.

import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  isSame,
  itemPaths,
  items,
  removal,
  tableAt,
  valueAt,
} from "../../toml/values";
import { normalized } from "../../toml/words";
import type { Matchup } from "../matchup";

export const chartAndTablePaths = ({ root }: Matchup): Path[] =>
  ["chart", "table"].flatMap((list) => itemPaths(root, [list]));

export const includesName = (names: (Toml | undefined)[], name: Toml | undefined) =>
  names.some((own) => normalized(own) === normalized(name));

function shows(chart: TomlTable, matchup: Matchup): boolean {
  const only = items(valueAt(chart, ["only", "matchup"]));
  return only.length === 0 || includesName(only, matchup.table.name);
}

/** Whether a chart or a table shows another matchup that passes this test. */
export const showsAnother = (matchup: Matchup, path: Path, test: (other: Matchup) => boolean) =>
  matchup.others.some((other) => shows(tableAt(matchup.root, path), other) && test(other));

/** Follows names that a matchup's cases go by under `key`, in filters and labels. With no `next`, they are gone. */
export function renameValues(matchup: Matchup, key: string, old: Toml[], next?: string): Edit[] {
  const showing = chartAndTablePaths(matchup).filter((path) => shows(tableAt(matchup.root, path), matchup));
  return showing.flatMap((path) => {
    const stays = (name: Toml) => showsAnother(matchup, path, (other) => includesName(other.namesUnder(key), name));
    const renamed = (name: Toml) =>
      includesName(old, name) ? [...(stays(name) ? [name] : []), ...items(next)] : [name];
    const filter = items(valueAt(matchup.root, [...path, "only", key]));
    const newFilter = [...new Set(filter.flatMap(renamed))];
    const labels = Object.entries(tableAt(matchup.root, [...path, "labels"])).filter(([name]) =>
      includesName(old, name),
    );
    return [
      ...(isSame(newFilter, filter) ? [] : [{ path: [...path, "only", key], value: oneOrList(newFilter) }]),
      ...labels.flatMap(([name, value]) => [
        ...(stays(name) ? [] : [removal([...path, "labels", name])]),
        ...(next === undefined ? [] : [{ path: [...path, "labels", next], value }]),
      ]),
    ];
  });
}

const oneOrList = (values: Toml[]) => (values.length > 1 ? values : (values[0] ?? null));
