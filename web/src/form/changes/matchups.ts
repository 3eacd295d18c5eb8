// Copying, renaming and removing a matchup.

import { freeName } from "../../project/project";
import { type Edit, appendEdit, items, removal, text, valueAt } from "../../toml/values";
import type { Matchup } from "../matchup";
import { removeMarks } from "./names";
import { renameValues } from "./references";
import { removeSweeps } from "./sweeps";

export function copyMatchup({ root, table }: Matchup): Edit[] {
  const names = items(root.matchup).map((matchup) => valueAt(matchup, ["name"]));
  const name = freeName(names, (number) => `${text(table.name ?? "Matchup")} ${number + 1}`);
  return [appendEdit(root, ["matchup"], { ...table, name })];
}

/** A name that a chart goes by cannot be emptied. */
export function renameMatchup(matchup: Matchup, name: string): Edit[] {
  const references = renameValues(matchup, "matchup", items(matchup.table.name), name);
  return !name && references.length > 0 ? [] : [{ path: matchup.to("name"), value: name || null }, ...references];
}

/** What the charts, tables and marks had only from it goes too. */
export function removeMatchup(matchup: Matchup): Edit[] {
  const swept = matchup.sweeps.map(([key]) => key);
  const keys = ["matchup", "luck", ...swept];
  return [
    ...keys.flatMap((key) =>
      renameValues(
        matchup,
        key,
        matchup.namesUnder(key).filter((name) => name !== undefined),
      ),
    ),
    ...removeSweeps(matchup, swept),
    ...removeMarks(matchup, matchup.allUnitNames),
    removal(matchup.path),
  ];
}
