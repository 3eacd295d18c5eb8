// A target such as `45% <= win_chance <= 55% per unit`, in the parts that its form has.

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
  const at = parts.findIndex((part) => /^[a-z]/i.test(part));
  if (at < 0 || (parts.length !== 3 && parts.length !== 5)) return;
  const condition: Condition = { metric: parts[at]!, per };
  for (const side of [-1, 1]) {
    const [sign, value] = [parts[at + side], parts[at + 2 * side]];
    if (sign === undefined || value === undefined) continue;
    const isLow = sign.startsWith("<") === side < 0;
    condition[isLow ? "low" : "high"] = { value, isStrict: !sign.endsWith("=") };
  }
  return condition;
}

/** With no bound it asks for at least 0, which always holds. */
export function writeCondition({ metric, low, high, per }: Condition): string {
  const sign = (sign: string, { isStrict }: Bound) => (isStrict ? sign : `${sign}=`);
  const least = low ?? { value: "0", isStrict: false };
  const above = high ? `${metric} ${sign("<", high)} ${high.value}` : `${metric} ${sign(">", least)} ${least.value}`;
  const comparison = low && high ? `${low.value} ${sign("<", low)} ${above}` : above;
  return comparison + (!per ? "" : per.length > 0 ? ` per ${per.join(", ")}` : " overall");
}
