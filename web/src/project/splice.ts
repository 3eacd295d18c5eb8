// The difference between two texts, as one replacement.

export interface Splice {
  from: number;
  to: number;
  insert: string;
}

/** Replaces what lies between their common start and their common end. */
export function spliceBetween(old: string, next: string): Splice {
  const shorter = Math.min(old.length, next.length);
  let start = 0;
  while (start < shorter && old[start] === next[start]) start++;
  let end = 0;
  while (start + end < shorter && old[old.length - 1 - end] === next[next.length - 1 - end]) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}

export const spliced = (text: string, { from, to, insert }: Splice) => text.slice(0, from) + insert + text.slice(to);
