// A scenario's text, with where each value stands. Each change touches only its own stretch, and keeps every comment.

import { tomlLayout } from "../../generated/engine";
import type { Layout, TomlNode } from "../engine/protocol";
import { type Path, type Toml, sharedLength, startsWith } from "./values";
import { keyText, valueText } from "./write";

export class TomlDocument {
  readonly nodes: TomlNode[];
  private comments: Layout["comments"];

  constructor(readonly text: string) {
    ({ nodes: this.nodes, comments: this.comments } = tomlLayout(text));
  }

  /** What is written at a path or under it, less what stands within one of those values. */
  under(path: Path): TomlNode[] {
    const isWithin = (parent: TomlNode) => parent.kind !== "section" && startsWith(parent.path, path);
    return this.nodes.slice(1).filter((node) => startsWith(node.path, path) && !isWithin(this.parentOf(node)));
  }

  /** The innermost section, table or list that a path leads into. */
  containerOf(path: Path): TomlNode {
    const around = this.nodes.filter((node) => node.kind !== "scalar" && startsWith(path.slice(0, -1), node.path));
    return around.reduce((inner, node) => (node.path.length > inner.path.length ? node : inner));
  }

  /** The innermost value, or else the section, at a place in the text. */
  nodeAt(offset: number): TomlNode | undefined {
    return this.nodes.findLast(({ kind, start, end }) => start <= offset && (offset < end || kind === "section"));
  }

  parentOf = (node: TomlNode) => this.nodes[node.parent]!;

  childrenOf = (parent: TomlNode) =>
    this.nodes.filter((node) => node.kind !== "section" && this.parentOf(node) === parent);

  /** Puts a value in place of a node's. `path` may end above the node, within its dotted key. */
  replaced(node: TomlNode, path: Path, value: Toml): string {
    const parent = this.parentOf(node);
    const written = valueText(value, parent.kind !== "section");
    if (path.length === node.path.length) return this.spliced(node, node.valueStart, node.end, written);
    return this.spliced(node, node.start, node.end, `${keyText(path.slice(parent.path.length))} = ${written}`);
  }

  /** Gives a node this path, which must lead through its parent. */
  renamed(node: TomlNode, path: Path): string {
    const key = keyText(path.slice(this.parentOf(node).path.length));
    return this.spliced(node, node.start, node.valueStart, `${key} = `);
  }

  /** Swaps two items of a list. Where each has its own lines, its comments go with it. */
  swapped(first: Path, second: Path): string {
    const items = [first, second].map((path) => this.under(path));
    const haveOwnLines = items.every(([node]) => node!.kind === "section" || this.hasOwnLines(node!));
    const [a = [], b = []] = items.map((nodes): [number, number][] => {
      const { kind, start, end } = nodes[0]!;
      if (!haveOwnLines) return [[start, end]];
      const above = this.startWithComments(start);
      if (kind === "section") return [[above, this.text.slice(0, this.sectionEnd(nodes.at(-1)!)).trimEnd().length]];
      const comma = /^[ \t]*,/.exec(this.text.slice(end))?.[0] ?? "";
      return [
        [above, end],
        [end + comma.length, this.lineEnd(end)],
      ];
    });
    const written = [...b, ...a].map((stretch) => this.text.slice(...stretch));
    return [...a, ...b].reduceRight(
      (text, [start, end], at) => text.slice(0, start) + written[at] + text.slice(end),
      this.text,
    );
  }

  without(node: TomlNode): string {
    const parent = this.parentOf(node);
    let { start, end } = node;
    if (parent.kind !== "section") {
      const siblings = this.childrenOf(parent);
      const isUncommented = this.commentsIn(parent.valueStart, parent.end).length === 0;
      if (siblings.length === 1 && isUncommented)
        return this.replaced(parent, parent.path, parent.kind === "list" ? [] : {});
      const [comma, previous] = [/^\s*,/.exec(this.text.slice(end)), siblings[siblings.indexOf(node) - 1]];
      if (comma) end += comma[0].length;
      else if (previous && previous.end >= this.lineStart(start)) start = previous.end;
    }
    const [before, after] = [this.text.slice(this.lineStart(start), start), this.text.slice(end, this.lineEnd(end))];
    if (before.trim() === "" && after.trim() === "") {
      [start, end] = [this.lineStart(start), this.lineEnd(end) + 1];
      // Two blank lines would meet.
      if (this.text.slice(0, start).endsWith("\n\n") && (this.text[end] ?? "\n") === "\n") start--;
    } else if (start === node.start) {
      end += after.length - after.trimStart().length;
    }
    return this.spliced(node, start, end, "");
  }

  /** Adds a key to a section or a table, after those that start as it does. */
  withEntry(container: TomlNode, path: Path, value: Toml): string {
    const [siblings, key] = [this.childrenOf(container), keyText(path.slice(container.path.length))];
    const last = siblings.findLast((node) => sharedLength(node.path, path) === path.length - 1) ?? siblings.at(-1);
    const entry = `${key} = ${valueText(value, container.kind !== "section")}`;
    if (container.kind === "table")
      return last
        ? this.inserted(last.end, `, ${entry}`)
        : this.spliced(container, container.valueStart, container.end, `{ ${entry} }`);
    if (last ?? container.end > 0) return this.inserted(this.lineEnd((last ?? container).end), `\n${entry}`);
    return this.inserted(this.sectionEnd(container), this.nodes.length > 1 ? `${entry}\n\n` : `${entry}\n`);
  }

  /** In a list with a line for each item, the new one gets a line too. */
  withItem(list: TomlNode, index: number, value: Toml): string {
    const [items, written] = [this.childrenOf(list), valueText(value, true)];
    const neighbour = items[index] ?? items.at(-1);
    if (!neighbour) return this.replaced(list, list.path, [value]);
    const [indent, lineEnd] = [
      this.text.slice(this.lineStart(neighbour.start), neighbour.start),
      this.lineEnd(neighbour.end),
    ];
    const hasOwnLine = indent.trim() === "" && lineEnd < list.end;
    if (items[index]) return this.inserted(neighbour.start, hasOwnLine ? `${written},\n${indent}` : `${written}, `);
    if (!hasOwnLine) return this.inserted(neighbour.end, `, ${written}`);
    const rest = this.text.slice(neighbour.end, lineEnd);
    const comma = rest.trimStart().startsWith(",") ? "" : ",";
    return `${this.text.slice(0, neighbour.end)}${comma}${rest}\n${indent}${written},${this.text.slice(lineEnd)}`;
  }

  /** Adds a heading after all that is written under `owner`. */
  withSection(owner: Path, heading: string): string {
    const last = this.under(owner).at(-1);
    const at = last ? this.sectionEnd(last) : this.text.length;
    const [before, after] = [this.text.slice(0, at).trimEnd(), this.text.slice(at)];
    return `${before && `${before}\n\n`}${heading}\n${after && `\n${after}`}`;
  }

  /** Where the next heading starts, with the comments directly above it. */
  private sectionEnd(node: TomlNode): number {
    const next = this.nodes.slice(this.nodes.indexOf(node) + 1).find(({ kind }) => kind === "section");
    return next ? this.startWithComments(next.start) : this.text.length;
  }

  /** Where a line starts, with the comments directly above it. */
  private startWithComments(at: number): number {
    let start = this.lineStart(at);
    for (const [from, to] of this.comments.toReversed()) {
      if (to === start - 1 && this.text.slice(this.lineStart(from), from).trim() === "") start = this.lineStart(from);
    }
    return start;
  }

  /** Any comments in the stretch go above the line where its outermost key stands. */
  private spliced(node: TomlNode, start: number, end: number, written: string): string {
    const parent = this.parentOf(node);
    if (parent.kind !== "section") return this.spliced(parent, start, end, written);
    const line = Math.min(start, this.lineStart(node.start));
    const kept = this.commentsIn(start, end).map(([from, to]) => `${this.text.slice(from, to)}\n`);
    return this.text.slice(0, line) + kept.join("") + this.text.slice(line, start) + written + this.text.slice(end);
  }

  private hasOwnLines({ start, end }: TomlNode): boolean {
    const around = this.text.slice(this.lineStart(start), start) + this.text.slice(end, this.lineEnd(end));
    return /^\s*,?\s*(#.*)?$/s.test(around);
  }

  private commentsIn = (start: number, end: number) => this.comments.filter(([from]) => start <= from && from < end);
  private inserted = (at: number, written: string) => this.text.slice(0, at) + written + this.text.slice(at);
  private lineStart = (at: number) => (at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1);
  private lineEnd = (at: number) => `${this.text}\n`.indexOf("\n", at);
}
