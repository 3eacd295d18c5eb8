// A roster's cells, to see and to change.

import { useState } from "preact/hooks";
import type { GridEdit } from "../engine/protocol";
import { freeName, withFile } from "../project/project";
import { Pager, usePage } from "../app/Pager";
import { columnLetters, placeText } from "../results/place";
import { changeProject, edit, project } from "../state/currentProject";
import { matchupIn, revise } from "../state/formEdits";
import { matchups } from "../state/matchups";
import { runner } from "../state/results";
import { isAnotherUnit } from "./changes/names";
import { withCsvCopy, withRowRemoved, withRowRenamed } from "./changes/sheets";
import { TextBox } from "./controls";
import type { Matchup, RosterKey } from "./matchup";
import type { Sheet } from "./sheet";

const ROWS_A_PAGE = 25;
/** A longer file takes a change when its cell is left, and not at each key. */
const MOST_ROWS_TO_FOLLOW_TYPING = 2_000;

/** The cells that the error or the notices name, each as its row and its column's letters. */
function badCells(file: string): Set<string> {
  const problem = runner.error.value?.problem;
  const texts = problem
    ? [problem.place ? placeText(problem.place) : "", ...problem.notes]
    : (runner.result.value?.run.contents.notices.shown ?? []);
  const lines = texts.flatMap((text) => text.split("\n")).filter((line) => ` ${line}`.includes(` ${file}`));
  return new Set(lines.flatMap((line) => /row (\d+), column ([A-Z]+)/.exec(line)?.slice(1).join(" ") ?? []));
}

export function RosterGrid({ matchup, of }: { matchup: Matchup; of: RosterKey }) {
  const sheet = matchup.sheet(of);
  return sheet ? <SheetGrid {...{ matchup, of, sheet }} /> : null;
}

function SheetGrid({ matchup, of, sheet }: { matchup: Matchup; of: RosterKey; sheet: Sheet }) {
  const [filter, setFilter] = useState("");
  const [isWide, setWide] = useState(false);
  // A row that is being changed stays, though it may no longer pass the filter.
  const [typedRow, setTypedRow] = useState<number>();
  const [refusedName, setRefusedName] = useState("");
  const { file, grid, isEditable } = sheet;
  const [[headerRow, headers] = [0, []], ...body] = grid.rows;
  const passes = (cells: string[]) => cells.some((cell) => cell.toLowerCase().includes(filter.trim().toLowerCase()));
  const page = usePage(
    body.filter(([row, cells]) => row === typedRow || passes(cells)),
    ROWS_A_PAGE,
  );
  const bad = badCells(file.name);

  const change = (edits: GridEdit[], mergeKey?: string) =>
    changeProject(withFile(project.value, sheet.edited(edits)), mergeKey);
  const cell = (row: number, column: number, value: string, label: string) => {
    const set = (value: string) => {
      setTypedRow(row);
      const control = JSON.stringify([file.name, row, column]);
      if (row === headerRow || column !== sheet.nameColumn)
        return change([{ kind: "set", row, column, value }], control);
      revise(control, (before) => {
        const all = matchups.value.map((matchup) => matchupIn(before, matchup));
        const [old, name] = [matchupIn(before, matchup), value.trim()];
        const isRefused = of === "units" && isAnotherUnit(old, old.sheet(of)!.uniqueName(row) ?? "", name);
        setRefusedName(isRefused ? name : "");
        return isRefused ? [[]] : withRowRenamed(before, all, old.sheet(of)!, row, name);
      });
    };
    if (!isEditable) return value;
    const width = {
      "--letters": Math.min(
        18,
        Math.max(headers[column]!.length, ...page.items.map(([, cells]) => cells[column]!.length)),
      ),
    };
    return (
      <span style={width}>
        <TextBox {...{ label, value }} onType={set} waitsForChange={body.length > MOST_ROWS_TO_FOLLOW_TYPING} />
      </span>
    );
  };
  const addRow = () => {
    const [last, column] = [body.at(-1)?.[0] ?? headerRow, sheet.nameColumn];
    const value = freeName(sheet.names, (number) => (number > 1 ? `New ${number}` : "New"));
    change([
      { kind: "copyRow", row: last },
      // A first row is no copy of the headers.
      ...(body.length > 0 ? [] : headers).map(
        (_, column) => ({ kind: "set", row: last + 1, column, value: "" }) as const,
      ),
      ...(column < 0 ? [] : [{ kind: "set", row: last + 1, column, value } as const]),
    ]);
    setFilter("");
    page.go(Infinity);
  };
  const addColumn = () =>
    change([
      { kind: "set", row: headerRow, column: headers.length, value: freeName(headers, (number) => `Column ${number}`) },
    ]);
  return (
    <div class={isWide ? "grid wide" : "grid"}>
      {body.length > ROWS_A_PAGE && (
        <TextBox
          label={`Find in ${file.name}`}
          placeholder="Find a row"
          value={filter}
          onType={(typed) => (setFilter(typed), setTypedRow(undefined), page.go(0))}
        />
      )}
      <div class="table" role="region" aria-label={`Cells of ${file.name}`} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {headers.map((header, column) => (
                <th key={column} scope="col">
                  {cell(headerRow, column, header, `Header ${column + 1}`)}
                </th>
              ))}
              {isEditable && <th />}
            </tr>
          </thead>
          <tbody>
            {page.items.map(([row, cells]) => (
              <tr key={row}>
                {cells.map((value, column) => (
                  <td key={column} class={bad.has(`${row + 1} ${columnLetters(column + 1)}`) ? "has-error" : ""}>
                    {cell(row, column, value, `${grid.columnNames[column]} in row ${row + 1}`)}
                  </td>
                ))}
                {isEditable && (
                  <td>
                    <button
                      class="quiet"
                      aria-label={`Remove row ${row + 1}`}
                      onClick={() => edit(...withRowRemoved(project.value, matchups.value, sheet, row))}
                    >
                      ×
                    </button>
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {refusedName && <p class="help warning">Another row is called “{refusedName}”, so this one keeps its name.</p>}
      <Pager page={page} noun="rows" />
      <p class="actions">
        {isEditable ? (
          <>
            <button onClick={addRow}>Add a row</button>
            <button onClick={addColumn}>Add a column</button>
          </>
        ) : (
          <button onClick={() => edit(...withCsvCopy(project.value, matchups.value, sheet))}>Edit a copy as CSV</button>
        )}
        <button class="widen" aria-pressed={isWide} onClick={() => setWide(!isWide)}>
          Widen
        </button>
      </p>
    </div>
  );
}
