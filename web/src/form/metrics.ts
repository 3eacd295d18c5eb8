// Metrics as a form picks them: a name, and its arguments.

import type { Term } from "../engine/protocol";
import { inWords } from "../toml/words";

export function splitCall(written: string): [name: string, args: string[]] {
  const [, name = "", args] = /^([^(]*)(?:\((.*?)\)?)?$/s.exec(written.trim()) ?? [];
  return [name.trim(), args === undefined ? [] : args.split(",").map((arg) => arg.trim())];
}

export const joinCall = (name: string, args: string[]) => (args.length > 0 ? `${name}(${args.join(", ")})` : name);

const FIRST_ARGUMENTS: Record<string, string> = { MEASURE: "hits_per_fight", K: "3", P: "90", LAG: "1" };

/** With arguments to start from. */
export function firstCall({ signature }: Term): string {
  const [name, parameters] = splitCall(signature);
  return joinCall(
    name,
    parameters.map((parameter) => FIRST_ARGUMENTS[parameter] ?? "1"),
  );
}

export const isChance = (metric: string) => /(_chance|_rate|^at_least|^at_most)$/.test(splitCall(metric)[0]);

const NAMES: Record<string, string> = {
  at_least: "Chance of at least…",
  at_most: "Chance of at most…",
  mean: "Mean of…",
  percentile: "Percentile of…",
  sd: "Standard deviation of…",
  dps: "Damage per second",
};

export const metricInWords = (name: string) => NAMES[name] ?? inWords(name).replace(/ sd$/, " SD");

const OF_BATTLES = /^(win|loss|draw)_chance|rounds$|^mean_seconds$|_deaths$|_health$/;
const OF_ONE_WAY_FIGHTS = /to_kill$|kills$|^max_possible/;

/** Whether a battle, or else a one-way fight, can have this metric or measure. */
export const appliesTo = (name: string, isBattle: boolean) => !(isBattle ? OF_ONE_WAY_FIGHTS : OF_BATTLES).test(name);
