// A target such as `45% <= win_chance <= 55% per unit`, in the parts that its form has.

import { inWords, keyInWords } from "../toml/words";

export interface Bound {
  value: string;
  isStrict: boolean;
}

export interface Condition {
  metric: string;
  low?: Bound;
  high?: Bound;
  /** The keys whose groups are judged by their means: none for all cases together. Without it, each case is judged. */
  per?: string[];
}

export const firstCondition = ({ isBattle }: { isBattle: boolean }) =>
  isBattle ? "45% <= win_chance <= 55%" : "hit_rate >= 65%";

/** Gives nothing for text that has no such parts. */
export function readCondition(written: string): Condition | undefined {
  const [, comparison = "", keys, overall] = /^(.*?)(?:\s+per\s+(.+)|\s+(overall))?\s*$/s.exec(written) ?? [];
  const per = keys?.split(",").map((key) => key.trim()) ?? (overall ? [] : undefined);
  const parts = comparison
    .replaceAll("≤", "<=")
    .replaceAll("≥", ">=")
    .split(/([<>]=?)/)
    .map((part) => part.trim());
  // Between two bounds, a letter that is typed in one by mistake must not pass for the metric.
  const at = parts.length === 5 ? 2 : parts.findIndex((part) => /^[a-z]/i.test(part));
  if (at < 0 || parts.length > 5) return;
  const condition: Condition = { metric: parts[at]!, per };
  for (const side of [-1, 1]) {
    const [sign, value] = [parts[at + side], parts[at + 2 * side]];
    if (sign === undefined || value === undefined) continue;
    const isLow = sign.startsWith("<") === side < 0;
    condition[isLow ? "low" : "high"] = { value, isStrict: !sign.endsWith("=") };
  }
  return condition;
}

/** With no bound it is the metric alone, which the engine refuses. */
export function writeCondition({ metric, low, high, per }: Condition): string {
  const sign = (sign: string, { isStrict }: Bound) => (isStrict ? sign : `${sign}=`);
  let written = metric;
  if (high) written = `${written} ${sign("<", high)} ${high.value}`;
  if (low) written = high ? `${low.value} ${sign("<", low)} ${written}` : `${written} ${sign(">", low)} ${low.value}`;
  return written + (!per ? "" : per.length > 0 ? ` per ${per.join(", ")}` : " overall");
}

/** Such as "Win chance 45% to 55%, for each unit". */
export function conditionInWords(written: string): string {
  const condition = readCondition(written);
  if (!condition) return written;
  const { metric, low, high, per } = condition;
  const ends = [
    low && `${low.isStrict ? "above" : "at least"} ${low.value}`,
    high && `${high.isStrict ? "below" : "at most"} ${high.value}`,
  ];
  const bounds =
    low && high && !low.isStrict && !high.isStrict
      ? `${low.value} to ${high.value}`
      : ends.filter(Boolean).join(" and ");
  const whose = !per
    ? ""
    : per.length > 0
      ? `, for each ${per.map(keyInWords).join(" and ").toLowerCase()}`
      : ", on average";
  return `${inWords(metric)} ${bounds}${whose}`;
}

/** Such as "Arena, level 5" for "Arena, vars.level = 5". */
export const groupInWords = (name: string) =>
  name.replace(
    /(?<=^|, )((?:attacker|defender|unit)\.[^=]+?|[^,=]+) = /g,
    (_, key: string) => `${keyInWords(key).toLowerCase()} `,
  );
