// One setting of the form: a single value, or a sweep over several.

import { useEffect, useId, useState } from "preact/hooks";
import type { Field, Takes } from "../engine/protocol";
import { TextWithCode } from "../app/TextWithCode";
import { edit } from "../state/currentProject";
import { runner } from "../state/results";
import { removeSweeps } from "./changes";
import { TextBox, Chips, Control, Slider, ValueBox } from "./controls";
import { type Path, type Toml, valueAt, inWords, isTable, items, text } from "./toml";
import type { Matchup } from "./matchup";
import { firstSweep, fromTypedList, isNumeric, takesNameOrNumber, toTyped } from "./values";

interface StatProps {
  matchup: Matchup;
  field: Field;
  path: Path;
  /** What is shown, and how it is set, if not by the path alone. */
  through?: { value: Toml | undefined; set: (value: Toml | null) => void };
  /** The key that would sweep it. */
  sweepKey?: string;
  title?: string;
  hasSlider?: boolean;
  /** Whether it has just been added, and so takes the focus. */
  isNew?: boolean;
  remove?: () => void;
}

export function Stat({
  matchup,
  path,
  through,
  sweepKey,
  title,
  hasSlider = true,
  isNew,
  remove,
  ...props
}: StatProps) {
  // A script's stat is known by its value. A percent must still be one after its box is emptied to type another.
  const [held, hold] = useState<Takes>();
  const field = { ...props.field, takes: held ?? props.field.takes };
  const [id, label] = [useId(), title ?? inWords(field.name)];
  const { value, set } = through ?? { value: valueAt(matchup.root, path), set: (value) => edit([{ path, value }]) };
  const swept = sweepKey === undefined ? undefined : matchup.sweep(sweepKey);
  useEffect(() => {
    if (isNew) document.getElementById(id)?.focus();
  }, [isNew]);
  const toggleSweep = (key: string) => {
    const values = swept && valueAt(matchup.root, swept);
    if (!swept)
      return edit([
        { path: matchup.to("sweep", key), value: firstSweep(field.takes, value ?? field.default ?? undefined) },
      ]);
    // What was only ever swept keeps the first of its values.
    const first = isTable(values) ? values.from : items(values)[0];
    const keeps = value === undefined && field.default === null && !through && first !== undefined;
    edit([...removeSweeps(matchup, [key]), ...(keeps ? [{ path, value: first }] : [])]);
  };
  const canSweep = swept !== undefined || field.takes.kind !== "anyOf";
  const hasError = runner.error.value?.problem.message.includes(`\`${field.name}\``);
  return (
    <div
      class={hasError ? "stat has-error" : "stat"}
      onFocusIn={() => hold(props.field.takes)}
      onFocusOut={() => hold(undefined)}
    >
      <label for={id} title={field.takesInWords && `Takes ${field.takesInWords}`}>
        {label}
      </label>
      {!swept && <Control {...{ field, label, value, set, id }} />}
      <span class="stat-tools">
        {sweepKey !== undefined && canSweep && (
          <button
            class="quiet"
            aria-label={`Sweep ${label}`}
            aria-pressed={swept !== undefined}
            title={swept ? "Go back to one value" : "Try many values, and chart them"}
            onClick={() => toggleSweep(sweepKey)}
          >
            Sweep
          </button>
        )}
        {remove && !swept && (
          <button class="quiet" aria-label={`Remove ${label}`} title="Remove" onClick={remove}>
            ×
          </button>
        )}
      </span>
      {swept ? (
        <Sweep {...{ field, label }} path={swept} values={valueAt(matchup.root, swept)} />
      ) : (
        hasSlider && <Slider {...{ field, label, value, set }} />
      )}
      {field.help && (
        <p class="help">
          <TextWithCode text={takesNameOrNumber(field) ? `${field.help} Takes ${field.takesInWords}.` : field.help} />
        </p>
      )}
    </div>
  );
}

function Sweep({ field, label, path, values }: { field: Field; label: string; path: Path; values: Toml | undefined }) {
  const { takes } = field;
  const set = (value: Toml | null, ...steps: Path) => edit([{ path: [...path, ...steps], value }]);
  if (("names" in takes && !takesNameOrNumber(field)) || takes.kind === "flag") {
    const names =
      takes.kind === "flag" ? [false, true] : takes.kind === "anyOf" ? takes.names.map((name) => [name]) : takes.names;
    if (!isTable(values)) return <Chips label={`${label} values`} names={names} value={values} set={set} />;
  }
  if (isTable(values)) {
    const end = { ...field, default: null, required: false };
    return (
      <div class="sweep">
        {["from", "to", "step"].map((key) => (
          <label key={key}>
            {key}{" "}
            <ValueBox field={end} label={`${label} ${key}`} value={values[key]} set={(value) => set(value, key)} />
          </label>
        ))}
        <button class="quiet" onClick={() => set([values.from ?? 0, values.to ?? 0])}>
          List
        </button>
      </div>
    );
  }
  const typed = items(values).map((value) =>
    takes.kind === "chance" ? `${toTyped(value, takes)}%`.replace(/(\/.*)%/, "$1") : text(value),
  );
  return (
    <div class="sweep">
      <label>
        values{" "}
        <TextBox
          label={`${label} values`}
          value={typed.join(", ")}
          placeholder="with commas between"
          onType={(typed) => set(fromTypedList(typed, takes))}
        />
      </label>
      {isNumeric(takes) && (
        <button class="quiet" onClick={() => set(firstSweep(takes, items(values).at(-1)))}>
          Range
        </button>
      )}
    </div>
  );
}
