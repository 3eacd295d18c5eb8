// A condition: a figure, its bounds, and whose figure it is.

import { Chips, Select, TextBox, ValueBox } from "../form/controls";
import { type Matchup, field } from "../form/matchup";
import { MetricChoice } from "../form/MetricChoice";
import { isChance } from "../form/metrics";
import { type Toml, items, text } from "../toml/values";
import { keyInWords } from "../toml/words";
import { type Condition, firstCondition, readCondition, writeCondition } from "./conditions";

/** What a matchup's cases can be grouped by. In a tournament, that is each unit too. */
function groupKeys(matchup: Matchup): string[] {
  const file = matchup.rosterFile("attacker");
  const isTournament = matchup.isBattle && file !== "" && file === matchup.rosterFile("defender");
  return [...(isTournament ? ["unit"] : []), ...matchup.sweeps.map(([key]) => key)];
}

export function ConditionForm({
  matchup,
  written,
  set,
}: {
  matchup: Matchup;
  written: string;
  set: (written: string) => void;
}) {
  const condition = readCondition(written);
  if (!condition)
    return <TextBox label="Condition" placeholder={firstCondition(matchup)} value={written} onType={set} />;
  const change = (part: Partial<Condition>) => set(writeCondition({ ...condition, ...part }));
  const { metric, per } = condition;
  const bound = (end: "low" | "high", words: [loose: string, strict: string]) => {
    const isStrict = condition[end]?.isStrict ?? false;
    const [label, takes] = [words[Number(isStrict)]!, { kind: isChance(metric) ? "chance" : "dice" } as const];
    const setBound = (value: Toml | null) =>
      change({ [end]: value === null ? undefined : { value: text(value), isStrict } });
    return (
      <label>
        {label}{" "}
        <ValueBox
          field={{ ...field(end, takes), default: "any" }}
          label={label}
          value={condition[end]?.value}
          set={setBound}
        />
      </label>
    );
  };
  // The bounds of a chance mean nothing for a mean.
  const chooseMetric = (next: string) =>
    change(isChance(next) === isChance(metric) ? { metric: next } : { metric: next, low: undefined, high: undefined });
  const keys = groupKeys(matchup);
  return (
    <>
      <MetricChoice label="Figure" value={metric} choose={chooseMetric} />
      <div class="sweep">
        {bound("low", ["At least", "Above"])}
        {bound("high", ["At most", "Below"])}
      </div>
      {(keys.length > 0 || per) && (
        <Select
          label="Whose figure"
          value={!per ? "each" : per.length > 0 ? "per" : "overall"}
          options={[
            ["each", "In each case"],
            ["overall", "On average over all cases"],
            ["per", "On average for each…"],
          ]}
          choose={(choice) => change({ per: choice === "each" ? undefined : choice === "per" ? keys.slice(0, 1) : [] })}
        />
      )}
      {per && per.length > 0 && (
        <Chips
          label="For each"
          names={keys}
          wordsOf={(key) => keyInWords(text(key))}
          value={per}
          set={(keys) => change({ per: items(keys ?? []).map(text) })}
        />
      )}
    </>
  );
}
