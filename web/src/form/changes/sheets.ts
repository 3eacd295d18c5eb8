// Changes to a roster's file that the scenario must follow.

import { freePath } from "../../project/paths";
import { type Project, allFiles, stem, withFile } from "../../project/project";
import { Matchup, ROSTER_KEYS, SIDES } from "../matchup";
import type { Sheet } from "../sheet";
import { type Edit, isSame, items, removal, valueAt } from "../../toml/values";
import { renamePicks, renameReferences } from "./names";
import { renameValues } from "./references";

/** A CSV copy of a sheet takes its place in every roster that reads it. The file itself stays among the project's. */
export function withCsvCopy(project: Project, matchups: Matchup[], sheet: Sheet): [Edit[], Project] {
  const taken = allFiles(project).map(({ name }) => name);
  const name = freePath(`${stem(sheet.file.name)}.csv`, taken);
  const edits = matchups.flatMap((matchup) =>
    ROSTER_KEYS.filter(
      (key) => matchup.sheet(key)?.file === sheet.file && isSame(matchup.sheet(key)?.grid.rows, sheet.grid.rows),
    ).flatMap((key) => {
      const option = matchup.to("roster", key, "sheet");
      return [
        { path: matchup.rosterPath(key), value: name },
        ...(valueAt(matchup.root, option) ? [removal(option)] : []),
      ];
    }),
  );
  return [edits, withFile(project, { name, text: sheet.asCsv() })];
}

/** Gives a row another name. What went by the old one follows, in the scenario and in its sheets of encounters. */
export function withRowRenamed(
  project: Project,
  matchups: Matchup[],
  sheet: Sheet,
  row: number,
  name: string,
): [Edit[], Project] {
  const [column, old] = [sheet.nameColumn, sheet.uniqueName(row)];
  let next = withFile(project, sheet.edited([{ kind: "set", row, column, value: name }]));
  if (!name || old === undefined) return [[], next];
  const readers = matchups.filter((matchup) => ROSTER_KEYS.some((key) => matchup.rosterFile(key) === sheet.file.name));
  const pickers = readers.filter((matchup) => matchup.rosterFile("units") === sheet.file.name);
  for (const encounters of pickers.flatMap((matchup) => SIDES.flatMap((side) => matchup.sheet(side) ?? []))) {
    const column = encounters.grid.columnNames.indexOf(encounters.headerOf("units") ?? "");
    if (column < 0 || !encounters.isEditable) continue;
    const renamed = (units: string) =>
      units.replace(
        /(?<=^|[,;\n])(\s*(?:\d+\s*[x×]?\s+)?)([^,;\n]*?)(?=\s*(?:[,;\n]|$))/g,
        (whole, count: string, unit: string) => (unit === old ? count + name : whole),
      );
    const edits = encounters.grid.rows
      .slice(1)
      .map(
        ([row, cells]) => ({ kind: "set", row, column, value: renamed(cells[column]!), old: cells[column] }) as const,
      );
    next = withFile(next, encounters.edited(edits.filter(({ value, old }) => value !== old)));
  }
  const edits = readers.flatMap((matchup) => [
    ...renamePicks(matchup, old, name),
    ...renameReferences(reading(next, matchup), old, name),
  ]);
  return [edits, next];
}

/** Takes a row out, and its name out of the charts and tables. */
export function withRowRemoved(project: Project, matchups: Matchup[], sheet: Sheet, row: number): [Edit[], Project] {
  const next = withFile(project, sheet.edited([{ kind: "removeRow", row }]));
  const edits = matchups.flatMap((matchup) =>
    ROSTER_KEYS.filter((key) => matchup.rosterFile(key) === sheet.file.name).flatMap((key) =>
      renameValues(reading(next, matchup), key, items(sheet.uniqueName(row))),
    ),
  );
  return [edits, next];
}

/** A matchup with the changed files, so that another which reads the same sheet does not seem to keep the old name. */
const reading = ({ files }: Project, { root, path, catalogue }: Matchup) => new Matchup(root, path, catalogue, files);
