// A side's units in their order: a battle's line-up, or a pack.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Side } from "../engine/protocol";
import { edit } from "../state/currentProject";
import { hasError } from "../state/errorPlace";
import { setValue } from "../state/formEdits";
import { removeUnit, unitEntry, unitTable } from "./changes/names";
import { addUnit, moveUnitUp } from "./changes/units";
import { Select, TextBox, ValueBox } from "./controls";
import type { Matchup } from "./matchup";
import { Panel } from "./Panel";
import { type Path, type TomlTable, itemPaths, tableAt, text, valueAt, without } from "../toml/values";
import { inWords } from "../toml/words";
import { UnitName, type UnitProps, UnitStats, unitBinding } from "./UnitStats";

const MOST_UNITS = 40;

const TARGETS: [string, string][] = [
  ["first", "the first foe"],
  ["random", "a random foe"],
  ["weakest", "the weakest foe"],
  ["strongest", "the strongest foe"],
  ["all", "every foe"],
];

interface LineupProps {
  matchup: Matchup;
  side: Side;
  /** Of the side, or of one of its encounters. */
  path: Path;
  /** More buttons, beside those that add a unit. */
  children?: ComponentChildren;
}

export function Lineup({ matchup, side, path, children }: LineupProps) {
  const units = itemPaths(matchup.root, path);
  // One unit shows its sliders from the start: the first, or the one that was added last.
  const [opened, setOpened] = useState(side === "attacker" ? 0 : -1);
  const card = (unit: Path, index: number) => {
    const table = unitTable(matchup, valueAt(matchup.root, unit));
    const tools = (
      <>
        <button
          class="quiet"
          aria-label="Move up"
          disabled={index === 0}
          onClick={() => edit(moveUnitUp(matchup, path, index))}
        >
          ↑
        </button>
        <button
          class="quiet"
          aria-label="Remove this one"
          disabled={units.length === 1}
          onClick={() => edit(removeUnit(matchup, unit))}
        >
          ×
        </button>
      </>
    );
    return (
      <div
        class="card unit-card"
        role="group"
        aria-label={`${inWords(side)} ${index + 1}`}
        key={`${units.length} ${index}`}
      >
        <div class="line">
          <Heading {...{ matchup, side, table }} path={unit} />
          {tools}
        </div>
        {table && <Body {...{ matchup, side, table }} path={unit} isOpen={index === opened} />}
      </div>
    );
  };
  const add = (row?: string) => {
    edit(addUnit(matchup, side, path, row));
    setOpened(row ? -1 : units.length);
  };
  return (
    <>
      {units.slice(0, MOST_UNITS).map(card)}
      {units.length > MOST_UNITS && <p class="help">The rest are under “Text”.</p>}
      <p class="actions">
        <AddUnit {...{ matchup, add }} />
        {children}
      </p>
    </>
  );
}

export function AddUnit({ matchup, add }: { matchup: Matchup; add: (row?: string) => void }) {
  const names = matchup.unitNames;
  return (
    <>
      {names.length > 0 && (
        <Select
          label="Pick a unit"
          value=""
          options={[["", "Pick a unit…"], ...names.map((name): [string, string] => [name, name])]}
          choose={add}
        />
      )}
      <button title={matchup.isBattle ? undefined : "They attack in turn"} onClick={() => add()}>
        {matchup.isBattle ? "Add a unit" : "Add to the pack"}
      </button>
    </>
  );
}

/** Its count, and its name or its row of `units`. */
function Heading({ table, ...unit }: UnitProps & { table?: TomlTable }) {
  const { matchup, path } = unit;
  if (!table) {
    const listed = text(valueAt(matchup.root, path));
    return (
      <TextBox label="Units" placeholder="Such as 4 Goblin" value={listed} onType={(typed) => setValue(path, typed)} />
    );
  }
  const count = matchup.fields("attacker", {}).find(({ name }) => name === "count")!;
  const options = matchup.unitNames.map((name): [string, string] => [name, name]);
  return (
    <>
      <span class="count" title="How many">
        <ValueBox field={count} label="How many" {...unitBinding(unit, "count")} />
      </span>
      {"unit" in table ? (
        <Select
          label="Unit"
          value={text(table.unit)}
          options={options}
          choose={(unit) => setValue(path, unitEntry({ ...table, unit }))}
        />
      ) : (
        <UnitName {...{ matchup, path }} placeholder="Name" />
      )}
    </>
  );
}

function Body({ table, isOpen, ...unit }: UnitProps & { table: TomlTable; isOpen: boolean }) {
  const { matchup, side, path } = unit;
  const row = "unit" in table ? without(matchup.unitRow(text(table.unit)), ["name"]) : {};
  const all = { ...tableAt(matchup.table, ["both"]), ...row, ...table };
  const stats = Object.entries(without({ ...row, ...table }, ["name", "unit", "count", "targets"]));
  const brief = stats.map(([name, value]) => `${name} ${text(value)}`.replace(/[_ ]/g, "\u00a0")).join(" · ");
  const isLacking = matchup
    .fields(side, {})
    .some(({ name, required }) => required && !(name in all) && !matchup.sweep(`${side}.${name}`));
  const isSwept = [side, "unit"].some(
    (owner) => matchup.sweptFields(`${owner}.${text(all.name ?? all.unit)}`).length > 0,
  );
  return (
    <>
      {matchup.isBattle && (
        <label class="line aim">
          Attacks
          <Select
            label="Targets"
            value={text(all.targets ?? "first")}
            options={TARGETS}
            choose={unitBinding(unit, "targets").set}
          />
        </label>
      )}
      <Panel
        kind="unit-stats"
        summary={
          <>
            <b>Stats</b> <span>{brief}</span>
          </>
        }
        isNeeded={isOpen || isSwept || isLacking || hasError(path)}
      >
        {"unit" in table && "name" in table && <UnitName {...unit} />}
        <UnitStats {...unit} isOneOfSeveral inherited={row} hidden={matchup.isBattle ? ["targets"] : []} />
      </Panel>
    </>
  );
}
