// One side: its units, the rows or encounters that are compared, and its roster.

import type { Side } from "../engine/protocol";
import { edit } from "../state/currentProject";
import { addDamage } from "./changes/fight";
import { addUnit, compareOneMore, compareSeveral, removeCompared } from "./changes/units";
import { AddUnit, Lineup } from "./Lineup";
import type { Matchup } from "./matchup";
import { ChooseRoster, Roster } from "./Roster";
import { Stat } from "./Stat";
import { type Path, isTable, items, tableAt, valueAt, without } from "../toml/values";
import { inWords } from "../toml/words";
import { UnitName, UnitStats } from "./UnitStats";

const MOST_COMPARED = 12;

interface SideProps {
  matchup: Matchup;
  side: Side;
}

export function SideForm({ matchup, side }: SideProps) {
  const listed = items(matchup.table[side]);
  const [rows, encounters] = [matchup.rowPaths(side), matchup.encounterPaths(side)];
  const hasRoster = matchup.hasRoster(side);
  const hasEncounters = encounters.length > 0 || matchup.sheet(side)?.gives("units") === true;
  const hasSeveral = listed.length > 1 || listed.some((unit) => !isTable(unit) || "unit" in unit);
  const isLineup =
    rows.length + encounters.length === 0 && (hasSeveral || (matchup.isBattle && !hasRoster && listed.length > 0));
  const hasHealth =
    hasRoster ||
    matchup.takesBothRoles ||
    matchup.sweep("defender.health") ||
    [matchup.to("both"), ...matchup.tables(side)].some(
      (path) => valueAt(matchup.root, [...path, "health"]) !== undefined,
    );
  const compared = (path: Path, index: number) => (
    <div
      class="card"
      role="group"
      aria-label={`${rows.length > 0 ? "Row" : "Encounter"} ${index + 1}`}
      key={`${rows.length + encounters.length} ${index}`}
    >
      {rows.length > 0 ? (
        <ComparedRow {...{ matchup, side, path }} />
      ) : (
        <Encounter {...{ matchup, side, path, index }} />
      )}
      <button class="quiet" onClick={() => edit(removeCompared(matchup, side, index))}>
        {rows.length > 0 ? "Remove this one" : "Remove this encounter"}
      </button>
    </div>
  );
  const path = matchup.tables(side)[0]!;
  const actions = (
    <>
      {side === "defender" && !hasHealth && (
        <button onClick={() => edit(addDamage(matchup))}>Add damage and health</button>
      )}
      {rows.length + encounters.length > 0 && (
        <button onClick={() => edit(compareOneMore(matchup, side))}>Compare one more</button>
      )}
      {!hasRoster && (matchup.isBattle || !isLineup) && (
        <button onClick={() => edit(compareSeveral(matchup, side))}>Compare several</button>
      )}
      {!hasSeveral && <ChooseRoster matchup={matchup} of={side} label="Spreadsheet…" />}
    </>
  );
  return (
    <section aria-label={inWords(side)}>
      <h2>{matchup.isBattle ? `${inWords(side)}s` : inWords(side)}</h2>
      <Roster matchup={matchup} of={side} />
      {isLineup ? (
        <>
          {hasRoster && (
            <p class="help warning">Each row sets its stats for all of these units, in place of their own.</p>
          )}
          <SweptForAll {...{ matchup, side }} />
          <Lineup {...{ matchup, side }} path={matchup.to(side)}>
            {actions}
          </Lineup>
        </>
      ) : (
        <>
          {hasRoster && <p class="help">For every {hasEncounters ? "unit" : "row"} that does not give its own:</p>}
          {!hasRoster && <UnitName {...{ matchup, path }} />}
          <UnitStats {...{ matchup, side, path }} />
          {[...rows, ...encounters].slice(0, MOST_COMPARED).map(compared)}
          {rows.length + encounters.length > MOST_COMPARED && <p class="help">The rest are under “Text”.</p>}
          <p class="actions">
            {!hasRoster && (side === "attacker" || matchup.isBattle) && (
              <AddUnit matchup={matchup} add={(row) => edit(addUnit(matchup, side, matchup.to(side), row))} />
            )}
            {actions}
          </p>
        </>
      )}
    </section>
  );
}

function ComparedRow({ matchup, side, path }: SideProps & { path: Path }) {
  const shared = without(tableAt(matchup.root, matchup.tables(side)[0]!), ["name"]);
  return (
    <>
      <UnitName {...{ matchup, path }} />
      <UnitStats {...{ matchup, side, path }} isOneOfSeveral inherited={shared} />
    </>
  );
}

function Encounter({ index, ...lineup }: SideProps & { path: Path; index: number }) {
  return (
    <>
      <h3>Encounter {index + 1}</h3>
      <Lineup {...lineup} />
    </>
  );
}

/** The fields that are swept for every unit of a line-up at once. */
function SweptForAll({ matchup, side }: SideProps) {
  const fields = matchup.fields(side, {}).filter(({ name }) => matchup.sweep(`${side}.${name}`));
  return fields.length === 0 ? null : (
    <>
      <p class="help">For all of them:</p>
      {fields.map((field) => (
        <Stat
          key={field.name}
          {...{ matchup, field }}
          path={matchup.to("both", field.name)}
          sweepKey={`${side}.${field.name}`}
        />
      ))}
    </>
  );
}
