// Work as a short record of JSON. Long texts stand apart under keys, so that moving a slider rewrites no roster.
// Work that was once stored must open for ever, so a new format gets a new number.

import { readJson } from "./project";
import { type Splice, spliceBetween, spliced } from "./splice";
import { type Work, checkedWork } from "./work";

const FORMAT = 2;
const LONG_TEXT = 100_000;

/** Long texts by their keys. */
export type Texts = Map<string, string>;

/** Stands in a record for a long text. */
interface Reference {
  $text: string;
  splice?: Splice;
}

export const keyOf = (text: string, texts: Texts) => [...texts].find(([, other]) => other === text)?.[0];

/** A long text as a small change to one of `texts`, if it is that. */
export function referenceTo(text: string, texts: Texts): Reference | undefined {
  const key = keyOf(text, texts);
  if (key !== undefined) return { $text: key };
  for (const [key, stored] of texts) {
    const splice = spliceBetween(stored, text);
    if (splice.insert.length <= LONG_TEXT) return { $text: key, splice };
  }
}

/** A long text that `refer` has no reference for is written out. */
export function toRecord(work: Work, time: number, refer: (text: string) => Reference | undefined): string {
  const isLong = (value: unknown): value is string => typeof value === "string" && value.length > LONG_TEXT;
  return JSON.stringify({ format: FORMAT, time, work }, (_, value: unknown) =>
    isLong(value) ? (refer(value) ?? value) : value,
  );
}

export const timeOf = (record: string) => Number(readJson(record).time) || 0;

/** Gives nothing if the record is damaged, or of another format. */
export function fromRecord(record: string, textOf: (key: string) => string | undefined): Work | undefined {
  const { format, work } = readJson(record, (_, value: unknown) => {
    const { $text: key, splice } = Object(value) as Partial<Reference>;
    if (key === undefined) return value;
    const text = textOf(key);
    return text !== undefined && splice ? spliced(text, splice) : text;
  });
  return format === FORMAT ? checkedWork(work) : undefined;
}
