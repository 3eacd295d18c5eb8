// Giving a matchup damage, and letting the defenders strike back.

import type { MatchupKey, Side } from "../../engine/protocol";
import { type Matchup, SIDES, firstSwept, otherSide } from "../matchup";
import {
  type Edit,
  type Path,
  type Toml,
  type TomlTable,
  items,
  removal,
  tableAt,
  text,
  valueAt,
} from "../../toml/values";
import { removeSweeps } from "./sweeps";

export const DEFAULT_DAMAGE = "d8+2";
export const DEFAULT_HEALTH = 40;
/** What each unit needs under an order of turns. */
const NEEDED_FOR_ORDER: Record<string, [string, Toml]> = { initiative: ["initiative", "d20"], speed: ["seconds", 1] };

const keyNames = ({ catalogue }: Matchup, test: (key: MatchupKey) => boolean) =>
  catalogue.matchupKeys.filter(test).map(({ name }) => name);

/** All that a side's first unit has, wherever that is written. */
function firstUnit(matchup: Matchup, side: Side): TomlTable {
  const swept = matchup
    .sweptFields(side)
    .map((name) => [name, firstSwept(valueAt(matchup.root, matchup.sweep(`${side}.${name}`)!))]);
  const own = tableAt(matchup.root, matchup.tables(side)[0]!);
  return {
    ...tableAt(matchup.table, ["both"]),
    ...own,
    ...matchup.firstRow(side),
    ...(Object.fromEntries(swept) as TomlTable),
  };
}

/** Gives a side these stats, where it has none of their names. */
function fillMissingStats(matchup: Matchup, side: Side, stats: TomlTable): Edit[] {
  const shared = { ...tableAt(matchup.table, ["both"]), ...matchup.firstRow(side) };
  const isGiven = (path: Path, key: string) =>
    valueAt(matchup.root, [...path, key]) !== undefined || key in shared || matchup.sweep(`${side}.${key}`);
  return matchup
    .tables(side)
    .flatMap((path) =>
      Object.entries(stats).flatMap(([key, value]) => (isGiven(path, key) ? [] : [{ path: [...path, key], value }])),
    );
}

export const addDamage = (matchup: Matchup): Edit[] => [
  ...fillMissingStats(matchup, "attacker", { damage: DEFAULT_DAMAGE }),
  ...fillMissingStats(matchup, "defender", { health: DEFAULT_HEALTH }),
];

/** Each side starts with the other's stats for its new role. What a battle refuses goes. */
export function startBattle(matchup: Matchup): Edit[] {
  const refused = [...keyNames(matchup, ({ duel }) => !duel), "order"];
  const removals = [
    ...refused.map((key) => removal(matchup.to(key))),
    ...(items(matchup.root.matchup).length === 1 ? [removal(["attacks"])] : []),
    ...removeSweeps(matchup, [...refused, "attacker.weight"]),
  ];
  // The sides of a battle that was switched off have all that they need.
  if (matchup.takesBothRoles) return [{ path: matchup.to(matchup.battleKey), value: true }, ...removals];
  const [attacker, defender] = SIDES.map((side) => firstUnit(matchup, side));
  const basics = { damage: attacker!.damage ?? DEFAULT_DAMAGE, health: defender!.health ?? DEFAULT_HEALTH };
  const mirrored = (side: Side) => {
    const isOfRole = (key: string) => matchup.roleFields(otherSide(side)).some(({ name }) => name === key);
    const others = Object.entries((side === "attacker" ? defender : attacker)!);
    const stats = others.filter(([key]) => isOfRole(key) && !["name", "count", "weight"].includes(key));
    return fillMissingStats(matchup, side, { ...Object.fromEntries(stats), ...basics });
  };
  const inARow = matchup.table.defenders;
  return [
    { path: matchup.to("battle"), value: true },
    ...matchup.tables("attacker").map((path) => removal([...path, "weight"])),
    ...(inARow === undefined ? [] : [{ path: [...matchup.tables("defender")[0]!, "count"], value: inARow }]),
    ...removals,
    ...SIDES.flatMap(mirrored),
  ];
}

/** With `battle = false`, the sides keep the stats of both roles for the next time. */
export const endBattle = (matchup: Matchup): Edit[] => [
  { path: matchup.to(matchup.battleKey), value: false },
  ...["rounds", "defender_luck"].map((key) => removal(matchup.to(key))),
  ...removeSweeps(
    matchup,
    keyNames(matchup, ({ oneWay }) => !oneWay),
  ),
];

/** The key `duel` takes only one unit a side, so it becomes `battle` before there are more. */
export function allowingSeveral(matchup: Matchup): Edit[] {
  const renamed = (from: Path | undefined) => {
    const value = from && valueAt(matchup.root, from);
    return from && value !== undefined ? [{ path: from.with(-1, "battle"), value, from }] : [];
  };
  return [matchup.to("duel"), matchup.sweep("duel")].flatMap(renamed);
}

/** Units that have no initiative or seconds get some, where the order goes by that. */
export function setTurnOrder(matchup: Matchup, order: Toml | null): Edit[] {
  const [field, value] = NEEDED_FOR_ORDER[text(order ?? "")] ?? [];
  const isNeeded =
    field !== undefined &&
    valueAt(matchup.table, ["both", field]) === undefined &&
    !matchup.sheet("units")?.gives(field);
  return [
    { path: matchup.to(matchup.battleKey), value: order ?? true },
    ...(isNeeded ? [{ path: matchup.to("both", field), value: value! }] : []),
  ];
}
