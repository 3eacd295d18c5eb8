// A piece of work, as it is stored: a scenario or a combat log, with its settings.

import type { Edit, Path, Toml } from "../toml/values";
import { type Project, type ProjectFile, checkedFile, checkedProject } from "./project";

/** What only a game took, when a matchup left it for another. */
export interface SetAside {
  rules: string;
  matchup: Path;
  /** What brings it back. */
  edits: Edit[];
  /** All matchups as they were then, by which those paths are found again after units have moved. */
  matchups: Toml;
}

export interface ScenarioWork {
  project: Project;
  baseline: Project | null;
  isExactOnly: boolean;
  /** The names of the files that are still as they came from the user's disk. */
  unedited: string[];
  setAside: SetAside[];
}

/** A log's options that are typed, by the command's flags. */
export const TEXT_OPTIONS = [
  "chance",
  "hit",
  "luck",
  "errors",
  "column",
  "chance-column",
  "fight-column",
  "by",
  "sheet",
] as const;
export type TextOption = (typeof TEXT_OPTIONS)[number];

export interface LogWork extends Record<TextOption, string> {
  log: ProjectFile;
  midway: boolean;
  fightPerLine: boolean | null;
  newestFirst: boolean | null;
}

export type Work = ScenarioWork | LogWork;

export const isLog = (work: Work): work is LogWork => "log" in work;
export const isBlank = ({ log }: { log: ProjectFile }) => "text" in log && log.text.trim() === "";

type Settings = Record<string, unknown>;

const isSetAside = (entry: Partial<SetAside> | null): entry is SetAside =>
  Array.isArray(entry?.matchup) &&
  Array.isArray(entry.edits) &&
  entry.edits.every((edit: Partial<Edit> | null) => Array.isArray(edit?.path));

/** A setting that is missing, or of the wrong kind, gets its default. */
export function scenarioWork(project: Project, settings: Settings = {}): ScenarioWork {
  return {
    project,
    baseline: checkedProject(settings.baseline) ?? null,
    isExactOnly: settings.isExactOnly === true,
    unedited: Array.isArray(settings.unedited) ? settings.unedited.map(String) : [],
    setAside: Array.isArray(settings.setAside) ? settings.setAside.filter(isSetAside) : [],
  };
}

/** A setting that is missing, or of the wrong kind, gets its default. */
export function logWork(log: ProjectFile, settings: Settings = {}): LogWork {
  const text = (key: string) => (typeof settings[key] === "string" ? settings[key] : "");
  const choice = (key: string) => (typeof settings[key] === "boolean" ? settings[key] : null);
  return {
    log,
    midway: settings.midway === true,
    fightPerLine: choice("fightPerLine"),
    newestFirst: choice("newestFirst"),
    ...(Object.fromEntries(TEXT_OPTIONS.map((key) => [key, text(key)])) as Record<TextOption, string>),
  };
}

/** The work in a stored value, if it is one. */
export function checkedWork(value: unknown): Work | undefined {
  const given = Object(value) as Settings;
  const [project, log] = [checkedProject(given.project), checkedFile(given.log)];
  return project ? scenarioWork(project, given) : log && logWork(log, given);
}
