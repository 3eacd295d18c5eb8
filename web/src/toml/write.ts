// Keys and values as TOML writes them.

import { type Path, type Toml, decimalIn, isTable } from "./values";

const quoted = (text: string) => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");

export const keyText = (steps: Path) =>
  steps
    .map(String)
    .map((step) => (/^[\w-]+$/.test(step) ? step : quoted(step)))
    .join(".");

/** A list of tables or lists has a line for each, unless it stands within another value. */
export function valueText(value: Toml, isWithin = false): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => valueText(item, true));
    const isLong = !isWithin && value.some((item) => isTable(item) || Array.isArray(item));
    return isLong ? `[\n${items.map((item) => `    ${item},\n`).join("")}]` : `[${items.join(", ")}]`;
  }
  if (isTable(value)) {
    const entries = Object.entries(value).map(([key, value]) => `${keyText([key])} = ${valueText(value, true)}`);
    return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
  }
  return typeof value === "object" ? decimalIn(value)!.toFixed(1) : `${value}`;
}
