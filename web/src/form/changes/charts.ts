// New charts and tables that suit the scenario, and changes that keep a chart whole.

import type { Matchup } from "../matchup";
import { type TomlTable, items, without } from "../../toml/values";

export type ChartKind = "lines" | "heatmap" | "distribution";

/** The keys in which the cases differ: the swept ones, then the luck and the matchup. */
export function varyingKeys(matchups: Matchup[]): string[] {
  const lucks = new Set(matchups.flatMap(({ lucks }) => lucks.map((luck) => JSON.stringify(luck))));
  const swept = matchups.flatMap(({ sweeps }) => sweeps.map(([key]) => key));
  return [...new Set(swept), ...(lucks.size > 1 ? ["luck"] : []), ...(matchups.length > 1 ? ["matchup"] : [])];
}

const leadingMetric = (matchups: Matchup[]) => (matchups.every(({ isBattle }) => isBattle) ? "win_chance" : "hit_rate");

export const kindOf = (chart: TomlTable): ChartKind =>
  "measure" in chart ? "distribution" : chart.kind === "heatmap" ? "heatmap" : "lines";

export function chartOfKind(kind: ChartKind, matchups: Matchup[], old: TomlTable = {}): TomlTable {
  const rest = without(old, [
    "kind",
    "x",
    "y",
    "measure",
    "at_least",
    "log",
    "x_label",
    "y_label",
    "x_range",
    "y_range",
  ]);
  if (kind === "distribution")
    return { ...rest, measure: leadingMetric(matchups) === "win_chance" ? "rounds" : "hits_per_fight" };
  const keys = [...items(old.x), ...varyingKeys(matchups), "luck", "matchup"].filter((key) => key !== old.panels);
  const lines = {
    ...without(rest, rest.series === keys[0] ? ["series"] : []),
    x: keys[0]!,
    y: old.y ?? leadingMetric(matchups),
  };
  return kind === "lines" ? lines : { series: keys.find((key) => key !== lines.x)!, ...lines, kind };
}

export const newChart = (matchups: Matchup[]) =>
  chartOfKind(varyingKeys(matchups).length > 0 ? "lines" : "distribution", matchups);

/** Every key has a place, so that each case has its own cell. */
export function newTable(matchups: Matchup[]): TomlTable {
  const keys = varyingKeys(matchups);
  const across = keys
    .filter((key) => key !== "matchup")
    .slice(1)
    .at(-1);
  const rows = keys.filter((key) => key !== across);
  return {
    rows: rows.length > 0 ? rows : ["luck"],
    ...(across ? { columns: [across] } : {}),
    value: leadingMetric(matchups),
  };
}

/** A key has one place in a chart, so the place that had it gets what this one had, or nothing. */
export function withKey(chart: TomlTable, place: string, key: string): TomlTable {
  const other = ["x", "series", "panels"].find((other) => other !== place && chart[other] === key);
  const mustBeSet = other === "x" || (other === "series" && chart.kind === "heatmap");
  const next = { ...chart, [place]: key, ...(other ? { [other]: mustBeSet ? (chart[place] ?? "") : "" } : {}) };
  // A place that cannot be empty keeps its key.
  if (mustBeSet && next[other] === "") return chart;
  return without(
    next,
    Object.keys(next).filter((name) => next[name] === ""),
  );
}

const MOST_NAMES = 30;

/** The values of a key, if they are a few names. */
export function namesOf(key: string, matchups: Matchup[]): string[] | undefined {
  const names = [...new Set(matchups.flatMap((matchup) => matchup.namesUnder(key)))];
  return names.length <= MOST_NAMES && names.every((name) => typeof name === "string") ? names : undefined;
}
