// The form's "Fight" and "More settings".

import type { Field, Takes } from "../engine/protocol";
import { isExactOnly } from "../state/currentProject";
import { reviseMatchup } from "../state/formEdits";
import { endBattle, setTurnOrder, startBattle } from "./changes/fight";
import { type Toml, items, text } from "../toml/values";
import { luckKinds } from "./Lucks";
import { type Matchup, field } from "./matchup";
import { MetricList } from "./MetricChoice";
import { Panel } from "./Panel";
import { Stat, bindingOf } from "./Stat";

const TURN_ORDERS: Record<string, string> = {
  "": "The attackers go first, unless the units have initiative or seconds.",
  attacker_first: "In each round, the attackers as listed, and then the defenders.",
  defender_first: "In each round, the defenders as listed, and then the attackers.",
  coin: "One toss a battle says which side goes first.",
  together: "A unit that dies in a round still takes its turn in it.",
  initiative: "Each unit throws its initiative once, and the highest goes first.",
  speed: "A unit's turn comes every so many seconds.",
};

/** One of the matchup's keys, as the catalogue describes it but for `changes`. */
function KeyStat({
  matchup,
  name,
  title,
  ...changes
}: { matchup: Matchup; name: string; title?: string } & Partial<Field>) {
  const key = matchup.key(name);
  // A lone matchup leaves a setting at the top of the file.
  const isAtTop = key.inherited && !(name in matchup.table) && items(matchup.root.matchup).length === 1;
  const fromTop = key.inherited && !isAtTop ? matchup.root[name] : undefined;
  return (
    <Stat
      {...{ matchup, title }}
      field={{ ...key, default: fromTop === undefined ? key.default : text(fromTop), ...changes }}
      path={isAtTop ? [name] : matchup.to(name)}
      sweepKey={key.sweepable ? name : undefined}
      hasSlider={key.sweepable}
    />
  );
}

export function Fight({ matchup }: { matchup: Matchup }) {
  const { isBattle, battleKey, table } = matchup;
  const order = {
    value: table[battleKey] === true ? undefined : table[battleKey],
    set: (value: Toml | null) => reviseMatchup(matchup, "order of turns", (before) => setTurnOrder(before, value)),
  };
  const toggle = () =>
    reviseMatchup(matchup, "battle", (before) =>
      before.isBattle !== isBattle ? [] : isBattle ? endBattle(before) : startBattle(before),
    );
  const hasSeveralDefenders =
    items(table.defender).length > 1 || matchup.encounterPaths("defender").length > 0 || "units" in table;
  return (
    <section aria-label="Fight">
      <h2>Fight</h2>
      <label
        class="line"
        title={isBattle && hasSeveralDefenders ? "Only a battle has several kinds of defender" : undefined}
      >
        <input type="checkbox" checked={isBattle} disabled={isBattle && hasSeveralDefenders} onChange={toggle} />A duel
        or a battle: both sides attack
      </label>
      {isBattle ? (
        <>
          <Stat
            {...{ matchup }}
            title="Order of turns"
            field={{
              ...matchup.key(battleKey),
              help: matchup.sweep(battleKey) ? "" : (TURN_ORDERS[text(order.value)] ?? ""),
            }}
            path={matchup.to(battleKey)}
            binding={order}
            sweepKey={battleKey}
          />
          <KeyStat matchup={matchup} name="rounds" />
        </>
      ) : (
        <KeyStat matchup={matchup} name="attacks" />
      )}
    </section>
  );
}

export function MoreSettings({ matchup }: { matchup: Matchup }) {
  const lucks: Takes = { kind: "oneOf", names: luckKinds(matchup).map(({ name }) => name) };
  const isInUse = ["crit_luck", "luck_holder", "defenders", "defender_luck"].some(
    (key) => key in matchup.table || matchup.sweep(key),
  );
  return (
    <Panel summary="More settings" isNeeded={isInUse || isExactOnly.value}>
      <MetricList {...bindingOf(matchup, ["show"])} label="Figures to lead with" takes="either" mayBeEmpty />
      <KeyStat matchup={matchup} name="crit_luck" takes={lucks} />
      <KeyStat matchup={matchup} name="luck_holder" />
      {matchup.isBattle ? (
        <KeyStat matchup={matchup} name="defender_luck" title="Defender's luck" takes={lucks} />
      ) : (
        <>
          <KeyStat matchup={matchup} name="defenders" />
          <KeyStat matchup={matchup} name="order" />
        </>
      )}
      <KeyStat matchup={matchup} name="fights" help="How many of each case are simulated." />
      <Stat
        {...{ matchup }}
        field={field("seed", { kind: "whole", min: 1, max: Infinity }, "Another seed throws other dice.", "1")}
        path={["seed"]}
        hasSlider={false}
      />
      <label class="line">
        <input type="checkbox" checked={isExactOnly.value} onChange={() => (isExactOnly.value = !isExactOnly.value)} />
        Exact figures only
      </label>
    </Panel>
  );
}
