// The matchups of the scenario that is open.

import { computed } from "@preact/signals";
import { catalogue } from "../engine";
import { openMatchup } from "./view";
import { project, scenario } from "./currentProject";
import { runner } from "./results";
import { type Matchup, matchupsOf } from "../form/matchup";

export const matchups = computed(() => matchupsOf(scenario.value ?? {}, catalogue, project.value.files));

/** The one that the form shows. */
export const matchupInForm = computed(() => matchups.value[openMatchup.value] ?? matchups.value.at(-1));

/** Whether a key such as `attacker.accuracy` changed no case of the last result. */
export const isOverridden = (matchup: Matchup, key: string) =>
  runner.result.value?.run.overridden[matchups.value.indexOf(matchup)]?.includes(key) ?? false;
