// Ending sweeps, together with the charts and tables that are laid out along them.

import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  items,
  removal,
  startsWith,
  tableAt,
  valueAt,
} from "../../toml/values";
import type { Matchup } from "../matchup";
import { chartAndTablePaths, includesName, showsAnother } from "./references";

/** The sweep keys that a chart or a table names. */
const keysOf = (chart: TomlTable): Toml[] => [
  ...["x", "series", "panels", "rows", "columns"].flatMap((key) => items(chart[key])),
  ...Object.keys(tableAt(chart, ["only"])),
];

export function removeSweeps(matchup: Matchup, keys: string[]): Edit[] {
  const swept = matchup.sweeps.filter(([key]) => keys.includes(key));
  const staying = matchup.sweeps.filter(([key]) => !keys.includes(key));
  // An emptied `[matchup.sweep.attacker]` would read as a roster.
  const withEmptiedTables = (path: Path): Path => {
    const table = path.slice(0, -1);
    const stays = table.length === matchup.to("sweep").length || staying.some(([, own]) => startsWith(own, table));
    return stays ? path : withEmptiedTables(table);
  };
  const isLost = (path: Path, key: string) =>
    includesName(keysOf(tableAt(matchup.root, path)), key) &&
    !showsAnother(matchup, path, (other) => other.sweep(key) !== undefined);
  const along = chartAndTablePaths(matchup).filter((path) => swept.some(([key]) => isLost(path, key)));
  return [
    ...swept.map(([, path]) => removal(withEmptiedTables(path))),
    ...swept
      .filter(([key]) => valueAt(matchup.table, ["roster", key]))
      .map(([key]) => removal(matchup.to("roster", key))),
    // The last goes first, so that the others keep their places.
    ...along.reverse().map(removal),
  ];
}
