// The stats of one unit or row.

import type { Field, Side } from "../engine/protocol";
import { edit } from "../state/currentProject";
import { reviseMatchup } from "../state/formEdits";
import { isOverridden } from "../state/matchups";
import { allowingSeveral } from "./changes/fight";
import { renameUnit, unitEntry, unitTable } from "./changes/names";
import { freeUnitName } from "./changes/units";
import { TextBox } from "./controls";
import { type Matchup, guessedField } from "./matchup";
import { Panel } from "./Panel";
import { type Binding, Stat } from "./Stat";
import {
  type Path,
  type Toml,
  type TomlTable,
  isTable,
  removal,
  tableAt,
  text,
  valueAt,
  without,
} from "../toml/values";
import { inWords } from "../toml/words";
import { useListedNames } from "./useListedNames";
import { inFormWords } from "./wording";

const MOST_STATS = 60;

export interface UnitProps {
  matchup: Matchup;
  side: Side;
  path: Path;
}

interface UnitStatsProps extends UnitProps {
  /** Whether its sweeps go by its name, since the side has others. */
  isOneOfSeveral?: boolean;
  /** What it has where it gives nothing: its side's stats, or its row's. */
  inherited?: TomlTable;
  /** Those that have a place of their own in the form. */
  hidden?: string[];
  canSweep?: boolean;
}

/** One field of a unit, which may be written as text such as "4 Goblin". */
export function unitBinding({ matchup, path }: UnitProps, name: string): Binding {
  const entry = valueAt(matchup.root, path);
  const table = unitTable(matchup, entry) ?? {};
  const withField = (table: TomlTable, value: Toml | null) =>
    value === null ? without(table, [name]) : { ...table, [name]: value };
  const set = (value: Toml | null) =>
    reviseMatchup(matchup, JSON.stringify([path, name]), (before) => {
      const old = valueAt(before.root, path);
      const own =
        typeof old === "string"
          ? { path, value: unitEntry(withField(unitTable(before, old) ?? {}, value)) }
          : { path: [...path, name], value };
      return [own, ...(name === "count" ? allowingSeveral(before) : [])];
    });
  return { value: table[name], set };
}

export function UnitName({
  matchup,
  path,
  placeholder = "Name (optional)",
}: Omit<UnitProps, "side"> & { placeholder?: string }) {
  const rename = (name: string) =>
    reviseMatchup(matchup, JSON.stringify([path, "name"]), (before) => renameUnit(before, path, name.trim()));
  return (
    <TextBox
      label="Name"
      placeholder={placeholder}
      value={text(valueAt(matchup.root, [...path, "name"]))}
      onType={rename}
    />
  );
}

export function UnitStats(props: UnitStatsProps) {
  const { matchup, side, path, isOneOfSeveral = false, inherited = {}, hidden = [], canSweep = true } = props;
  const table = unitTable(matchup, valueAt(matchup.root, path)) ?? {};
  const givenName = text(table.name ?? table.unit);
  const unitName = givenName || freeUnitName(matchup, side);
  const sweepKey = (name: string) => {
    const keys = isOneOfSeveral ? [`${side}.${unitName}.${name}`, `unit.${unitName}.${name}`] : [`${side}.${name}`];
    return keys.find((key) => matchup.sweep(key)) ?? keys[0]!;
  };
  // A field that is swept for the whole side has its place there.
  const isElsewhere = (name: string) =>
    name === "name" || hidden.includes(name) || (isOneOfSeveral && matchup.sweep(`${side}.${name}`));
  const fields = matchup.fields(side, { ...inherited, ...table }).filter(({ name }) => !isElsewhere(name));
  const isNeeded = ({ name, required }: Field) =>
    required &&
    ("unit" in table || !matchup.hasRoster(side)) &&
    !(name in inherited) &&
    valueAt(matchup.table, ["both", name]) === undefined;
  const isGiven = ({ name }: Field) =>
    Object.hasOwn(table, name) || Object.hasOwn(inherited, name) || (canSweep && matchup.sweep(sweepKey(name)));
  const listed = useListedNames(fields.filter((field) => isGiven(field) || isNeeded(field)).map(({ name }) => name));
  const remove = (name: string) => {
    listed.remove(name);
    if (Object.hasOwn(table, name)) edit([removal([...path, name])]);
  };

  const stat = (field: Field) => {
    const { name } = field;
    const fallback = inherited[name] ?? tableAt(matchup.table, ["both"])[name];
    const takes =
      field.takesInWords || Object.hasOwn(table, name) || fallback === undefined
        ? field.takes
        : guessedField(name, fallback).takes;
    const isRemovable = Object.hasOwn(inherited, name) ? Object.hasOwn(table, name) : !isNeeded(field);
    const isTyped = isTable(valueAt(matchup.root, path) ?? {});
    return (
      <Stat
        key={name}
        {...{ matchup }}
        field={{
          ...field,
          takes,
          help: isOneOfSeveral ? "" : field.help,
          default: fallback === undefined ? field.default : text(fallback),
        }}
        path={[...path, name]}
        binding={isTyped && name !== "count" ? undefined : unitBinding(props, name)}
        isNew={listed.isNew(name)}
        sweepKey={canSweep ? sweepKey(name) : undefined}
        beforeSweep={[
          ...(isOneOfSeveral && !givenName ? [{ path: [...path, "name"], value: unitName }] : []),
          ...(name === "count" ? allowingSeveral(matchup) : []),
        ]}
        idleReason={
          !isOneOfSeveral && isOverridden(matchup, `${side}.${name}`)
            ? "This changes nothing, since every row gives its own."
            : undefined
        }
        remove={isRemovable ? () => remove(name) : undefined}
      />
    );
  };
  const rest = fields.filter(({ name }) => !listed.has(name));
  return (
    <>
      {fields
        .filter(({ name }) => listed.has(name))
        .slice(0, MOST_STATS)
        .map(stat)}
      <AddStat fields={rest} add={listed.add} />
    </>
  );
}

export function AddStat({
  fields,
  add,
  summary = "Add a stat",
}: {
  fields: Field[];
  add: (name: string) => void;
  summary?: string;
}) {
  // Each choice shuts the list.
  return fields.length === 0 ? null : (
    <Panel key={fields.length} kind="more" summary={summary}>
      {fields.map(({ name, help }) => (
        <button key={name} aria-label={`Add ${inWords(name)}`} onClick={() => add(name)}>
          <b>{inWords(name)}</b> {inFormWords(help).replaceAll("`", "")}
        </button>
      ))}
    </Panel>
  );
}
