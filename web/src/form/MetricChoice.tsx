// Picking metrics and measures.

import { catalogue } from "../engine";
import type { Term } from "../engine/protocol";
import { matchups } from "../state/matchups";
import { Select, TextBox } from "./controls";
import { appliesTo, firstCall, joinCall, metricInWords, splitCall } from "./metrics";
import type { Binding } from "./Stat";
import { items, text } from "../toml/values";

type Kind = "metric" | "measure" | "either";

const TERMS: Record<Kind, Term[]> = {
  metric: catalogue.metrics,
  measure: catalogue.measures,
  either: [...catalogue.metrics, ...catalogue.measures],
};
const ARGUMENTS: Record<string, string> = { K: "How many", P: "Percent", LAG: "Attacks apart" };

const nameOf = ({ signature }: Term) => splitCall(signature)[0];
const applying = (terms: Term[]) =>
  terms.filter((term) => matchups.value.some(({ isBattle }) => appliesTo(nameOf(term), isBattle)));
const optionsOf = (terms: Term[]) =>
  applying(terms)
    .map(nameOf)
    .map((name): [string, string] => [name, metricInWords(name)]);

interface MetricChoiceProps {
  label: string;
  value: string;
  choose: (metric: string) => void;
  takes?: Kind;
}

export function MetricChoice({ label, value, choose, takes = "metric" }: MetricChoiceProps) {
  const [name, args] = splitCall(value);
  const termOf = (name: string) => TERMS[takes].find((term) => nameOf(term) === name);
  const [, parameters] = splitCall(termOf(name)?.signature ?? "");
  const setArgument = (index: number) => (arg: string) =>
    choose(
      joinCall(
        name,
        parameters.map((_, at) => (at === index ? arg.trim() : (args[at] ?? ""))),
      ),
    );
  return (
    <span class="metric" title={termOf(name)?.help}>
      <Select
        label={label}
        value={name}
        options={optionsOf(TERMS[takes])}
        choose={(name) => choose(firstCall(termOf(name)!))}
      />
      {parameters.map((parameter, index) =>
        parameter === "MEASURE" ? (
          <Select
            key={index}
            label={`${label}: of what`}
            value={args[index] ?? ""}
            options={optionsOf(catalogue.measures)}
            choose={setArgument(index)}
          />
        ) : (
          <TextBox
            key={index}
            label={`${label}: ${ARGUMENTS[parameter]}`}
            placeholder={ARGUMENTS[parameter]}
            value={args[index] ?? ""}
            onType={setArgument(index)}
          />
        ),
      )}
    </span>
  );
}

/** One or several. */
export function MetricList({
  label,
  value,
  set,
  takes = "metric",
  mayBeEmpty = false,
}: Binding & { label: string; takes?: Kind; mayBeEmpty?: boolean }) {
  const chosen = items(value).map(text);
  const change = (next: string[]) =>
    set(next.length === 0 ? null : next.length === 1 && !Array.isArray(value) ? next[0]! : next);
  const unused = applying(TERMS[takes])
    .map(firstCall)
    .find((metric) => !chosen.includes(metric))!;
  return (
    <div class="lines" role="group" aria-label={label}>
      <div class="line">
        <span class="grow">{label}</span>
        <button class="quiet" aria-label={`Add to ${label}`} onClick={() => change([...chosen, unused])}>
          Add one
        </button>
      </div>
      {chosen.map((metric, index) => (
        <div class="line" key={index}>
          <MetricChoice
            label={`${label} ${index + 1}`}
            value={metric}
            takes={takes}
            choose={(metric) => change(chosen.with(index, metric))}
          />
          {(mayBeEmpty || chosen.length > 1) && (
            <button
              class="quiet"
              aria-label={`Remove ${label} ${index + 1}`}
              onClick={() => change(chosen.toSpliced(index, 1))}
            >
              ×
            </button>
          )}
        </div>
      ))}
    </div>
  );
}
