// The stats of `both`.

import { edit } from "../state/currentProject";
import { isOverridden } from "../state/matchups";
import { removal, tableAt } from "../toml/values";
import { type Matchup, SIDES, guessedField } from "./matchup";
import { Panel } from "./Panel";
import { Stat } from "./Stat";
import { AddStat } from "./UnitStats";
import { useListedNames } from "./useListedNames";

export function EveryUnit({ matchup }: { matchup: Matchup }) {
  const both = tableAt(matchup.table, ["both"]);
  const known = SIDES.flatMap((side) => matchup.fields(side, {}));
  const listed = useListedNames([...Object.keys(both), ...matchup.sweptFields("both")]);
  const stat = (name: string) => (
    <Stat
      key={name}
      {...{ matchup }}
      field={known.find((field) => field.name === name && field.takesInWords) ?? guessedField(name, both[name])}
      path={matchup.to("both", name)}
      sweepKey={`both.${name}`}
      isNew={listed.isNew(name)}
      idleReason={
        isOverridden(matchup, `both.${name}`) ? "This changes nothing, since every unit has its own." : undefined
      }
      remove={() => (listed.remove(name), edit([removal(matchup.to("both", name))]))}
    />
  );
  const rest = matchup.fields("attacker", {}).filter(({ name }) => name !== "name" && !listed.has(name));
  return listed.names.length === 0 && !matchup.isBattle ? null : (
    <Panel summary="Every unit" label="Every unit" isNeeded={listed.names.length > 0}>
      {listed.names.map(stat)}
      <AddStat fields={rest} add={listed.add} />
    </Panel>
  );
}
