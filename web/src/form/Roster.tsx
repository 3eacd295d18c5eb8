// A spreadsheet whose rows are cases or units, and how it is read.

import { useState } from "preact/hooks";
import { freeName, isSheet, isWorkbook } from "../project/project";
import { ChooseFiles } from "../app/ChooseFiles";
import { edit } from "../state/currentProject";
import { picksOf } from "./changes/names";
import { hasLineup, setRoster } from "./changes/units";
import { Chips, Select, TextBox } from "./controls";
import { type Path, appendEdit, items, removal, tableAt, text, valueAt } from "../toml/values";
import { inWords, normalized } from "../toml/words";
import { type Matchup, type RosterKey, SIDES } from "./matchup";
import { Panel } from "./Panel";
import { RosterGrid } from "./RosterGrid";
import { type Binding, bindingOf } from "./Stat";
import { UnitName, UnitStats } from "./UnitStats";
import { useListedNames } from "./useListedNames";

export interface RosterProps {
  matchup: Matchup;
  of: RosterKey;
}

const LABELS = { attacker: "Attackers", defender: "Defenders", rows: "Both sides", units: "Units" };
const MOST_ROWS = 40;
const MADE_OF_SEVERAL = "{}";

const sheetsOf = ({ files }: Matchup) => files.map(({ name }) => name).filter(isSheet);
const asOptions = (names: string[]) => names.map((name): [string, string] => [name, name]);

/** Once there is a spreadsheet, each roster has the list of them in place of this. */
export const ChooseRoster = ({ matchup, of, label }: RosterProps & { label: string }) =>
  sheetsOf(matchup).length === 0 && <ChooseFiles label={label} rosterOf={of} />;

export function Roster({ matchup, of }: RosterProps) {
  const [sheets, file] = [sheetsOf(matchup), matchup.rosterFile(of)];
  const isLineup =
    hasLineup(matchup, of) || SIDES.some((side) => side === of && matchup.encounterPaths(side).length > 0);
  if (!file && (sheets.length === 0 || isLineup)) return null;
  const isNeeded = of === "units" && file !== "" && SIDES.some((side) => matchup.sheet(side)?.gives("units"));
  const choices = sheets.map((name): [string, string] => [name, of === "units" ? name : `Each row of ${name}`]);
  return (
    <div class={file ? "roster card" : "roster"} role="group" aria-label={`Roster of ${LABELS[of].toLowerCase()}`}>
      <div class="line">
        <Select
          label={LABELS[of]}
          value={file}
          options={isNeeded ? choices : [["", "No spreadsheet"], ...choices]}
          choose={(name) => edit(setRoster(matchup, of, name))}
        />
        {!file && <ChooseFiles label="Add…" rosterOf={of} />}
      </div>
      {file && <RosterGrid key={`grid ${file}`} {...{ matchup, of }} />}
      {file && <RosterOptions key={file} {...{ matchup, of }} />}
    </div>
  );
}

export function RowsRoster({ matchup }: { matchup: Matchup }) {
  const rows = valueAt(matchup.table, ["sweep", "rows"]);
  if (typeof rows === "object") return <section class="help">Rows that set both sides are under “Text”.</section>;
  if (rows === undefined && sheetsOf(matchup).length === 0) return null;
  return (
    <Panel summary="Both sides from one spreadsheet" isNeeded={rows !== undefined}>
      <Roster matchup={matchup} of="rows" />
      <p class="help">Each row sets both, under headers such as “defender.health”.</p>
    </Panel>
  );
}

/** The units that a battle's sides pick from. */
export function UnitsRoster({ matchup }: { matchup: Matchup }) {
  const rows = matchup.rowPaths("units");
  if (!matchup.isBattle && !("units" in matchup.table)) return null;
  const row = (path: Path, index: number) => {
    const name = text(tableAt(matchup.root, path).name);
    const isPicked = picksOf(matchup, name).length > 0;
    return (
      <Panel kind="card" key={`${rows.length} ${index}`} summary={name}>
        <UnitName {...{ matchup, path }} placeholder="Name" />
        <UnitStats {...{ matchup, path }} side="attacker" isOneOfSeveral canSweep={false} />
        <button class="quiet" disabled={isPicked} onClick={() => edit([removal(path)])}>
          {isPicked ? "To remove it, take it out of its line-up" : "Remove this one"}
        </button>
      </Panel>
    );
  };
  const copy = () => ({
    ...tableAt(matchup.root, rows.at(-1)!),
    name: freeName(matchup.unitNames, (number) => `Unit ${number}`),
  });
  return (
    <section aria-label="Units to pick from">
      <h2>Units to pick from</h2>
      {rows.length === 0 && <Roster matchup={matchup} of="units" />}
      {rows.slice(0, MOST_ROWS).map(row)}
      <p class="actions">
        {rows.length > 0 ? (
          <button onClick={() => edit([appendEdit(matchup.root, matchup.to("units"), copy())])}>
            Add a kind of unit
          </button>
        ) : (
          <ChooseRoster matchup={matchup} of="units" label="Spreadsheet of units…" />
        )}
      </p>
      {!("units" in matchup.table) && <p class="help">Each side can pick its units by name from a spreadsheet.</p>}
    </section>
  );
}

function RosterOptions({ matchup, of }: RosterProps) {
  const option = (...steps: Path) => bindingOf(matchup, matchup.to("roster", of, ...steps));
  const grid = matchup.sheet(of)?.grid;
  const headers = grid?.columnNames ?? [];
  const listed = useListedNames(Object.keys(tableAt(option("columns").value, [])));
  const rest = [...new Set(["name", ...matchup.rosterFields(of)])].filter((name) => !listed.has(name));
  const [sheet, ignored, badRows] = [option("sheet"), option("ignore"), option("bad_rows")];
  const skips = normalized(badRows.value) === "skip";
  return (
    <Panel kind="more" summary="How it is read" isNeeded={option().value !== undefined || !grid}>
      {isWorkbook(matchup.rosterFile(of)) && (
        <label class="pair">
          Sheet
          {grid ? (
            <Select
              label="Sheet"
              value={text(sheet.value)}
              options={[["", "The one that fits"], ...asOptions(grid.sheets)]}
              choose={(name) => sheet.set(name || null)}
            />
          ) : (
            <TextBox
              label="Sheet"
              placeholder="The one that fits"
              value={text(sheet.value)}
              onType={(name) => sheet.set(name.trim() || null)}
            />
          )}
        </label>
      )}
      <p class="help">A column is read as the stat that its header names, or as you say here.</p>
      {listed.names.map((name) => (
        <ColumnChoice key={name} {...{ name, headers }} {...option("columns", name)} />
      ))}
      <Select
        label="Name a stat's column"
        value=""
        options={[["", "Name a stat's column…"], ...rest.map((name): [string, string] => [name, inWords(name)])]}
        choose={listed.add}
      />
      <p class="help">Columns to leave out:</p>
      <Chips
        label="Columns to leave out"
        names={headers}
        wordsOf={text}
        value={ignored.value}
        set={(names) => ignored.set(items(names ?? []).length > 0 ? names : null)}
      />
      <label class="line">
        <input type="checkbox" checked={skips} onChange={() => badRows.set(skips ? null : "skip")} />
        Skip rows that cannot be played
      </label>
    </Panel>
  );
}

/** One of the headers, or text that is made of several cells. */
function ColumnChoice({ name, headers, value, set }: Binding & { name: string; headers: string[] }) {
  const [label, written] = [`Column of ${inWords(name)}`, text(value)];
  const [isTyped, setTyped] = useState(written.includes("{"));
  const choose = (header: string) => {
    setTyped(header === MADE_OF_SEVERAL);
    set(header === MADE_OF_SEVERAL ? `{${written || (headers[0] ?? "")}}` : header || null);
  };
  const options: [string, string][] = [
    ["", "Choose a column…"],
    ...asOptions(headers),
    [MADE_OF_SEVERAL, "Several cells together…"],
  ];
  return (
    <div class="pair">
      {inWords(name)}
      <Select {...{ label, options, choose }} value={isTyped || written.includes("{") ? MADE_OF_SEVERAL : written} />
      {(isTyped || written.includes("{")) && (
        <TextBox
          label={`Cells of ${inWords(name)}`}
          placeholder="{Dice}d{Sides} + {Bonus}"
          value={written}
          onType={(typed) => set(typed.trim() || null)}
        />
      )}
    </div>
  );
}
