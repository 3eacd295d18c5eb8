// Values as they are typed and dragged. Whether one is valid is for the engine to say.

import type { Field, Takes } from "../engine/protocol";
import { type Toml, type TomlTable, decimal, text } from "../toml/values";

const NUMBER = /^[-+]?(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

const withoutRoundingError = (number: number) => Number(number.toPrecision(12));

export function numberIn(typed: string): number | undefined {
  const number = NUMBER.test(typed.trim()) ? Number(typed.replaceAll("_", "")) : NaN;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

export const isNumeric = (takes: Takes) => "min" in takes || takes.kind === "chance";

/** Whether a field of names takes a number too, as it does if its default is a number and none of them. */
export const takesNameOrNumber = ({ takes, default: fallback }: Field) =>
  takes.kind === "oneOf" && numberIn(fallback ?? "") !== undefined && !takes.names.includes(fallback ?? "");

/** A chance is shown and typed in percent, with the sign beside its box. */
export function toTyped(value: Toml | undefined, { kind }: Takes): string {
  if (kind !== "chance") return text(value);
  const fraction = numberIn(text(value));
  return fraction === undefined ? text(value).replace(/\s*%$/, "") : String(withoutRoundingError(fraction * 100));
}

export function fromTyped(typed: string, { kind }: Takes): Toml | null {
  const [trimmed, number] = [typed.trim(), numberIn(typed)];
  if (trimmed === "") return null;
  if (kind === "text") return trimmed;
  if (number !== undefined && kind === "chance") return `${number}%`;
  if (number !== undefined) return kind === "decimal" || /\.\d+$/.test(trimmed) ? decimal(number) : number;
  return trimmed === "true" || trimmed === "false" ? trimmed === "true" : trimmed;
}

/**
 * Commas part the items, but not within brackets, as in dice or a luck's options. They mark thousands only where the
 * list makes no sense otherwise, as in "1,000, 2,000" or "500, 1,500".
 */
export function fromTypedList(typed: string, takes: Takes): Toml[] {
  const split = (list: string) => list.split(/,(?![^([{]*[)\]}])/).flatMap((item) => fromTyped(item, takes) ?? []);
  const [plain, grouped] = [split(typed), split(typed.replace(/(?<=\d),(?=\d{3}\b)/g, ""))];
  const isInOrder = (list: Toml[]) =>
    [1, -1].some((sign) => list.every((item, at) => at === 0 || sign * (Number(item) - Number(list[at - 1])) > 0));
  const hasThousands = /\d,0\d\d\b/.test(typed) || (typed.includes(", ") && !isInOrder(plain) && isInOrder(grouped));
  return hasThousands ? grouped : plain;
}

export interface SliderScale {
  min: number;
  max: number;
  step: number;
}

/** The least of 1, 2, 5, 10, 20 and so on that is not below a number. */
function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(number));
  return withoutRoundingError(power * ([1, 2, 5].find((factor) => factor * power >= number) ?? 10));
}

/** A slider's scale: the field's own range if that is short, or else some way past the value. */
export function scaleFor(takes: Takes, value: number): SliderScale {
  if (takes.kind === "chance") return { min: 0, max: 100, step: Number.isInteger(value) ? 1 : 0.1 };
  const { min: least, max: most } = "min" in takes ? takes : { min: value < 0 ? -Infinity : 0, max: Infinity };
  const isFraction = ["number", "decimal"].includes(takes.kind) && !Number.isInteger(value);
  const reach = most - least <= 100 ? Infinity : roundUp(Math.max(isFraction ? 1 : 10, 2 * Math.abs(value)));
  const [min, max] = [Math.max(least, value < 0 || reach === Infinity ? -reach : 0), Math.min(most, reach)];
  const isFine = isFraction || (["number", "decimal"].includes(takes.kind) && max - min <= 30);
  const finest = !isFine ? 1 : max - min <= 5 ? 0.01 : 0.1;
  return { min, max, step: Math.max(finest, roundUp(Math.max(1, max - min) / 500)) };
}

/** A sweep to start from: about half to twice a field's value, since the ends of its range are seldom of use. */
export function firstSweep(takes: Takes, value: Toml | undefined): Toml {
  const number = numberIn(toTyped(value, takes));
  if (takes.kind === "flag") return [false, true];
  if (takes.kind === "oneOf") return takes.names.slice(0, 8);
  if (number === undefined && value !== undefined) return [value];
  const { min, max } =
    takes.kind === "chance" ? { min: 0, max: 100 } : "min" in takes ? takes : { min: -Infinity, max: Infinity };
  const middle = number ?? Math.max(1, min);
  const [low, high] =
    middle === 0 ? [0, takes.kind === "chance" ? 50 : 5] : [middle / 2, 2 * middle].toSorted((a, b) => a - b);
  const isWhole = takes.kind !== "decimal" && Number.isInteger(middle);
  const step = Math.max(isWhole ? 1 : 0, roundUp((Math.min(high!, max) - low!) / 10));
  const from = Math.ceil(Math.max(low!, min) / step) * step;
  const to = Math.floor(Math.min(Math.max(high!, from + 4 * step), max) / step) * step;
  return rangeOf([from, to, step], takes);
}

function rangeOf(numbers: number[], takes: Takes): Toml {
  const [from, to, step] = numbers.map((number) => fromTyped(String(withoutRoundingError(number)), takes)!);
  return { from: from!, to: to!, step: step! };
}

const MOST_LISTED = 200;

/** Each value of a range, unless they are too many to type. */
export function rangeAsList(range: TomlTable, takes: Takes): Toml[] | undefined {
  const [from, to, step = 1] = ["from", "to", "step"].map((key) => numberIn(toTyped(range[key], takes)));
  if (from === undefined || to === undefined) return;
  const length = Math.floor(withoutRoundingError((to - from) / step)) + 1;
  if (!(length >= 1 && length <= MOST_LISTED)) return;
  return Array.from({ length }, (_, at) => fromTyped(String(withoutRoundingError(from + at * step)), takes)!);
}

/** The range from a list's least value to its greatest, by the smallest gap between them. */
export function listAsRange(list: Toml[], takes: Takes): Toml {
  const numbers = [...new Set(list.flatMap((value) => numberIn(toTyped(value, takes)) ?? []))].sort((a, b) => a - b);
  if (numbers.length < 2) return firstSweep(takes, numbers.length > 0 ? list[0] : undefined);
  const [from, to] = [numbers[0]!, numbers.at(-1)!];
  const gap = Math.min(...numbers.slice(1).map((number, at) => number - numbers[at]!));
  return rangeOf([from, to, (to - from) / gap < MOST_LISTED ? gap : roundUp((to - from) / 20)], takes);
}
