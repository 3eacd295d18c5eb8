// Names and keys, as they are compared and as they are shown.

import { type Toml, text } from "./values";

/** Names ignore letter case, and treat space, `-` and `_` alike. */
export const normalized = (value: Toml | undefined) => text(value).trim().toLowerCase().replace(/[ -]/g, "_");

/** `hit_chance` as "Hit chance". */
export const inWords = (name: string) => name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());

/** `attacker.hit_chance` as "Attacker hit chance", and `vars.level` as "Level". */
export const keyInWords = (key: string) =>
  inWords(
    key
      .replace(/^(vars|unit)\./, "")
      .replace(/^both\./, "every unit's ")
      .replaceAll(".", " "),
  );

export interface StatKey {
  /** `unit`, `attacker`, `defender`, `both` or `vars`. */
  scope: string;
  /** A unit's name, `*` for each, or nothing. */
  name: string;
  field: string;
}

export function splitKey(key: string): StatKey {
  const [scope = "", ...rest] = key.split(".");
  return { scope, field: rest.pop() ?? "", name: rest.join(".") };
}
