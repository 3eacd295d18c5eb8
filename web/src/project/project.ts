// A scenario and the files beside it. A project is never changed, only replaced, so `===` tells whether it is the same.

import type { Project, ProjectFile } from "../engine/protocol";
import { type Bytes, fromBase64, toBase64 } from "./bytes";

export type { Project, ProjectFile, TextFile } from "../engine/protocol";

/** The most that the page takes in, as a file or from a link. */
export const MOST_BYTES = 24 << 20;
export const MOST_FILES = 200;

/** What is wrong with a file or a link, in words for the user. */
export class InputError extends Error {}

export const allFiles = (project: Project): ProjectFile[] => [project.scenario, ...project.files];
export const baseName = (path: string) => path.replace(/^.*[/\\]/, "");
export const stem = (path: string) => baseName(path).replace(/\.[^.]*$/, "");
export const isScript = (name: string) => /\.rhai$/i.test(name);
export const isLuckScript = (text: string) => /fn\s+check\b/.test(text);
export const isWorkbook = (name: string) => /\.(xlsx|xlsm|xltx|xlsb|xls|ods)$/i.test(name);
export const isSheet = (name: string) => /\.(csv|tsv|json|jsonl|ndjson)$/i.test(name) || isWorkbook(name);

export const contentOf = (file: ProjectFile) => ("text" in file ? file.text : file.base64);

export function isSameProject(a: Project, b: Project): boolean {
  const [first, second] = [allFiles(a), allFiles(b)];
  const isInSecond = (file: ProjectFile) =>
    second.some((other) => other.name === file.name && contentOf(other) === contentOf(file));
  return first.length === second.length && first.every(isInSecond);
}

/** Adds a file, or replaces the one of its name. */
export function withFile(project: Project, file: ProjectFile): Project {
  if (file.name === project.scenario.name && "text" in file) return { ...project, scenario: file };
  const at = project.files.findIndex(({ name }) => name === file.name);
  return { ...project, files: at < 0 ? [...project.files, file] : project.files.with(at, file) };
}

/** The first of `name(1)`, `name(2)` and so on that is not taken. */
export function freeName(taken: unknown[], name: (number: number) => string): string {
  for (let number = 1; ; number++) if (!taken.includes(name(number))) return name(number);
}

/** What is not UTF-8 stays as it is: the engine knows workbooks and other encodings. */
export function fileOf(name: string, bytes: Bytes): ProjectFile {
  const text = new TextDecoder().decode(bytes);
  const isText = !text.includes("\ufffd") && !text.includes("\0");
  return isText ? { name, text: text.replace(/\r\n?/g, "\n") } : { name, base64: toBase64(bytes) };
}

export const bytesOf = (file: ProjectFile): Bytes =>
  "text" in file ? new TextEncoder().encode(file.text) : fromBase64(file.base64);

/** What is not a JSON object reads as an empty one. */
export function readJson(text: string, reviver?: (key: string, value: unknown) => unknown): Record<string, unknown> {
  try {
    return Object(JSON.parse(text, reviver)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

export function checkedFile(value: unknown): ProjectFile | undefined {
  const { name, text, base64 } = Object(value) as Record<string, unknown>;
  if (typeof name !== "string") return;
  if (typeof text === "string") return { name, text: text.toWellFormed().replace(/\r\n?/g, "\n") };
  if (typeof base64 === "string" && base64.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(base64))
    return { name, base64 };
}

/** The project in a stranger's value, if it is one. */
export function checkedProject(value: unknown): Project | undefined {
  const given = Object(value) as Record<string, unknown>;
  const scenario = checkedFile(given.scenario);
  if (!scenario || !("text" in scenario) || !Array.isArray(given.files) || given.files.length > MOST_FILES) return;
  const files = given.files.map(checkedFile);
  if (!files.every((file) => file !== undefined)) return;
  if (new Set([scenario, ...files].map(({ name }) => name)).size > files.length) return { scenario, files };
}
