// What may be written at a place in a scenario.

import type { Catalogue, Field, Side } from "../engine/protocol";

export interface Suggestion {
  label: string;
  detail?: string;
  info?: string;
}

const FILE_KEYS = ["title", "seed", "fights", "attacks", "luck", "show"];
const MATCHUP_KEYS = [
  "name",
  "rules",
  "edition",
  "luck",
  "crit_luck",
  "attacker",
  "defender",
  "order",
  "fights",
  "attacks",
  "defenders",
  "duel",
  "rounds",
  "defender_luck",
  "expect",
];

const named = (labels: string[]): Suggestion[] => labels.map((label) => ({ label }));
const ofFields = (fields: Field[]): Suggestion[] =>
  fields.map(({ name, help, takesInWords }) => ({ label: name, info: `${help} Takes ${takesInWords}.` }));

/** The keys whose values are still open at the end of some text, the outermost first. */
function openKeys(text: string): { keys: string[]; isValue: boolean } {
  const levels: { key: string; isList: boolean }[] = [];
  let [key, word] = ["", ""];
  for (const [token] of text.matchAll(/#.*|"[^"\n]*"|'[^'\n]*'|[\w.]+|[=,{}[\]\n]/g)) {
    if (token === "=") [key, word] = [word, ""];
    else if (token === "{" || token === "[") {
      levels.push({ key, isList: token === "[" });
      key = word = "";
    } else if (/^[}\],\n]$/.test(token)) {
      if (token === "}" || token === "]") levels.pop();
      key = word = "";
    } else word = token.replace(/["']/g, "");
  }
  const keys = [...levels.map(({ key }) => key), key || word].flatMap((key) => key.split("."));
  return { keys: keys.filter(Boolean), isValue: key !== "" || levels.at(-1)?.isList === true };
}

/** `before` ends where the word that is being typed begins. */
export function suggestions(before: string, after: string, catalogue: Catalogue): Suggestion[] {
  if (/^[^"'\n]*#.*$/.test(before.slice(before.lastIndexOf("\n") + 1))) return [];
  const header = [...before.matchAll(/^\[+([\w.]+)\]+/gm)].at(-1);
  const { keys, isValue } = openKeys(before.slice(header ? header.index + header[0].length : 0));
  const path = [...(header?.[1]?.split(".") ?? []), ...keys];
  const matchup = before.split("[[matchup]]").at(-1)! + after.split("[[matchup]]")[0]!;
  const ruleset = catalogue.rulesets.find(({ name }) => name === /^rules\s*=\s*["'](\w+)/m.exec(matchup)?.[1]);
  const side = path.find((key): key is Side => key === "attacker" || key === "defender");
  const sides = ruleset ?? catalogue.scripted;
  const all = /^duel\s*=/m.test(matchup)
    ? [...sides.attacker, ...sides.defender, ...catalogue.duellist]
    : side
      ? sides[side]
      : [];
  const last = path.at(-1) ?? "";

  if (!isValue) {
    if (last === side) return ofFields(all);
    if (last === "luck")
      return [{ label: "kind" }, { label: "label" }, ...ofFields(catalogue.lucks.flatMap(({ options }) => options))];
    if (path.includes("sweep") && last !== "sweep") return named(["from", "to", "step"]);
    return named(last === "" ? FILE_KEYS : last === "matchup" || last === "sweep" ? MATCHUP_KEYS : []);
  }
  const takes = side && all.find(({ name }) => name === last)?.takes;
  const quoted = (list: Suggestion[]) =>
    /["']$/.test(before) ? list : list.map((it) => ({ ...it, label: `"${it.label}"` }));
  if (takes)
    return "names" in takes ? quoted(named(takes.names)) : named(takes.kind === "flag" ? ["true", "false"] : []);
  if (last === "rules") return quoted(catalogue.rulesets.map(({ name, game }) => ({ label: name, info: game })));
  if (last === "edition") return quoted(ruleset?.editions.map(([label, info]) => ({ label, info })) ?? []);
  if (/luck$|^kind$/.test(last))
    return quoted(catalogue.lucks.map(({ name, about }) => ({ label: name, info: about })));
  return [];
}
