// Ending sweeps, together with the charts and tables that are laid out along them.

import type { Matchup } from "../matchup";
import {
  type Edit,
  type Toml,
  type TomlTable,
  isSame,
  itemPaths,
  items,
  normalized,
  removal,
  tableAt,
  valueAt,
} from "../../toml/values";

/** The sweep keys that a chart or a table names. */
const keysOf = (figure: TomlTable): Toml[] => [
  ...["x", "series", "panels", "rows", "columns"].flatMap((key) => items(figure[key])),
  ...Object.keys(tableAt(figure, ["only"])),
];

const figurePaths = ({ root }: Matchup) => ["chart", "table"].flatMap((list) => itemPaths(root, [list]));

export function removeSweeps(matchup: Matchup, keys: string[]): Edit[] {
  const swept = matchup.sweeps.filter(([key]) => keys.includes(key));
  const along = figurePaths(matchup).filter((path) =>
    swept.some(([key]) => keysOf(tableAt(matchup.root, path)).includes(key)),
  );
  return [
    ...swept.map(([, path]) => removal(path)),
    ...swept
      .filter(([key]) => valueAt(matchup.table, ["roster", key]))
      .map(([key]) => removal(matchup.to("roster", key))),
    // The last goes first, so that the others keep their places.
    ...along.reverse().map(removal),
  ];
}

/** The edits that make these the matchup's lucks. A luck that goes takes with it its options' sweeps, and its place in filters. */
export function setLucks(matchup: Matchup, lucks: Toml[], options: string[]): Edit[] {
  const keys = matchup.sweeps.map(([key]) => key);
  const lost = keys.filter((key) => key.startsWith("luck.") && !options.includes(key.slice("luck.".length)));
  const gone = matchup.lucks.filter((luck) => !lucks.some((kept) => isSame(kept, luck))).map(normalized);
  const filters = figurePaths(matchup).flatMap((figure) => {
    const path = [...figure, "only", "luck"];
    const kept = items(valueAt(matchup.root, path)).filter((luck) => !gone.includes(normalized(luck)));
    return kept.length < items(valueAt(matchup.root, path)).length
      ? [{ path, value: kept.length > 0 ? kept : null }]
      : [];
  });
  return [{ path: matchup.to("luck"), value: lucks }, ...filters, ...removeSweeps(matchup, lost)];
}
