// The editor's completions: what may be written at a place in a scenario or a script.

import type { Catalogue, Field, Side, Term } from "../engine/protocol";
import { isLuckScript } from "../project/project";

export interface Suggestion {
  label: string;
  detail?: string;
  info?: string;
}

const named = (labels: string[]): Suggestion[] => labels.map((label) => ({ label }));
const ofFields = (fields: Field[]): Suggestion[] =>
  fields.map(({ name, help, takesInWords }) => ({ label: name, info: `${help} Takes ${takesInWords}.` }));

const ofTerms = (terms: Term[]): Suggestion[] =>
  terms.map(({ signature, help }) => {
    const [label = "", detail] = signature.split(/(?=\()/);
    return { label, detail, info: help };
  });

export const scriptSuggestions = (script: string, catalogue: Catalogue) =>
  ofTerms(isLuckScript(script) ? catalogue.luckFunctions : catalogue.scriptFunctions);

/** The keys whose values are still open at the end of some text, the outermost first. */
function openKeys(text: string): { keys: string[]; isValue: boolean } {
  const levels: { key: string; isList: boolean }[] = [];
  let [key, word] = ["", ""];
  for (const [token] of text.matchAll(/#.*|"[^"\n]*"|'[^'\n]*'|["']=.*|[\w.]+|[=,{}[\]\n]/g)) {
    if (token === "=") [key, word] = [word, ""];
    else if (token === "{" || token === "[") {
      levels.push({ key, isList: token === "[" });
      key = word = "";
    } else if (/^[}\],\n]$/.test(token)) {
      if (token === "}" || token === "]") levels.pop();
      key = word = "";
    } else word = token.replace(/["']/g, "");
  }
  const isInList = levels.at(-1)?.isList === true;
  const keys = [...levels.map(({ key }) => key), isInList ? "" : key || word].flatMap((key) => key.split("."));
  return { keys: keys.filter(Boolean), isValue: key !== "" || isInList };
}

const lastLine = (text: string) => text.slice(text.lastIndexOf("\n") + 1);

/** What stands after a quote that is not yet closed. */
function openString(text: string): string | undefined {
  const last = [...lastLine(text).matchAll(/(["'])(.*?)(\1|$)/g)].at(-1);
  return last && !last[3] ? last[2] : undefined;
}

/** The variables that a scenario's text gives a value, which need not be valid TOML while it is typed. */
function variablesIn(text: string): Suggestion[] {
  const tables = text.matchAll(/^\[(?:matchup\.)?vars\][^]*?(?=^\[|(?![^]))|\bvars\s*=\s*\{[^}]*/gm);
  const inTables = [...tables].flatMap(([table]) => [...table.matchAll(/[\n{,]\s*(\w+)\s*=/g)]);
  const dotted = [...text.matchAll(/\bvars\.(\w+)["']?\s*=/g)];
  return named([...new Set([...inTables, ...dotted].map(([, name]) => name!))]);
}

/** The place where a word is being typed. */
interface Place {
  before: string;
  /** The keys that lead to it, those of its table's header first. */
  path: string[];
  variables: Suggestion[];
  /** The text of its matchup. */
  matchup: string;
}

const HEADERS: Record<string, string[]> = {
  "[[": ["matchup", "chart", "table"],
  "[": ["vars", "matchup"],
  "[matchup.": ["attacker", "defender", "both", "vars", "sweep", "roster"],
  "[[matchup.": ["attacker", "defender"],
};
/** What a key of a sweep, of `vary` or of a chart may start with. */
const KEY_STARTS = ["attacker", "defender", "both", "unit", "vars", "luck"];

const isSide = (key: string): key is Side => key === "attacker" || key === "defender";
const isBattle = (matchup: string) => /^(battle|duel)\s*=/m.test(matchup);
const luckOptions = ({ lucks }: Catalogue) => ofFields(lucks.flatMap(({ options }) => options));

function rulesetOf(matchup: string, { rulesets }: Catalogue) {
  return rulesets.find(({ name }) => name === /^rules\s*=\s*["'](\w+)/m.exec(matchup)?.[1]);
}

/** The fields under a key such as `attacker` or `both`. */
function unitFields(key: string, matchup: string, catalogue: Catalogue): Field[] {
  const sides = rulesetOf(matchup, catalogue) ?? catalogue.scripted;
  if (isSide(key) && !isBattle(matchup)) return sides[key];
  return [...sides.attacker, ...sides.defender, ...catalogue.duellist];
}

/** The next step of a key such as `unit.Knight.health`. */
function keySteps(start: string | undefined, { matchup, variables }: Place, catalogue: Catalogue): Suggestion[] {
  const sweepable = catalogue.matchupKeys.filter((key) => key.sweepable);
  if (start === undefined) return [...named(KEY_STARTS), ...ofFields(sweepable)];
  if (start === "vars") return variables;
  return start === "luck" ? luckOptions(catalogue) : ofFields(unitFields(start, matchup, catalogue));
}

/** The fields of the table that the place is in. */
function fieldsAt({ path, matchup }: Place, catalogue: Catalogue): Field[] {
  if (path[0] === "chart") return catalogue.chartKeys;
  if (path[0] === "table") return catalogue.tableKeys;
  if (path.includes("vars")) return [];
  const unit = path.find((key) => isSide(key) || key === "both" || key === "unit");
  if (unit) return unitFields(unit, matchup, catalogue);
  if (path[0] === "matchup") return catalogue.matchupKeys.filter((key) => key.duel || !isBattle(matchup));
  return [...catalogue.fileKeys, ...catalogue.matchupKeys.filter(({ inherited }) => inherited)];
}

function keysAt(place: Place, catalogue: Catalogue): Suggestion[] {
  const { before, path } = place;
  const last = path.at(-1) ?? "";
  if (last === "sweep") return [...keySteps(undefined, place, catalogue), { label: "rows" }];
  if (path.includes("sweep")) {
    const start = path[path.indexOf("sweep") + 1];
    return before.endsWith(".") ? keySteps(start, place, catalogue) : named(["from", "to", "step"]);
  }
  if (last === "luck") return [...named(["kind", "label"]), ...luckOptions(catalogue)];
  const hasFields = ["", "matchup", "chart", "table", "both"].includes(last) || isSide(last);
  return hasFields && !path.includes("roster") ? ofFields(fieldsAt(place, catalogue)) : [];
}

function valuesAt(place: Place, catalogue: Catalogue): Suggestion[] {
  const { before, path, matchup } = place;
  const { metrics, measures, rulesets, lucks } = catalogue;
  const last = path.at(-1) ?? "";
  const typed = openString(before);
  const quoted = (list: Suggestion[]) =>
    typed !== undefined ? list : list.map((it) => ({ ...it, label: `"${it.label}"` }));
  if (typed?.startsWith("=")) return place.variables;

  const takes = fieldsAt(place, catalogue).find(({ name }) => name === last)?.takes;
  if (takes && "names" in takes) return quoted(named(takes.names));
  if (takes?.kind === "flag") return named(["true", "false"]);
  if (path.some((key) => isSide(key) || key === "both" || key === "vars")) return [];
  const isOfFigure = path[0] === "chart" || path[0] === "table";
  if (last === "vary" || (isOfFigure && ["rows", "columns", "x", "series", "panels"].includes(last))) {
    if (typed?.endsWith(".")) return keySteps(typed.split(".")[0], place, catalogue);
    return quoted([...keySteps(undefined, place, catalogue), ...named(isOfFigure ? ["matchup"] : [])]);
  }
  if (["show", "expect", "y", "value", "colour", "measure"].includes(last)) {
    if (before.endsWith("(")) return ofTerms(measures);
    const terms = [...(last === "measure" ? [] : metrics), ...(["show", "measure"].includes(last) ? measures : [])];
    return quoted(ofTerms(terms));
  }
  if (last === "rules") return quoted(rulesets.map(({ name, game }) => ({ label: name, info: game })));
  if (last === "edition")
    return quoted(rulesetOf(matchup, catalogue)?.editions.map(([label, info]) => ({ label, info })) ?? []);
  if (/luck$|^kind$/.test(last)) return quoted(lucks.map(({ name, about }) => ({ label: name, info: about })));
  return [];
}

/** `before` ends where the word that is being typed begins. */
export function suggestions(before: string, after: string, catalogue: Catalogue): Suggestion[] {
  const line = lastLine(before);
  if (/^[^"']*#/.test(line)) return [];
  if (Object.hasOwn(HEADERS, line)) return named(HEADERS[line]!);
  const header = [...before.matchAll(/^\[+([\w.]+)\]+/gm)].at(-1);
  const { keys, isValue } = openKeys(before.slice(header ? header.index + header[0].length : 0));
  const path = [...(header?.[1]?.split(".") ?? []), ...keys];
  // What stands above all matchups is about the first.
  const [above, below] = [before.split("[[matchup]]"), after.split("[[matchup]]")];
  const matchup = above.length > 1 ? above.at(-1)! + below[0]! : (below[1] ?? "");
  const place = { before, path, matchup, variables: variablesIn(before + after) };
  return isValue ? valuesAt(place, catalogue) : keysAt(place, catalogue);
}
