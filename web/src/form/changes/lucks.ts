// Choosing a matchup's lucks.

import { type Edit, type Toml, isSame } from "../../toml/values";
import type { Matchup } from "../matchup";
import { renameValues } from "./references";
import { removeSweeps } from "./sweeps";

/** `options` are all that these lucks take. A luck that goes takes its options' sweeps with it. */
export function setLucks(matchup: Matchup, lucks: Toml[], options: string[]): Edit[] {
  const keys = matchup.sweeps.map(([key]) => key);
  const lost = keys.filter((key) => key.startsWith("luck.") && !options.includes(key.slice("luck.".length)));
  const gone = matchup.lucks.filter((luck) => !lucks.some((kept) => isSame(kept, luck)));
  return [
    { path: matchup.to("luck"), value: lucks },
    ...renameValues(matchup, "luck", gone.map(matchup.luckName)),
    ...removeSweeps(matchup, lost),
  ];
}

/** Its options are part of its name. */
export const replaceLuck = (matchup: Matchup, index: number, luck: Toml): Edit[] => [
  { path: matchup.to("luck"), value: matchup.lucks.with(index, luck) },
  ...renameValues(matchup, "luck", [matchup.luckName(matchup.lucks[index]!)], matchup.luckName(luck)),
];
