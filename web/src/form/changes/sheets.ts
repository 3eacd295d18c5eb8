// Making a roster's cells editable, where its file is no plain CSV.

import { type Project, allFiles, freeName, stem, withFile } from "../../project/project";
import { type Matchup, ROSTER_KEYS } from "../matchup";
import type { Sheet } from "../sheet";
import { type Edit, isSame, removal, valueAt } from "../../toml/values";

/** A CSV copy of a sheet takes its place in every roster that reads it. The file itself stays among the project's. */
export function withCsvCopy(project: Project, matchups: Matchup[], sheet: Sheet): [Edit[], Project] {
  const taken = allFiles(project).map(({ name }) => name);
  const name = freeName(taken, (number) => `${stem(sheet.file.name)}${number > 1 ? `-${number}` : ""}.csv`);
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
