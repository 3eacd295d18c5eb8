// The form's edits to a scenario's text. Only what differs is rewritten, so comments and keys stay where they are.

import { parseToml } from "../../generated/engine";
import { type Project, withFile } from "../project/project";
import { type Edit, type Path, type Toml, isSame, isTable, removal, sharedLength, startsWith, valueAt } from "./values";
import { TomlDocument } from "./document";
import { keyText } from "./write";

/** The lists whose items are written as `[[name]]`. */
const SECTION_LISTS: Path = ["matchup", "chart", "table"];
/** How many steps within a matchup each of these has a heading for. */
const HEADING_DEPTHS: Record<string, number> = { sweep: 1, roster: 2 };

/** Gives nothing if the text is not TOML, or a path leads through what is no table or list. */
export function editToml(text: string, edits: Edit[]): string | undefined {
  const edited = applyAll(text, edits);
  return parseToml(edited) ? edited : undefined;
}

/** The same for a project's scenario. */
export function withEdits(project: Project, edits: Edit[]): Project | undefined {
  const text = editToml(project.scenario.text, edits);
  return text === undefined ? undefined : withFile(project, { ...project.scenario, text });
}

const applyAll = (text: string, edits: Edit[]) => edits.reduce(apply, text);

function apply(text: string, { path, value, from }: Edit): string {
  const root = parseToml(text);
  const old = valueAt(root ?? {}, path);
  if (!root || isSame(old ?? null, value)) return text;
  const document = new TomlDocument(text);
  if (value === null) return withoutNodes(text, document.under(path));
  if (from) return moved(document, from, { path, value });
  if (old === undefined) return added(document, path, value);
  if (isTable(old) && isTable(value)) {
    const gone = Object.keys(old).filter((key) => !Object.hasOwn(value, key));
    return applyAll(text, [...entryEdits(path, value), ...gone.map((key) => removal([...path, key]))]);
  }
  const [first, ...rest] = document.under(path);
  if (Array.isArray(old) && Array.isArray(value) && value.length > 0)
    return changedList(text, path, old, value, first?.kind === "list");
  if (first?.kind === "section") return apply(withoutNodes(text, [first, ...rest]), { path, value });
  const alone = new TomlDocument(withoutNodes(text, rest));
  return alone.replaced(alone.under(path)[0]!, path, value);
}

const entryEdits = (path: Path, table: Toml): Edit[] =>
  Object.entries(table).map(([key, value]: [string, Toml]) => ({ path: [...path, key], value }));

/** The last goes first, so that the others keep their paths. */
const withoutNodes = (text: string, nodes: { path: Path }[]) =>
  nodes.reduceRight((text, { path }) => {
    const document = new TomlDocument(text);
    return document.without(document.under(path).find((node) => node.path.length === path.length)!);
  }, text);

function moved(document: TomlDocument, from: Path, edit: Edit): string {
  if (typeof from.at(-1) === "number") return document.swapped(edit.path, from);
  const node = document.under(from).find(({ kind, path }) => kind !== "section" && path.length === from.length);
  const stays = node && startsWith(edit.path, document.parentOf(node).path);
  return stays ? document.renamed(node, edit.path) : applyAll(document.text, [removal(from), edit]);
}

/** Items that both lists start or end with are left alone. */
function changedList(text: string, path: Path, old: Toml[], next: Toml[], isInline: boolean): string {
  const shortest = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shortest && isSame(old[start], next[start])) start++;
  const canKeepEnd = isInline || next.length < old.length;
  while (canKeepEnd && start + end < shortest && isSame(old.at(-1 - end), next.at(-1 - end))) end++;
  const paired = shortest - end;
  for (let at = start; at < paired; at++) text = apply(text, { path: [...path, at], value: next[at]! });
  for (let at = old.length - end - 1; at >= paired; at--) text = apply(text, removal([...path, at]));
  for (let at = paired; at < next.length - end; at++) text = added(new TomlDocument(text), [...path, at], next[at]!);
  return text;
}

const nested = (steps: Path, value: Toml): Toml =>
  steps.reduceRight<Toml>((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);

function added(document: TomlDocument, path: Path, value: Toml): string {
  const container = document.containerOf(path);
  const depth = container.path.length;
  if (container.kind === "list")
    return document.withItem(container, Number(path[depth]), nested(path.slice(depth + 1), value));
  const isSectionList = path.length === 1 && SECTION_LISTS.includes(path[0]!) && Array.isArray(value);
  if (isSectionList)
    return value.reduce<string>((text, item, at) => apply(text, { path: [...path, at], value: item }), document.text);

  const keyLength = 1 + Math.max(depth, ...document.childrenOf(container).map((node) => sharedLength(node.path, path)));
  const heading = container.kind === "section" && keyLength === depth + 1 ? headingOf(document, path, value) : [];
  if (heading.length <= depth)
    return document.withEntry(container, path.slice(0, keyLength), nested(path.slice(keyLength), value));

  const key = keyText(heading.filter((step) => typeof step === "string"));
  const isItem = typeof heading.at(-1) === "number";
  const owner = isItem ? heading.slice(0, -1) : container.path;
  const text = document.withSection(owner, isItem ? `[[${key}]]` : `[${key}]`);
  return applyAll(text, entryEdits(heading, nested(path.slice(heading.length), value)));
}

/** The path of the section that a new value belongs in, which may be there already. */
function headingOf(document: TomlDocument, path: Path, value: Toml): Path {
  const sections = document.nodes.filter(({ kind }) => kind === "section");
  const inMatchup = typeof path[1] === "number" ? 2 : 1;
  const usual = path[0] === "matchup" ? HEADING_DEPTHS[path[inMatchup]!] : undefined;
  // A table that some heading passes through can be added to only by another heading.
  const passed = Math.max(...sections.map((node) => sharedLength(node.path, path)));
  const isPassedThrough = passed > document.containerOf(path).path.length;
  let length = Math.max(isPassedThrough ? passed + 1 : 0, usual ? inMatchup + usual : 0);
  if (SECTION_LISTS.includes(path[0]!) && typeof path[1] === "number") length = Math.max(length, 2);
  const leadsToTable = (length: number) => isTable(nested(path.slice(length), value));
  length = Math.min(length, path.length);
  while (length > 0 && !leadsToTable(length)) length--;
  return path.slice(0, length);
}
