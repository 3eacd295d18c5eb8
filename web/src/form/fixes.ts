// The lines of a roster's options that a message offers for copying, as edits.

import { type Edit, type TomlTable, valueAt, tableAt, text } from "../toml/values";
import type { Matchup, RosterKey } from "./matchup";

const ROSTER_OPTIONS = /\[matchup\.roster\.(\w+)\]:?((?:\n\w+ = .*)+)/g;

export interface SuggestedFix {
  /** Where its lines end in the message. */
  end: number;
  edits: Edit[];
}

/** `about` is all else that may name the roster's file. */
export function fixesIn(message: string, about: string, matchups: Matchup[], read: (toml: string) => TomlTable | null) {
  return [...message.matchAll(ROSTER_OPTIONS)].flatMap(
    ({ 0: whole, 1: key = "", 2: lines = "", index }): SuggestedFix[] => {
      const options = read(lines);
      const fileOf = (matchup: Matchup) => matchup.rosterFile(key as RosterKey);
      const having = matchups.filter(fileOf);
      const named = having.filter((matchup) => `${message} ${about}`.includes(fileOf(matchup)));
      const meant = named.length > 0 ? named : having;
      // A message does not name its matchup, so it must hold for all that it may be about.
      const kinds = meant.map((it) => text([fileOf(it), text(it.table.rules), tableAt(it.table, ["roster", key])]));
      const isBlank = valueAt(options ?? {}, ["columns", "FIELD"]) !== undefined;
      if (!options || isBlank || new Set(kinds).size !== 1) return [];
      const edits = meant.flatMap((matchup) =>
        Object.entries(options).map(([option, value]) => ({ path: matchup.to("roster", key, option), value })),
      );
      return [{ end: index + whole.length, edits }];
    },
  );
}
