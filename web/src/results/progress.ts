// How far a run has come, in words.

import type { RunProgress } from "../state/runner";

/** Before this, the pace is not known, and most runs are over. */
const LEAST_MS = 1_000;

const UNITS: [name: string, seconds: number][] = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];

export function progressInWords({ share, elapsed }: RunProgress): string {
  if (elapsed < LEAST_MS || share <= 0) return "";
  const left = (elapsed / 1000) * ((1 - share) / share);
  const [unit, seconds] = UNITS.find(([, seconds]) => left >= 1.5 * seconds) ?? ["second", 1];
  const count = Math.max(1, Math.round(left / seconds));
  return `${Math.floor(share * 100)}%, about ${count.toLocaleString("en")} ${unit}${count === 1 ? "" : "s"} left`;
}
