// A scenario's keys and values. Any of them may be missing or of the wrong kind, since the text is a person's.

import type { PathStep, Toml, TomlTable } from "../engine/protocol";

export type { Toml, TomlTable };
export type Path = PathStep[];

/** Sets the value at a path, or with `null`, takes it out. An index just past a list's end adds to it. */
export interface Edit {
  path: Path;
  value: Toml | null;
  /** Where it stands now, if it is only to get a new key, or to swap places with an earlier item of its list. */
  from?: Path;
}

export const removal = (path: Path): Edit => ({ path, value: null });

/** How many steps two paths take together. */
export function sharedLength(a: Path, b: Path): number {
  const first = a.findIndex((step, index) => step !== b[index]);
  return first < 0 ? a.length : first;
}

export const startsWith = (path: Path, start: Path) => sharedLength(start, path) === start.length;
export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** A decimal such as 60.0, which a script divides differently from 60. JavaScript has one number for both. */
export const decimal = (number: number): Toml => (Number.isInteger(number) ? { $decimal: number } : number);

export function decimalIn(value: Toml | undefined): number | undefined {
  const number = valueAt(value, ["$decimal"]) ?? (Number.isInteger(value) ? undefined : value);
  return typeof number === "number" ? number : undefined;
}

/** JSON in which each such decimal is marked, so that it outlasts parsing. */
export const withDecimals = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+\.0)\b/g, (token, number) => (number ? `{"$decimal":${token}}` : token));

export const isTable = (value: Toml | undefined): value is TomlTable =>
  typeof value === "object" && value !== null && !Array.isArray(value) && decimalIn(value) === undefined;

export function valueAt(value: Toml | undefined, [step, ...rest]: Path): Toml | undefined {
  if (step === undefined) return value;
  return value && typeof value === "object" && Object.hasOwn(value, step)
    ? valueAt((value as TomlTable)[step], rest)
    : undefined;
}

export function tableAt(value: Toml | undefined, path: Path): TomlTable {
  const found = valueAt(value, path);
  return isTable(found) ? found : {};
}

/** Where a list is taken, so is a single value. */
export const items = (value: Toml | undefined): Toml[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** The path of each of those items. */
export function itemPaths(root: TomlTable, path: Path): Path[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value.map((_, index) => [...path, index]) : value === undefined ? [] : [path];
}

export function appendEdit(root: TomlTable, path: Path, value: Toml): Edit {
  const old = valueAt(root, path);
  return Array.isArray(old) ? { path: [...path, old.length], value } : { path, value: [...items(old), value] };
}

export function text(value: Toml | undefined): string {
  if (typeof value !== "object") return String(value ?? "");
  return decimalIn(value)?.toFixed(1) ?? JSON.stringify(value);
}

export const without = (table: TomlTable, keys: string[]): TomlTable =>
  Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
