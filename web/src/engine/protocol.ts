// What the page asks of the engine, and what it gets back. `engine/src/lib.rs` is the other end.

import type { Edit, Table } from "../form/document";
import type { Project, ProjectFile } from "../project/project";

export interface Asks {
  catalogue: [object, Catalogue];
  starter: [{ name: string }, string];
  read: [{ text: string }, Table | null];
  edit: [{ text: string; edits: Edit[] }, string | null];
  run: [{ project: Project; simulate: boolean; kept: Project | null }, Run];
  export: [{ project: Project; simulate: boolean; file: string }, string];
  explain: [{ project: Project; case: number }, Explanation];
  trace: [{ project: Project; case: number }, Trace];
  fit: [Inquiry, Fit];
}
export type Ask = keyof Asks;
export type Given<A extends Ask> = Asks[A][0];
export type Answer<A extends Ask> = Asks[A][1];
export type Reply<T> = { value: T } | { problem: Problem };

/** A line and a column, in characters, both from 1. */
export type Position = [number, number];

export interface Problem {
  message: string;
  notes: string[];
  help?: string | null;
  place?: { file: string; start: Position; end: Position } | { file: string; row: number; column: number } | null;
}

export type Side = "attacker" | "defender";

export type Takes =
  | { kind: "whole" | "number"; min: number; max: number }
  /** A script's stat that must stay a decimal. */
  | { kind: "decimal"; min: number; max: number }
  | { kind: "oneOf"; names: string[] }
  | { kind: "anyOf"; names: string[] }
  | { kind: "flag" }
  | { kind: "chance" | "dice" | "text" };

export interface Field {
  name: string;
  help: string;
  default: string | null;
  required: boolean;
  takes: Takes;
  takesInWords: string;
}

export interface Ruleset extends Record<Side, Field[]> {
  name: string;
  game: string;
  editions: [name: string, follows: string][];
  defaultLuck: string;
}

export interface Catalogue {
  rulesets: Ruleset[];
  lucks: { name: string; about: string; options: Field[] }[];
  /** What each side of a script takes, besides the stats that the script reads. */
  scripted: Record<Side, Field[]>;
  duellist: Field[];
  tables: string[];
}

export interface Run {
  contents: Contents;
  moves: Moves | null;
}

export interface Excerpt<T> {
  shown: T[];
  more: string | null;
}

/** What the report is filled with. */
export interface Contents {
  title: string;
  scope: string;
  findings: { subject: string; sentences: string[] }[];
  targets: number;
  missed_count: number;
  missed_targets: Excerpt<string>;
  disagreements: Excerpt<string>;
  summary: Summary;
  lead: Chart | null;
  charts: Chart[];
  case_count: number;
  cards: { number: number; name: string; notes: string[] }[];
  notices: Excerpt<string>;
  other_notes: Excerpt<string>;
}

export interface Summary {
  labels: string[];
  metrics: string[];
  rows: SummaryRow[];
  csv: string;
}

export interface SummaryRow {
  number: number;
  labels: { text: string; key: number | null; why: string | null }[];
  figures: {
    exact: string | null;
    simulated: string | null;
    key: number | null;
    lack: string | null;
    why: string | null;
  }[];
}

export interface Chart {
  name: string;
  svg: string;
  narrow_svg: string;
  width: number;
  least_width: number;
  least_narrow_width: number;
  caption: string | null;
  /** `ChartData` as JSON. */
  data: string;
}

export interface ChartData {
  csv: string;
  /** Of the wide drawing and of the narrow one, which leaves out the texts that are the same. */
  readings: [Reading[], Reading[]];
}

export interface Reading {
  grid: { area: [left: number, top: number, right: number, bottom: number]; xs: number[]; ys: number[] };
  texts: { columns: string[]; rows: string[]; cells: string[] } | null;
}

export interface Moves {
  headline: string;
  notes: string[];
  changes: { case: number; metric: string; old: string; change: string }[];
}

export interface Explanation {
  heading: string;
  parts: [title: string, lines: string[]][];
  assumptions: string[];
}

export interface Trace {
  lines: string[];
  end: string;
}

export interface Inquiry {
  log: ProjectFile;
  files: ProjectFile[];
  chance: string | null;
  luck: string[];
  midway: boolean;
  errors: string | null;
  column: string | null;
  sheet: string | null;
}

export interface Fit {
  contents: { scope: string; verdict: string[]; tables: [string, string[][]][]; chart: Chart; notes: string[] };
  files: [name: string, text: string][];
}
