// The variables that formulas read.

import { useState } from "preact/hooks";
import { edit } from "../state/currentProject";
import { removal, tableAt, valueAt } from "../toml/values";
import { normalized } from "../toml/words";
import { type Matchup, firstSwept, guessedField } from "./matchup";
import { Panel } from "./Panel";
import { Stat } from "./Stat";
import { useListedNames } from "./useListedNames";

export function Variables({ matchup }: { matchup: Matchup }) {
  const shared = useListedNames(Object.keys(tableAt(matchup.root, ["vars"])));
  const swept = matchup.sweptFields("vars").filter((name) => !shared.has(name));
  const own = useListedNames([...Object.keys(tableAt(matchup.table, ["vars"])), ...swept]);
  const names = [...new Set([...shared.names, ...own.names])];
  const stat = (name: string) => {
    const [listed, path] = own.has(name) ? [own, matchup.to("vars", name)] : [shared, ["vars", name]];
    const sweep = matchup.sweep(`vars.${name}`);
    const value = valueAt(matchup.root, path) ?? firstSwept(sweep && valueAt(matchup.root, sweep));
    const remove = () => (listed.remove(name), edit([removal(path)]));
    return (
      <Stat key={name} {...{ matchup, path, remove }} field={guessedField(name, value)} sweepKey={`vars.${name}`} />
    );
  };
  return (
    <Panel summary="Variables" label="Variables" isNeeded={names.length > 0}>
      {names.map(stat)}
      <NewVariable matchup={matchup} taken={names} />
      <p class="help">
        A stat can be worked out from them. Type a formula in its box, such as <code>= 20 + 6 * level</code>.
      </p>
    </Panel>
  );
}

function NewVariable({ matchup, taken }: { matchup: Matchup; taken: string[] }) {
  const [typed, setTyped] = useState("");
  const name = normalized(typed);
  const isFree = /^[a-z_]\w*$/.test(name) && !taken.includes(name);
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
