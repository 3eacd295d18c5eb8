// The values that a setting is swept over: a range, a typed list, or some of its names.

import type { Field } from "../engine/protocol";
import { edit } from "../state/currentProject";
import { setValue } from "../state/formEdits";
import { Chips, TextBox, ValueBox } from "./controls";
import { type Path, type Toml, isTable, items, text } from "../toml/values";
import { fromTypedList, isNumeric, listAsRange, rangeAsList, takesNameOrNumber, toTyped } from "./values";

interface SweepProps {
  field: Field;
  label: string;
  path: Path;
  values: Toml | undefined;
}

export function Sweep({ field, label, path, values }: SweepProps) {
  const { takes } = field;
  const set = (value: Toml | null) => setValue(path, value);
  if (isTable(values)) {
    const [end, list] = [{ ...field, default: null, required: false }, rangeAsList(values, takes)];
    return (
      <div class="sweep">
        {["from", "to", "step"].map((key) => (
          <label key={key}>
            {key}{" "}
            <ValueBox
              field={end}
              label={`${label} ${key}`}
              value={values[key]}
              set={(value) => setValue([...path, key], value)}
            />
          </label>
        ))}
        <button class="quiet" disabled={!list} onClick={() => edit([{ path, value: list! }])}>
          List
        </button>
      </div>
    );
  }
  if (("names" in takes && !takesNameOrNumber(field)) || takes.kind === "flag") {
    const names =
      takes.kind === "flag" ? [false, true] : takes.kind === "anyOf" ? takes.names.map((name) => [name]) : takes.names;
    return <Chips label={`${label} values`} names={names} value={values} set={set} />;
  }
  const typed = items(values).map((value) =>
    takes.kind === "chance" ? `${toTyped(value, takes)}%`.replace(/(\/.*)%/, "$1") : text(value),
  );
  return (
    <div class="sweep">
      <label>
        {typed.length === 1 ? "1 value" : `${typed.length} values`}{" "}
        <TextBox
          label={`${label} values`}
          value={typed.join(", ")}
          placeholder="with commas between"
          onType={(typed) => set(fromTypedList(typed, takes))}
        />
      </label>
      {isNumeric(takes) && (
        <button class="quiet" onClick={() => edit([{ path, value: listAsRange(items(values), takes) }])}>
          Range
        </button>
      )}
    </div>
  );
}
