// The stats that may move: their keys, their names in words, and the ranges that they start with.

import type { VariableStat } from "../engine/protocol";
import { type Toml, items, text } from "../toml/values";
import { inWords, normalized, splitKey } from "../toml/words";

/** Whose stat it is. */
export function ownerInWords(key: string): string {
  const { scope, name } = splitKey(key);
  if (name === "*") return `Each ${scope}`;
  if (name) return scope === "unit" ? name : `${name} (${scope})`;
  return scope === "both" ? "Every unit" : scope === "vars" ? "Variable" : inWords(scope);
}

export const statInWords = (key: string) => `${ownerInWords(key)}: ${splitKey(key).field.replaceAll("_", " ")}`;

export const isDice = ({ value }: VariableStat) => /d|\.\./i.test(value);

/** A share of a small whole number would round to nothing. */
export const firstRange = (stats: VariableStat[]) =>
  stats.some(
    (stat) =>
      isDice(stat) ||
      (Number.isInteger(stat.number) && Math.abs(stat.number) < 8 && !stat.value.endsWith("%")) ||
      stat.number === 0,
  )
    ? "±3"
    : "±40%";

export interface Mark {
  key: string;
  range: string;
}

export const marksIn = (vary: Toml | undefined): Mark[] =>
  items(vary).map((entry) => {
    const [key = "", ...range] = text(entry).split("=");
    return { key: key.trim(), range: range.join("=").trim() };
  });

/** Whether a mark, which may have a `*`, is of this stat. */
export function covers(mark: string, key: string): boolean {
  const [a, b] = [splitKey(mark), splitKey(key)];
  const isEach = a.name === "*" && b.name !== "" && a.field === b.field && [b.scope, "unit"].includes(a.scope);
  return isEach || normalized(mark) === normalized(key);
}
