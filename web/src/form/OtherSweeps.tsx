// Sweeps of a named unit or row that has no card of its own, such as a spreadsheet's.

import { keyInWords, normalized, splitKey } from "../toml/words";
import { listedUnits } from "./changes/names";
import { type Matchup, SIDES, guessedField } from "./matchup";
import { Stat } from "./Stat";

export function OtherSweeps({ matchup }: { matchup: Matchup }) {
  const shown = listedUnits(matchup).map(({ name }) => normalized(name));
  const others = matchup.sweeps.flatMap(([key, path]) => {
    const { name, field: stat } = splitKey(key);
    if (!name || shown.includes(normalized(name))) return [];
    const field = SIDES.flatMap((side) => matchup.fields(side, {})).find((field) => field.name === stat);
    const binding = { value: undefined, set: () => {} };
    return (
      <Stat
        key={key}
        {...{ matchup, path, binding }}
        title={keyInWords(key)}
        field={field ?? guessedField(stat, undefined)}
        sweepKey={key}
      />
    );
  });
  return others.length === 0 ? null : (
    <section aria-label="Other sweeps">
      <h2>Other sweeps</h2>
      {others}
    </section>
  );
}
