// The boxes, sliders and lists in which values are given.

import { useState } from "preact/hooks";
import type { Field, Takes } from "../engine/protocol";
import { type Toml, items, text } from "../toml/values";
import { inWords, normalized } from "../toml/words";
import { fromTyped, isNumeric, numberIn, scaleFor, takesNameOrNumber, toTyped } from "./values";

interface TextBoxProps {
  label: string;
  value: string;
  onType: (typed: string) => void;
  placeholder?: string;
  id?: string;
  /** Whether it takes what was typed only when it is left, or at Enter. */
  waitsForChange?: boolean;
}

/** While it is typed in, it shows what was typed, and not the value that this has come to. */
export function TextBox({ label, value, onType, placeholder, id, waitsForChange }: TextBoxProps) {
  const [draft, setDraft] = useState<{ typed: string; value?: string }>();
  // A value that comes from elsewhere, such as a slider, ends the draft.
  if (draft) draft.value ??= value;
  return (
    <input
      type="text"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      aria-label={label}
      {...{ id, placeholder }}
      value={draft?.value === value ? draft.typed : value}
      onBlur={() => setDraft(undefined)}
      onInput={({ currentTarget: { value: typed } }) => {
        setDraft({ typed });
        if (!waitsForChange) onType(typed);
      }}
      onChange={({ currentTarget }) => waitsForChange && onType(currentTarget.value)}
    />
  );
}

export interface ControlProps {
  field: Field;
  label: string;
  value: Toml | undefined;
  set: (value: Toml | null) => void;
  id?: string;
}

export function ValueBox({ field: { takes, default: fallback, required }, label, value, set, id }: ControlProps) {
  const typed = toTyped(value, takes);
  const placeholder =
    toTyped(fallback ?? undefined, takes) || (required ? "needed" : takes.kind === "dice" ? "2d6+3" : "");
  return (
    <span class="box">
      <TextBox {...{ id, label, placeholder }} value={typed} onType={(typed) => set(fromTyped(typed, takes))} />
      {takes.kind === "chance" && !/^=|\//.test(typed) && <span class="unit">%</span>}
    </span>
  );
}

export function Slider({ field: { takes, default: fallback }, label, value, set }: ControlProps) {
  const number = numberIn(toTyped(value ?? fallback ?? undefined, takes));
  // A scale that followed the value would slide away under the hand, so it stays until the value comes from elsewhere.
  const [held, hold] = useState<{ value: number; around: number }>();
  if (!hasSlider(takes, value, number)) return null;
  const around = held && held.value === number ? held.around : (number ?? 0);
  const scale = scaleFor(takes, around);
  return (
    <input
      type="range"
      aria-label={`${label} slider`}
      {...scale}
      value={number ?? scale.min}
      onInput={({ currentTarget: { valueAsNumber } }) => {
        hold({ value: valueAsNumber, around });
        set(fromTyped(String(valueAsNumber), takes));
      }}
      onPointerUp={() => number === scale.max && hold(undefined)}
    />
  );
}

function hasSlider(takes: Takes, value: Toml | undefined, number: number | undefined) {
  if (takes.kind === "dice") return number !== undefined;
  return isNumeric(takes) && (number !== undefined || value === undefined);
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, words: string][];
  choose: (value: string) => void;
  id?: string;
}

/** A value that is not among the options is shown too. */
export function Select({ label, value, options, choose, id }: SelectProps) {
  const chosen = options.find(([option]) => normalized(option) === normalized(value))?.[0];
  return (
    <select id={id} aria-label={label} value={chosen ?? value} onChange={(event) => choose(event.currentTarget.value)}>
      {chosen === undefined && <option value={value}>{value}</option>}
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** Any of some names. What is chosen and is none of them is shown too. */
export function Chips({
  label,
  names,
  value,
  set,
  wordsOf = (name) => inWords(text(name)),
}: Omit<ControlProps, "field"> & { names: Toml[]; wordsOf?: (name: Toml) => string }) {
  const chosen = items(value);
  const isAmong = (list: Toml[], name: Toml) => list.some((item) => normalized(item) === normalized(name));
  const toggle = (name: Toml) =>
    set(isAmong(chosen, name) ? chosen.filter((item) => normalized(item) !== normalized(name)) : [...chosen, name]);
  return (
    <div class="chips" role="group" aria-label={label}>
      {[...names, ...chosen.filter((item) => !isAmong(names, item))].map((name) => (
        <button key={text(name)} aria-pressed={isAmong(chosen, name)} onClick={() => toggle(name)}>
          {wordsOf(name)}
        </button>
      ))}
    </div>
  );
}

function NameOrNumber({ options, ...props }: ControlProps & Pick<SelectProps, "options">) {
  const { label, value, set, id } = props;
  const name = options.find(([name]) => normalized(name) === normalized(value))?.[0];
  return (
    <span class="either">
      <Select
        {...{ id, label }}
        value={name ?? ""}
        options={[["", "A number"], ...options]}
        choose={(name) => set(name || null)}
      />
      {name === undefined && <ValueBox {...props} id={undefined} label={`${label} number`} />}
    </span>
  );
}

export function Control(props: ControlProps) {
  const { field, label, value, set, id } = props;
  const { takes } = field;
  switch (takes.kind) {
    case "flag": {
      const shown = text(value ?? field.default ?? false);
      // The engine knows other words for true, which a checkbox would show as false.
      if (shown !== "true" && shown !== "false") return <ValueBox {...props} />;
      const checked = shown === "true";
      return <input type="checkbox" id={id} aria-label={label} checked={checked} onChange={() => set(!checked)} />;
    }
    case "anyOf":
      return <Chips {...props} names={takes.names} />;
    case "oneOf": {
      const isDefaultNamed = takes.names.includes(field.default ?? "");
      const options = takes.names.map((name): [string, string] => [name, inWords(name)]);
      if (takesNameOrNumber(field)) return <NameOrNumber {...props} options={options} />;
      if (!isDefaultNamed) options.unshift(["", "Not set"]);
      const shown = text(value ?? (isDefaultNamed ? field.default! : ""));
      return <Select {...{ id, label, options }} value={shown} choose={(name) => set(name || null)} />;
    }
    default:
      return <ValueBox {...props} />;
  }
}
