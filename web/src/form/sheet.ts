// A roster's file, as the form sees it: its grid, and which column gives which stat.

import { editCsv, gridAsCsv, readGrid } from "../../generated/engine";
import type { Grid, GridEdit, GridRequest } from "../engine/protocol";
import type { ProjectFile, TextFile } from "../project/project";
import { type TomlTable, items, tableAt, text } from "../toml/values";
import { normalized } from "../toml/words";
import { fromTyped } from "./values";

const HEALTH_HEADERS = ["hp", "hitpoints"];

const spelling = (header: string) => normalized(header).replace(/[_.]/g, "").replace("armour", "armor");

/** The last reading of each file. One that cannot be read has no grid, and the run says why. */
const readings = new WeakMap<ProjectFile, { query: string; grid?: Grid }>();

function gridOf(request: GridRequest): Grid | undefined {
  const [query, last] = [JSON.stringify([request.sheet, request.known]), readings.get(request.file)];
  if (last?.query === query) return last.grid;
  let grid;
  try {
    grid = readGrid(request);
  } catch {
    grid = undefined;
  }
  readings.set(request.file, { query, grid });
  return grid;
}

export class Sheet {
  private constructor(
    private request: GridRequest,
    readonly grid: Grid,
    private options: TomlTable,
  ) {}

  /** `options` are the roster's, and `fields` all that it may give. */
  static read(file: ProjectFile, options: TomlTable, fields: string[]): Sheet | undefined {
    const named = [...Object.values(tableAt(options, ["columns"])), ...items(options.ignore)].map(text);
    const known = [...new Set(["name", "units", ...HEALTH_HEADERS, ...fields, ...named])].sort();
    const request = { file, sheet: options.sheet === undefined ? null : text(options.sheet), known };
    const grid = gridOf(request);
    return grid?.rows.length ? new Sheet(request, grid, options) : undefined;
  }

  get file(): ProjectFile {
    return this.request.file;
  }

  get rows(): string[][] {
    return this.grid.rows.slice(1).map(([, cells]) => cells);
  }

  get names(): string[] {
    return this.rows.map(this.readerOf("name")).filter(Boolean);
  }

  /** A row's name, unless another row has it too. */
  uniqueName(row: number): string | undefined {
    const name = this.grid.rows.find(([number]) => number === row)?.[1][this.nameColumn];
    return this.names.filter((other) => other === name).length === 1 ? name : undefined;
  }

  /** -1 if no single column has the names. */
  get nameColumn(): number {
    const named = text(tableAt(this.options, ["columns"]).name);
    return named ? this.column(named) : this.ownColumn("name");
  }

  /** Whether its cells can be changed where they stand. */
  get isEditable(): boolean {
    return this.grid.delimiter !== null && "text" in this.file;
  }

  gives(field: string): boolean {
    return Object.hasOwn(tableAt(this.options, ["columns"]), field) || this.ownColumn(field) >= 0;
  }

  /** The header that gives a field by itself. */
  headerOf = (field: string): string | undefined => this.grid.columnNames[this.ownColumn(field)];

  /** What a row gives of these fields. A remark in brackets, as in `15 (plates)`, is left out. */
  stats(row: string[] | undefined, fields: string[]): TomlTable {
    const entries = fields.flatMap((field) => {
      const cell = this.readerOf(field)(row ?? []).replace(/(?<=\d) \(.*\)$/, "");
      const value = fromTyped(cell.replace(/^(\d+),(\d\d?)$/, "$1.$2"), { kind: "dice" });
      return value === null ? [] : [[field, value] as const];
    });
    return Object.fromEntries(entries);
  }

  rowNamed(name: string): string[] | undefined {
    const nameOf = this.readerOf("name");
    return this.rows.find((row) => normalized(nameOf(row)) === normalized(name));
  }

  edited(edits: GridEdit[]): TextFile {
    const file = this.file as TextFile;
    return { ...file, text: edits.reduce((text, edit) => editCsv(text, this.grid.delimiter!, edit), file.text) };
  }

  asCsv = () => gridAsCsv(this.request);

  private column = (header: string) => this.grid.columnNames.findIndex((own) => spelling(own) === spelling(header));

  /** The column that gives a field by its header alone. */
  private ownColumn(field: string): number {
    const ignored = items(this.options.ignore).map((header) => this.column(text(header)));
    const columns = [field, ...(field === "health" ? HEALTH_HEADERS : [])].map(this.column);
    return columns.find((column) => column >= 0 && !ignored.includes(column)) ?? -1;
  }

  private readerOf(field: string): (row: string[]) => string {
    const named = text(tableAt(this.options, ["columns"])[field]);
    if (named.includes("{"))
      return (row) => named.replace(/\{(.*?)\}/g, (_, header: string) => row[this.column(header)] ?? "");
    const column = named ? this.column(named) : this.ownColumn(field);
    return (row) => row[column] ?? "";
  }
}
