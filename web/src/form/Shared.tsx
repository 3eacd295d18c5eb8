// What both sides share: the variables, the stats of `both`, and the sweeps that no side shows.

import { useRef, useState } from "preact/hooks";
import { edit } from "../state/currentProject";
import { isOverridden } from "../state/matchups";
import { listedUnits } from "./changes/names";
import { type Matchup, SIDES, firstSwept, guessedField } from "./matchup";
import { Panel } from "./Panel";
import { Stat } from "./Stat";
import { type Path, keyInWords, normalized, removal, tableAt, valueAt } from "../toml/values";
import { AddStat } from "./UnitStats";

export function Variables({ matchup }: { matchup: Matchup }) {
  // A variable stays in the form while its box is empty.
  const vars = useRef(new Map<string, Path>()).current;
  for (const [name, path] of matchup.vars) vars.set(name, path);
  const stat = ([name, path]: [string, Path]) => {
    const swept = matchup.sweep(`vars.${name}`);
    const value = valueAt(matchup.root, path) ?? firstSwept(swept && valueAt(matchup.root, swept));
    const remove = () => (vars.delete(name), edit([removal(path)]));
    return (
      <Stat key={name} {...{ matchup, path, remove }} field={guessedField(name, value)} sweepKey={`vars.${name}`} />
    );
  };
  return (
    <Panel summary="Variables" label="Variables" isNeeded={vars.size > 0}>
      {[...vars].map(stat)}
      <NewVariable matchup={matchup} />
      <p class="help">
        A stat can be worked out from them. Type a formula in its box, such as <code>= 20 + 6 * level</code>.
      </p>
    </Panel>
  );
}

function NewVariable({ matchup }: { matchup: Matchup }) {
  const [typed, setTyped] = useState("");
  const name = normalized(typed);
  const isFree = /^[a-z_]\w*$/.test(name) && !matchup.vars.some(([other]) => other === name);
  const add = (event: Event) => {
    event.preventDefault();
    edit([{ path: matchup.to("vars", name), value: 1 }]);
    setTyped("");
  };
  return (
    <form class="line" onSubmit={add}>
      <input
        type="text"
        aria-label="New variable"
        placeholder="A name, such as level"
        autocapitalize="off"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button disabled={!isFree}>Add a variable</button>
    </form>
  );
}

export function BothSides({ matchup }: { matchup: Matchup }) {
  const both = tableAt(matchup.table, ["both"]);
  const known = SIDES.flatMap((side) => matchup.fields(side, {}));
  // A stat stays in the form while its box is empty.
  const listed = useRef(new Set<string>()).current;
  const [latest, setLatest] = useState<{ name: string }>();
  for (const name of [...Object.keys(both), ...matchup.sweptFields("both")]) listed.add(name);
  const stat = (name: string) => (
    <Stat
      key={name}
      {...{ matchup }}
      field={known.find((field) => field.name === name && field.takesInWords) ?? guessedField(name, both[name])}
      path={matchup.to("both", name)}
      sweepKey={`both.${name}`}
      isNew={name === latest?.name}
      idleReason={
        isOverridden(matchup, `both.${name}`) ? "This changes nothing, since every unit has its own." : undefined
      }
      remove={() => (listed.delete(name), setLatest({ name: "" }), edit([removal(matchup.to("both", name))]))}
    />
  );
  const rest = matchup.fields("attacker", {}).filter(({ name }) => name !== "name" && !listed.has(name));
  return listed.size === 0 && !matchup.isBattle ? null : (
    <Panel summary="Every unit" label="Every unit" isNeeded={listed.size > 0}>
      {[...listed].map(stat)}
      <AddStat fields={rest} add={(name) => (listed.add(name), setLatest({ name }))} />
    </Panel>
  );
}

/** Sweeps of a named unit or row that has no card of its own, such as a spreadsheet's. */
export function OtherSweeps({ matchup }: { matchup: Matchup }) {
  const shown = listedUnits(matchup).map(({ name }) => normalized(name));
  const others = matchup.sweeps.flatMap(([key, path]) => {
    const [, name, stat] = /^(?:attacker|defender|unit)\.(.+)\.([^.]+)$/.exec(key) ?? [];
    if (!stat || shown.includes(normalized(name))) return [];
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
