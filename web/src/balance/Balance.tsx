// Targets, and the searches for the stats that meet them.

import { useRef } from "preact/hooks";
import { newWorkerClient } from "../engine";
import type { VariableStat } from "../engine/protocol";
import { useReply } from "../engine/useReply";
import { NoForm } from "../form/Form";
import { MatchupChoice } from "../form/MatchupChoice";
import type { Matchup } from "../form/matchup";
import { Panel } from "../form/Panel";
import { type Path, appendEdit, itemPaths, items, removal, text, valueAt } from "../toml/values";
import { edit, project } from "../state/currentProject";
import { hasError } from "../state/errorPlace";
import { setValue } from "../state/formEdits";
import { matchupInForm, matchups } from "../state/matchups";
import { solving } from "../state/search";
import { ConditionForm } from "./ConditionForm";
import { firstCondition } from "./conditions";
import { Marks } from "./Marks";
import { Solve } from "./Solve";
import { Tune } from "./Tune";

const client = newWorkerClient();

export function Balance() {
  const matchup = matchupInForm.value;
  const reply = useReply(client, "variableStats", project.value, [project.value], true);
  // They stay while a target is half typed, and the scenario does not load.
  const stats = useRef<VariableStat[]>([]);
  if (reply && "value" in reply) stats.current = reply.value;
  if (!matchup) return <NoForm />;
  const hasTargets = matchups.value.some(({ table }) => items(table.expect).length > 0);
  const lack = !hasTargets
    ? "Add a target first."
    : items(matchup.root.vary).length === 0
      ? "Mark a stat that may move first."
      : undefined;
  return (
    <div class="form">
      <Targets matchup={matchup} />
      <section aria-label="Stats that may move">
        <h2>Stats that may move</h2>
        <Marks root={matchup.root} stats={stats.current} />
        {matchups.value.length > 1 && (
          <p class="help">A stat that differs between the matchups is here once its unit has a name.</p>
        )}
      </section>
      <section>
        <Tune lack={lack} />
      </section>
      <Panel summary="Solve for one stat" isNeeded={solving.value !== undefined}>
        <Solve matchup={matchup} stats={stats.current} />
      </Panel>
    </div>
  );
}

function Targets({ matchup }: { matchup: Matchup }) {
  const list = matchup.to("expect");
  const targets = itemPaths(matchup.root, list);
  const card = (path: Path, index: number) => (
    <div
      class={hasError(path) ? "card faulty" : "card"}
      role="group"
      aria-label={`Target ${index + 1}`}
      key={`${targets.length} ${index}`}
    >
      <ConditionForm
        matchup={matchup}
        written={text(valueAt(matchup.root, path))}
        set={(written) => setValue(path, written)}
      />
      <button class="quiet" onClick={() => edit([removal(targets.length > 1 ? path : list)])}>
        Remove this target
      </button>
    </div>
  );
  return (
    <section aria-label="Targets">
      <h2>Targets</h2>
      <MatchupChoice />
      {targets.length === 0 && (
        <p class="help">A target says what must stay true, such as a win chance of 45% to 55%.</p>
      )}
      {targets.map(card)}
      <p class="actions">
        <button onClick={() => edit([appendEdit(matchup.root, list, firstCondition(matchup))])}>Add a target</button>
      </p>
    </section>
  );
}
