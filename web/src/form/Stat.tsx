// One setting of the form: a single value, or a sweep over several.

import { useEffect, useId, useState } from "preact/hooks";
import type { Field, Takes } from "../engine/protocol";
import { TextWithCode } from "../app/TextWithCode";
import { hasError } from "../state/errorPlace";
import { reviseMatchup, setValue } from "../state/formEdits";
import { notice } from "../state/view";
import { removeSweeps } from "./changes/sweeps";
import { Control, Slider } from "./controls";
import { type Edit, type Path, type Toml, valueAt, text } from "../toml/values";
import { inWords } from "../toml/words";
import { type Matchup, firstSwept } from "./matchup";
import { Sweep } from "./Sweep";
import { firstSweep, takesNameOrNumber } from "./values";
import { inFormWords } from "./wording";

export interface Binding {
  value: Toml | undefined;
  set: (value: Toml | null) => void;
}

interface StatProps {
  matchup: Matchup;
  field: Field;
  path: Path;
  /** What is shown, and how it is set, if not by the path alone. */
  binding?: Binding;
  /** The key that would sweep it. */
  sweepKey?: string;
  /** What must change before that key can be swept. */
  beforeSweep?: Edit[];
  title?: string;
  hasSlider?: boolean;
  /** Whether it has just been added, and so takes the focus. */
  isNew?: boolean;
  /** Why it changes nothing, if that is so. */
  idleReason?: string;
  remove?: () => void;
}

export const bindingOf = ({ root }: Pick<Matchup, "root">, path: Path): Binding => ({
  value: valueAt(root, path),
  set: (value) => setValue(path, value),
});

export function Stat(props: StatProps) {
  const { matchup, path, binding, sweepKey, beforeSweep = [], hasSlider = true, isNew, idleReason, remove } = props;
  // A script's stat is known by its value. A percent must still be one after its box is emptied to type another.
  const [held, hold] = useState<Takes>();
  const field = { ...props.field, takes: held ?? props.field.takes };
  const [id, label] = [useId(), props.title ?? inWords(field.name)];
  const { value, set } = binding ?? bindingOf(matchup, path);
  const swept = sweepKey === undefined ? undefined : matchup.sweep(sweepKey);
  useEffect(() => {
    if (isNew) document.getElementById(id)?.focus();
  }, [isNew]);
  const startSweep = (key: string): Edit[] => [
    ...beforeSweep,
    { path: matchup.to("sweep", key), value: firstSweep(field.takes, value ?? field.default ?? undefined) },
  ];
  const endSweep = (swept: Path): Edit[] => {
    // What was only ever swept keeps the first of its values.
    const first = firstSwept(valueAt(matchup.root, swept));
    const keeps = value === undefined && field.default === null && !binding && first !== undefined;
    const edits = removeSweeps(matchup, [swept.slice(matchup.path.length + 1).join(".")]);
    if (edits.some(({ path }) => path[0] !== "matchup"))
      notice.value = "Your charts and tables along that sweep went with it. Sweep or Undo brings them back.";
    return [...edits, ...(keeps ? [{ path, value: first }] : [])];
  };
  const toggleSweep = (key: string) =>
    reviseMatchup(matchup, `sweep ${key}`, (before) => {
      const isTakenBack = Boolean(before.sweep(key)) !== Boolean(swept);
      return isTakenBack ? [] : swept ? endSweep(swept) : startSweep(key);
    });
  const canSweep = swept !== undefined || field.takes.kind !== "anyOf";
  const isFormula = text(value).startsWith("=") && !swept;
  const classes = ["stat", hasError(swept ?? path) && "has-error", isFormula && "formula"];
  return (
    <div
      class={classes.filter(Boolean).join(" ")}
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
      {isFormula && field.takes.kind === "chance" && <p class="help">A formula gives a fraction: 0.65 for 65%.</p>}
      {idleReason && !swept && <p class="help warning">{idleReason}</p>}
      {field.help && (
        <p class="help">
          <TextWithCode
            text={inFormWords(takesNameOrNumber(field) ? `${field.help} Takes ${field.takesInWords}.` : field.help)}
          />
        </p>
      )}
    </div>
  );
}
