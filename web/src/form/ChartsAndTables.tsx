// Charts and tables of one's own.

import { catalogue } from "../engine";
import type { Field, Takes } from "../engine/protocol";
import { edit } from "../state/currentProject";
import { hasError } from "../state/errorPlace";
import { reviseMatchup } from "../state/formEdits";
import { matchups } from "../state/matchups";
import {
  type ChartKind,
  chartOfKind,
  kindOf,
  namesOf,
  newChart,
  newTable,
  varyingKeys,
  withKey,
} from "./changes/charts";
import { Chips, Select, TextBox } from "./controls";
import type { Matchup } from "./matchup";
import { MetricList } from "./MetricChoice";
import { isChance } from "./metrics";
import { Panel } from "./Panel";
import { Stat, bindingOf } from "./Stat";
import {
  type Path,
  type Toml,
  type TomlTable,
  appendEdit,
  itemPaths,
  items,
  removal,
  tableAt,
  text,
} from "../toml/values";
import { keyInWords } from "../toml/words";
import { AddStat } from "./UnitStats";
import { useListedNames } from "./useListedNames";
import { fromTypedList } from "./values";

const MOST_SHOWN = 24;
const KINDS: [ChartKind, string][] = [
  ["lines", "Lines or bars of a figure"],
  ["heatmap", "A heatmap of a figure"],
  ["distribution", "A distribution"],
];

interface CardProps {
  matchup: Matchup;
  path: Path;
}

const allKeys = () => [...new Set([...varyingKeys(matchups.value), "luck", "matchup"])];

export function ChartsAndTables({ matchup }: { matchup: Matchup }) {
  const { root } = matchup;
  const [charts, tables] = [itemPaths(root, ["chart"]), itemPaths(root, ["table"])];
  const card = (noun: string, Fields: typeof Chart) => (path: Path, index: number, all: Path[]) => (
    <div
      class={hasError(path) ? "card faulty" : "card"}
      role="group"
      aria-label={`${noun} ${index + 1}`}
      key={`${noun} ${all.length} ${index}`}
    >
      <div class="line">
        <TextBox
          label={`${noun}'s title`}
          placeholder={`${noun}'s title (optional)`}
          value={text(tableAt(root, path).title)}
          onType={(title) => bindingOf(matchup, [...path, "title"]).set(title || null)}
        />
        <button class="quiet" aria-label={`Remove this ${noun.toLowerCase()}`} onClick={() => edit([removal(path)])}>
          ×
        </button>
      </div>
      <Fields {...{ matchup, path }} />
    </div>
  );
  return (
    <Panel summary="Your own charts and tables" isNeeded={charts.length + tables.length > 0}>
      {charts.slice(0, MOST_SHOWN).map(card("Chart", Chart))}
      {tables.slice(0, MOST_SHOWN).map(card("Table", Table))}
      <p class="actions">
        <button onClick={() => edit([appendEdit(root, ["chart"], newChart(matchups.value))])}>Add a chart</button>
        <button onClick={() => edit([appendEdit(root, ["table"], newTable(matchups.value))])}>Add a table</button>
      </p>
    </Panel>
  );
}

function Chart({ matchup, path }: CardProps) {
  const chart = tableAt(matchup.root, path);
  const [kind, bound] = [kindOf(chart), (name: string) => bindingOf(matchup, [...path, name])];
  const change = (control: string, changed: (chart: TomlTable) => TomlTable) =>
    reviseMatchup(matchup, JSON.stringify([path, control]), ({ root }) => [
      { path, value: changed(tableAt(root, path)) },
    ]);
  const key = (name: string, label: string, none?: string) => {
    const options = allKeys().map((key): [string, string] => [key, keyInWords(key)]);
    return (
      <label class="pair">
        {label}
        <Select
          label={label}
          value={text(chart[name])}
          options={none ? [["", none], ...options] : options}
          choose={(key) => change(name, (chart) => withKey(chart, name, key))}
        />
      </label>
    );
  };
  const placed = [
    "title",
    "kind",
    "x",
    "y",
    "measure",
    "series",
    "panels",
    ...("default" in chart ? ["log", "at_least"] : ["default"]),
  ];
  const more = catalogue.chartKeys.filter(
    ({ name }) => !placed.includes(name) && (name !== "at_least" || kind === "distribution"),
  );
  if ("default" in chart) return <Options {...{ matchup, path }} fields={more} />;
  return (
    <>
      <Select
        label="Kind of chart"
        value={kind}
        options={KINDS}
        choose={(kind) =>
          change("kind", (chart) =>
            kindOf(chart) === kind ? chart : chartOfKind(kind as ChartKind, matchups.value, chart),
          )
        }
      />
      {kind === "distribution" ? (
        <MetricList label="Distribution of" takes="measure" {...bound("measure")} />
      ) : (
        <>
          <MetricList label="Figure" {...bound("y")} />
          {key("x", "Along")}
        </>
      )}
      {kind === "heatmap" ? key("series", "A row for each") : key("series", "A series for each", "Whatever differs")}
      {key("panels", "A panel for each", "Not set")}
      <Only {...{ matchup, path }} />
      <Options {...{ matchup, path }} fields={more} />
    </>
  );
}

function Table({ matchup, path }: CardProps) {
  const table = tableAt(matchup.root, path);
  // A key stands in the rows or in the columns, so choosing it for one takes it from the other.
  const keys = (name: "rows" | "columns", other: "rows" | "columns", label: string) => {
    const set = (keys: Toml | null) => {
      const rest = items(table[other]).filter((key) => !items(keys ?? []).includes(key));
      const setTo = (name: string, keys: Toml[]) => ({ path: [...path, name], value: keys.length > 0 ? keys : null });
      edit([setTo(name, items(keys ?? [])), ...(rest.length < items(table[other]).length ? [setTo(other, rest)] : [])]);
    };
    return (
      <div class="lines">
        {label}
        <Chips {...{ label, set }} names={allKeys()} wordsOf={(key) => keyInWords(text(key))} value={table[name]} />
      </div>
    );
  };
  return (
    <>
      <MetricList label="Figure" {...bindingOf(matchup, [...path, "value"])} />
      {keys("rows", "columns", "A row for each")}
      {keys("columns", "rows", "A column for each")}
      <Only {...{ matchup, path }} />
      <Options
        {...{ matchup, path }}
        fields={catalogue.tableKeys.filter(({ name }) => ["combine", "digits", "file"].includes(name))}
        always={["combine"]}
      />
    </>
  );
}

/** Which cases it keeps. */
function Only({ matchup, path }: CardProps) {
  const listed = useListedNames(Object.keys(tableAt(matchup.root, [...path, "only"])));
  const rest = allKeys().filter((key) => !listed.has(key));
  const box = (key: string) => {
    const { value, set } = bindingOf(matchup, [...path, "only", key]);
    const names = namesOf(key, matchups.value);
    if (names)
      return (
        <div class="lines" key={key}>
          Only {keyInWords(key).toLowerCase()}
          <Chips
            label={`Only ${keyInWords(key).toLowerCase()}`}
            {...{ names, value }}
            wordsOf={text}
            set={(kept) => set(items(kept ?? []).length > 0 ? kept : null)}
          />
        </div>
      );
    const onType = (typed: string) => set(typed.trim() ? fromTypedList(typed, { kind: "dice" }) : null);
    return (
      <label class="pair" key={key}>
        Only {keyInWords(key).toLowerCase()}
        <TextBox
          label={`Only ${keyInWords(key).toLowerCase()}`}
          placeholder="with commas between"
          value={items(value).map(text).join(", ")}
          onType={onType}
        />
      </label>
    );
  };
  return (
    <>
      {listed.names.map(box)}
      {rest.length > 0 && (
        <Select
          label="Keep only some cases"
          value=""
          options={[
            ["", "Keep only some cases…"],
            ...rest.map((key): [string, string] => [key, `By ${keyInWords(key).toLowerCase()}`]),
          ]}
          choose={listed.add}
        />
      )}
    </>
  );
}

/** The keys that are given, and a list to add the others from. */
function Options({ matchup, path, fields, always = [] }: CardProps & { fields: Field[]; always?: string[] }) {
  const listed = useListedNames([...always, ...Object.keys(tableAt(matchup.root, path))]);
  const option = (field: Field) => {
    const own = bindingOf(matchup, [...path, field.name]);
    // A range is two values, and a chart with several panels may have a value for each.
    const isList = field.name.endsWith("_range") || Array.isArray(own.value);
    const chart = tableAt(matchup.root, path);
    const isInPercent = field.name === "y_range" && ("measure" in chart || items(chart.y).map(text).every(isChance));
    const listOf = (typed: Toml) =>
      fromTypedList(text(typed).replace(/\s+to\s+/, ", "), { kind: isInPercent ? "chance" : "dice" });
    const asText = {
      value: own.value === undefined ? undefined : items(own.value).map(text).join(", "),
      set: (typed: Toml | null) => own.set(typed === null ? null : listOf(typed)),
    };
    // A length is a number, or text with a unit.
    const isLength = ["width", "height", "font_size"].includes(field.name);
    const takes: Takes = isList ? { kind: "text" } : isLength ? { kind: "number", min: 0, max: Infinity } : field.takes;
    const help = field.name.endsWith("_range")
      ? `${field.help} Such as ${isInPercent ? "0%, 50%" : "0, 20"}.`
      : field.help;
    const remove = () => (listed.remove(field.name), edit([removal([...path, field.name])]));
    return (
      <Stat
        key={field.name}
        {...{ matchup }}
        field={{ ...field, takes, help }}
        path={[...path, field.name]}
        binding={isList ? asText : undefined}
        hasSlider={false}
        isNew={listed.isNew(field.name)}
        remove={always.includes(field.name) ? undefined : remove}
      />
    );
  };
  return (
    <>
      {fields.filter(({ name }) => listed.has(name)).map(option)}
      <AddStat summary="More options" fields={fields.filter(({ name }) => !listed.has(name))} add={listed.add} />
    </>
  );
}
