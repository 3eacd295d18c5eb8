// Changing the game. What the new one takes stays where it is, and the rest is set aside for going back.

import { parseToml } from "../../../generated/engine";
import { callEngine } from "../../engine/call";
import type { Problem, Project, Side } from "../../engine/protocol";
import type { SetAside } from "../../project/work";
import { withEdits } from "../../toml/edit";
import { relocated } from "../../toml/relocate";
import { Matchup, ROSTER_KEYS, type RosterKey, SIDES, otherSide } from "../matchup";
import {
  type Edit,
  type Path,
  type TomlTable,
  isSame,
  items,
  removal,
  tableAt,
  text,
  valueAt,
} from "../../toml/values";
import { splitKey } from "../../toml/words";
import { DEFAULT_DAMAGE } from "./fight";
import { removeSweeps } from "./sweeps";

export interface GameChange {
  edits: Edit[];
  setAside: SetAside[];
}

export interface NewGame {
  rules: string;
  /** A matchup of it, whose stats stand in for those that are lacking. */
  starter: TomlTable;
  /** All that earlier changes set aside. */
  setAside?: SetAside[];
  /** Other edits to make, which going back takes back too. */
  also?: Edit[];
}

const MOST_ATTEMPTS = 30;
const MOST_SET_ASIDE = 40;

/** Two games may mean different things by one name, so the engine is asked until it takes what is left. */
export function changeGame(project: Project, matchup: Matchup, game: NewGame): GameChange {
  const earlier = game.setAside ?? [];
  const isOf = (rules: string) => (entry: SetAside) =>
    entry.rules === rules && isSame(pathNow(entry.matchup, entry, matchup.root), matchup.path);
  const plan = new Plan(matchup, game, earlier.findLast(isOf(game.rules)));
  for (let attempt = 1; ; attempt++) {
    const { edits, undoing } = plan.change();
    const next = withEdits(project, edits) ?? project;
    const reply = callEngine("trace", { project: next, case: 1 });
    if ("problem" in reply && attempt < MOST_ATTEMPTS && plan.adjustFor(reply.problem)) continue;

    const rules = text(matchup.table.rules);
    const matchups = parseToml(next.scenario.text)?.matchup ?? [];
    const others = earlier.filter((entry) => !isOf(rules)(entry)).slice(1 - MOST_SET_ASIDE);
    return { edits, setAside: [...others, { rules, matchup: matchup.path, edits: undoing, matchups }] };
  }
}

const pathNow = (path: Path, { matchups }: SetAside, root: TomlTable) => relocated(path, { matchup: matchups }, root);

class Plan {
  /** An empty matchup of the new game. */
  private next: Matchup;
  /** Stats that the new game has a name for, and refused all the same. */
  private refused = new Set<string>();
  /** The starter's stats that clash with the scenario's own. */
  private withheld = new Set<string>();
  /** Those of them that the game could not do without after all. */
  private needed = new Set<string>();
  private ignored = new Map<RosterKey, string[]>();
  private lostRosters = new Set<string>();
  private needsDamage = false;

  constructor(
    private old: Matchup,
    private game: NewGame,
    private earlier?: SetAside,
  ) {
    const kind: TomlTable = old.takesBothRoles ? { battle: old.isBattle } : {};
    this.next = new Matchup({ matchup: { rules: game.rules, ...kind } }, ["matchup"], old.catalogue, old.files);
  }

  change(): { edits: Edit[]; undoing: Edit[] } {
    const { old, game } = this;
    const ignoring = [...this.ignored]
      .filter(([key]) => !this.lostRosters.has(key))
      .map(([key, headers]) => {
        const path = old.to("roster", key, "ignore");
        return { path, value: [...items(valueAt(old.root, path)), ...headers] };
      });
    const lost = [old.to("edition"), ...this.lostStats(), ...this.lostColumns()].map(removal);
    const removals = [...(game.also ?? []), ...lost, ...removeSweeps(old, this.lostSweeps())];
    const restored = this.earlier ? restorations(old.root, this.earlier, removals) : [];
    const filled = SIDES.flatMap((side) => this.filled(side, restored.length > 0));
    const before = ({ path }: Edit): Edit => ({ path, value: valueAt(old.root, path) ?? null });
    return {
      edits: [{ path: old.to("rules"), value: game.rules }, ...removals, ...ignoring, ...filled, ...restored],
      undoing: [...removals.map(before).filter(({ value }) => value !== null), ...ignoring.map(before)],
    };
  }

  /** Says whether it found something more to give up. */
  adjustFor({ message, place }: Problem): boolean {
    const { old, withheld, needed } = this;
    const named = message.split(/\W+/);
    const { scripted, duellist } = old.catalogue;
    const isOwn = (name: string) =>
      ![...scripted.attacker, ...scripted.defender, ...duellist].some((it) => it.name === name);
    const isKept = (name: string) => isOwn(name) && this.isTaken(undefined, name);
    const isCompared = (name: string) =>
      SIDES.some((side) => name in old.firstRow(side) || old.sweep(`${side}.${name}`));
    const isWritten = (name: string) => old.statTables.some(({ path }) => name in tableAt(old.root, path));
    const fills = SIDES.flatMap((side) => this.filled(side, false)).map(({ path }) => String(path.at(-1)));

    const missed = named.find((name) => withheld.has(name));
    const filled = named.find((name) => fills.includes(name) && !needed.has(name));
    const kept = named.find((name) => isKept(name) && (isWritten(name) || isCompared(name)));
    if (missed) return withheld.delete(missed) && Boolean(needed.add(missed));
    // What tells the cases apart comes before the starter's stats, and those before any other.
    if (filled && (!kept || isCompared(kept))) return Boolean(withheld.add(filled));
    if (place && "row" in place) return this.leaveOut(place.file, place.column - 1);
    if (kept) return this.refuse(kept);
    const lacksDamage = !this.needsDamage && named.includes("damage");
    this.needsDamage ||= lacksDamage;
    return lacksDamage;
  }

  private refuse(name: string): true {
    this.refused.add(name);
    for (const key of ROSTER_KEYS) {
      const header = this.old.sheet(key)?.headerOf(name);
      if (header) this.ignored.set(key, [...(this.ignored.get(key) ?? []), header]);
    }
    return true;
  }

  /** Leaves out a roster's column, or if that was tried, the roster. */
  private leaveOut(file: string, column: number): boolean {
    const isThat = (key: RosterKey) => this.old.rosterFile(key) && file.startsWith(this.old.rosterFile(key));
    const keys = ROSTER_KEYS.filter((key) => isThat(key) && !this.lostRosters.has(key));
    for (const key of keys) {
      const [sheet, ignored] = [this.old.sheet(key), this.ignored.get(key) ?? []];
      const header = sheet?.grid.columnNames[column];
      if (header === undefined || ignored.includes(header) || column === sheet?.nameColumn) this.lostRosters.add(key);
      else this.ignored.set(key, [...ignored, header]);
    }
    return keys.length > 0;
  }

  private fieldOf = (side: Side | undefined, name: string) =>
    (side ? [side] : SIDES).flatMap((side) => this.next.fields(side, {})).find((field) => field.name === name);

  private isTaken(side: Side | undefined, name: string): boolean {
    // A formula may read any stat.
    const inFormulas =
      JSON.stringify(this.old.table)
        .match(/"=[^"]*"/g)
        ?.join()
        .split(/\W/) ?? [];
    return (
      !this.refused.has(name) &&
      (["name", "unit", "units", ...inFormulas].includes(name) || this.fieldOf(side, name) !== undefined)
    );
  }

  private lostStats = (): Path[] =>
    this.old.statTables.flatMap(({ path, side }) =>
      Object.keys(tableAt(this.old.root, path)).flatMap((name) => (this.isTaken(side, name) ? [] : [[...path, name]])),
    );

  private lostColumns = (): Path[] =>
    ROSTER_KEYS.flatMap((key) =>
      Object.keys(tableAt(this.old.table, ["roster", key, "columns"]))
        .filter((name) => !this.isTaken(undefined, name.split(".").at(-1)!))
        .map((name) => this.old.to("roster", key, "columns", name)),
    );

  private lostSweeps(): string[] {
    const isLost = (key: string) => {
      const { scope, field } = splitKey(key);
      const isOfUnits = field !== "" && [...SIDES, "both", "unit"].includes(scope);
      const side = SIDES.find((side) => side === scope);
      return isOfUnits ? !this.isTaken(side, field) : key === "edition" || this.lostRosters.has(key);
    };
    return this.old.sweeps.map(([key]) => key).filter(isLost);
  }

  /** The starter's stats that a side lacks. What comes back was whole, so it needs only those that must be given. */
  private filled(side: Side, isComingBack: boolean): Edit[] {
    const { old, next } = this;
    const roles = next.takesBothRoles ? [otherSide(side), side] : [side];
    const damage = this.needsDamage && roles.includes("attacker") ? { damage: DEFAULT_DAMAGE } : {};
    const stats = Object.assign(damage, ...roles.map((role) => this.startingStats(role))) as TomlTable;
    const isWanted = (name: string) => {
      const field = this.fieldOf(side, name);
      // Such a stat could have been given before, so it was left out on purpose.
      const wasOptional = field?.default !== null && old.fields(side, {}).some((own) => own.name === name);
      return !this.withheld.has(name) && (isComingBack ? field?.required : !wasOptional);
    };
    const isIgnored = (name: string) => this.ignored.get(side)?.includes(old.sheet(side)?.headerOf(name) ?? "");
    const isCompared = (name: string) =>
      old.sweep(`${side}.${name}`) ?? (!this.lostRosters.has(side) && name in old.firstRow(side) && !isIgnored(name));
    const isGiven = (path: Path, name: string) =>
      this.isTaken(side, name) &&
      (isCompared(name) || [path, old.to("both")].some((at) => name in tableAt(old.root, at)));
    // Units that are listed by name get them from `both`.
    const paths = "units" in old.table || old.encounterPaths(side).length > 0 ? [old.to("both")] : old.tables(side);
    return paths.flatMap((path) =>
      Object.entries(stats).flatMap(([name, value]) =>
        isWanted(name) && !isGiven(path, name) ? [{ path: [...path, name], value }] : [],
      ),
    );
  }

  /** A script that has no starter gets a 1 for each stat that it reads. */
  private startingStats(role: Side): TomlTable {
    const needed = this.next.ruleset ? [] : this.next.roleFields(role).filter(({ required }) => required);
    const all = Object.entries(tableAt(this.game.starter, [role])).filter(([key]) => key !== "count");
    // A stat with a default, such as a chance to dodge, would change the figures unasked. It comes only for want of others.
    const main = all.filter(([name]) => (this.fieldOf(role, name)?.default ?? null) === null);
    const given = main.length > 0 ? main : all;
    return Object.fromEntries([...needed.map(({ name }) => [name, 1] as const), ...given]);
  }
}

/** Charts and tables go after those that stay. A unit or a row that has since gone gets nothing. */
function restorations(root: TomlTable, earlier: SetAside, removals: Edit[]): Edit[] {
  const within = (key: string, edits: Edit[]) => edits.filter(({ path }) => path[0] === key);
  const charts = ["chart", "table"].flatMap((list) => {
    const staying = items(root[list]).length - within(list, removals).length;
    return within(list, earlier.edits)
      .reverse()
      .map(({ value }, index) => ({ path: [list, staying + index], value }));
  });
  const stats = within("matchup", earlier.edits).flatMap(({ path: then, value }) => {
    const path = pathNow(then, earlier, root);
    return path ? [{ path, value }] : [];
  });
  // A title that the user has set since stays.
  const title = within("title", removals).length > 0 ? within("title", earlier.edits) : [];
  return [...title, ...stats, ...charts];
}
