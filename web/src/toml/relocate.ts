// Finding a place again, after the items of its lists were moved, renamed, added or removed.

import { type Path, type Toml, isTable, items, text, valueAt } from "./values";

/** Where what stood at a path in `then` stands in `now`. Gives nothing if the item that held it is gone. */
export function relocated(path: Path, then: Toml | undefined, now: Toml | undefined): Path | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  if (typeof step === "string" && !Array.isArray(now)) {
    const inner = relocated(rest, valueAt(then, [step]), valueAt(now, [step]));
    return inner && (now === undefined || isTable(now)) ? [step, ...inner] : undefined;
  }
  // A single table may since have become a list, or the other way round.
  const [index, within] = typeof step === "number" ? [step, rest] : [0, path];
  const found = indexNow(index, items(then), items(now));
  const inner = found === undefined ? undefined : relocated(within, items(then)[index], items(now)[found]);
  return inner && (Array.isArray(now) ? [found!, ...inner] : inner);
}

const identity = (item: Toml) => text(valueAt(item, ["name"]) ?? valueAt(item, ["unit"]) ?? item);

/** Items are paired by name. The rest were renamed, and keep their order, unless some of them may have been removed. */
function indexNow(index: number, then: Toml[], now: Toml[]): number | undefined {
  const free = now.map((item, at) => ({ at, identity: identity(item) }));
  const paired = then.map((item) => {
    const place = free.findIndex((other) => other.identity === identity(item));
    return place < 0 ? undefined : free.splice(place, 1)[0]!.at;
  });
  const unpaired = [...paired.keys()].filter((at) => paired[at] === undefined);
  return paired[index] ?? (free.length >= unpaired.length ? free[unpaired.indexOf(index)]?.at : undefined);
}
