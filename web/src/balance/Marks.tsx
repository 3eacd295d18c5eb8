// Marking the stats that may move, each with its range.

import type { VariableStat } from "../engine/protocol";
import { TextBox } from "../form/controls";
import { type TomlTable } from "../toml/values";
import { inWords, splitKey } from "../toml/words";
import { edit } from "../state/currentProject";
import { setValue } from "../state/formEdits";
import { type Mark, covers, firstRange, marksIn, ownerInWords, statInWords } from "./stats";

/** A longer roster is marked as a whole. */
const MOST_NAMED = 30;

const written = (marks: Mark[]) => (marks.length > 0 ? marks.map(({ key, range }) => `${key}=${range}`) : null);

export function Marks({ root, stats }: { root: TomlTable; stats: VariableStat[] }) {
  const marks = marksIn(root.vary);
  const set = (next: Mark[]) => edit([{ path: ["vary"], value: written(next) }]);
  const markOf = (key: string) => marks.find((mark) => covers(mark.key, key));
  const toggle = (stat: VariableStat) => {
    const mark = markOf(stat.key);
    if (!mark) return set([...marks, { key: stat.key, range: firstRange([stat]) }]);
    // The others that a `*` stood for stay marked.
    const others = stats.filter(({ key }) => key !== stat.key && markOf(key) === mark);
    set(marks.flatMap((own) => (own === mark ? others.map(({ key }) => ({ key, range: mark.range })) : [own])));
  };
  const group = ([field, own]: [string, VariableStat[]]) => {
    const [named, each] = [own.filter(({ key }) => splitKey(key).name), `unit.*.${field}`];
    const isAll = marks.some(({ key }) => key === each);
    const toggleAll = () =>
      set([
        ...marks.filter(({ key }) => !covers(each, key)),
        ...(isAll ? [] : [{ key: each, range: firstRange(named) }]),
      ]);
    return (
      <div class="chips" role="group" aria-label={inWords(field)} key={field}>
        <b>{inWords(field)}</b>
        {named.length > 1 && (
          <button aria-pressed={isAll} onClick={toggleAll}>
            Each unit
          </button>
        )}
        {(named.length > MOST_NAMED ? own.filter((stat) => !named.includes(stat)) : own).map((stat) => (
          <button key={stat.key} aria-pressed={markOf(stat.key) !== undefined} onClick={() => toggle(stat)}>
            {ownerInWords(stat.key)} <small>{stat.value}</small>
          </button>
        ))}
      </div>
    );
  };
  const range = (mark: Mark, index: number) => (
    <div class="pair mark" key={mark.key}>
      {statInWords(mark.key)}
      <span class="line">
        <TextBox
          label={`Range of ${statInWords(mark.key)}`}
          placeholder="±40%"
          value={mark.range}
          onType={(range) =>
            setValue(["vary"], written(marks.with(index, { ...mark, range: range.trim().replace(/\s+to\s+/, "..") })))
          }
        />
        <button
          class="quiet"
          aria-label={`Unmark ${statInWords(mark.key)}`}
          onClick={() => set(marks.toSpliced(index, 1))}
        >
          ×
        </button>
      </span>
    </div>
  );
  return (
    <>
      <div class="marks">{[...Map.groupBy(stats, ({ key }) => splitKey(key).field)].map(group)}</div>
      {marks.length > 0 && (
        <p class="help">How far each may move: such as ±40%, +-3, or 3 to 9. Dice move by their constant.</p>
      )}
      {marks.map(range)}
    </>
  );
}
