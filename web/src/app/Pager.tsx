// A long list, a page at a time.

import { useState } from "preact/hooks";

export interface Page<T> {
  items: T[];
  /** The place of its first item, from 0. */
  first: number;
  size: number;
  total: number;
  /** Turns to the page that holds the item at this place, or to the last. */
  go: (place: number) => void;
}

export function usePage<T>(all: T[], size: number): Page<T> {
  const [place, go] = useState(0);
  const first = Math.floor(Math.max(0, Math.min(place, all.length - 1)) / size) * size;
  return { items: all.slice(first, first + size), first, size, total: all.length, go };
}

export function Pager<T>({ page: { items, first, size, total, go }, noun }: { page: Page<T>; noun: string }) {
  const number = (count: number) => count.toLocaleString("en");
  return total <= size ? null : (
    <p class="actions pager">
      <button aria-label={`Previous ${noun}`} disabled={first === 0} onClick={() => go(first - size)}>
        ‹
      </button>
      <span class="help">
        {number(first + 1)} to {number(first + items.length)} of {number(total)} {noun}
      </span>
      <button aria-label={`Next ${noun}`} disabled={first + size >= total} onClick={() => go(first + size)}>
        ›
      </button>
    </p>
  );
}
