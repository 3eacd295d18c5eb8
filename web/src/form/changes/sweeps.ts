// Ending sweeps, together with the charts and tables that are laid out along them.

import type { Matchup } from "../matchup";
import { type Edit, type Toml, type TomlTable, itemPaths, items, removal, tableAt, valueAt } from "../../toml/values";

/** The sweep keys that a chart or a table names. */
const keysOf = (figure: TomlTable): Toml[] => [
  ...["x", "series", "panels", "rows", "columns"].flatMap((key) => items(figure[key])),
  ...Object.keys(tableAt(figure, ["only"])),
];

export function removeSweeps(matchup: Matchup, keys: string[]): Edit[] {
  const swept = matchup.sweeps.filter(([key]) => keys.includes(key));
  const figures = ["chart", "table"].flatMap((list) => itemPaths(matchup.root, [list]));
  const along = figures.filter((path) => swept.some(([key]) => keysOf(tableAt(matchup.root, path)).includes(key)));
  return [
    ...swept.map(([, path]) => removal(path)),
    ...swept
      .filter(([key]) => valueAt(matchup.table, ["roster", key]))
      .map(([key]) => removal(matchup.to("roster", key))),
    // The last goes first, so that the others keep their places.
    ...along.reverse().map(removal),
  ];
}

/** The edits that make these the matchup's lucks. The sweep of an option goes when no luck has that option. */
export function setLucks(matchup: Matchup, lucks: Toml[], options: string[]): Edit[] {
  const keys = matchup.sweeps.map(([key]) => key);
  const lost = keys.filter((key) => key.startsWith("luck.") && !options.includes(key.slice("luck.".length)));
  return [{ path: matchup.to("luck"), value: lucks }, ...removeSweeps(matchup, lost)];
}
