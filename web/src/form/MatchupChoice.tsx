// Which of several matchups the form shows.

import { matchupInForm, matchups } from "../state/matchups";
import { openMatchup } from "../state/view";
import { Select } from "./controls";
import { text } from "../toml/values";

export function MatchupChoice() {
  const all = matchups.value;
  return all.length < 2 ? null : (
    <Select
      label="Matchup"
      value={String(all.indexOf(matchupInForm.value!))}
      options={all.map(({ table }, index) => [
        String(index),
        `Matchup ${index + 1} of ${all.length}: ${text(table.name)}`,
      ])}
      choose={(index) => (openMatchup.value = Number(index))}
    />
  );
}
