// Solving: the smallest value of one stat that meets a condition.

import type { Answer, VariableStat } from "../engine/protocol";
import { Select, ValueBox } from "../form/controls";
import { type Matchup, field } from "../form/matchup";
import { type Toml, items, text, valueAt } from "../toml/values";
import { keyInWords } from "../toml/words";
import { ErrorMessage } from "../results/ErrorMessage";
import { Message } from "../results/Message";
import { project } from "../state/currentProject";
import { type SolveForm, solveForm, solving, startSolving, stopSearch } from "../state/search";
import { Apply, ChangedSince } from "./Apply";
import { ConditionForm } from "./ConditionForm";
import { conditionInWords, firstCondition, groupInWords } from "./conditions";
import { isDice, statInWords } from "./stats";

const MOST_ANSWERS = 200;

interface Choice {
  key: string;
  words: string;
  isChance: boolean;
  ends: [Toml, Toml];
}

function choiceOf(key: string, words: string, written: string, number: number): Choice {
  const isChance = written.endsWith("%") || (key.endsWith("_chance") && number <= 1);
  const ends: [Toml, Toml] = Number.isInteger(number)
    ? [Math.min(number, 1), Math.max(20, 5 * number)]
    : [0.1, `${Math.ceil(5 * number)}.0`];
  return { key, words, isChance, ends: isChance ? ["0%", "100%"] : ends };
}

/** The stats that are numbers, and the keys that are swept over numbers. */
function choicesOf(matchup: Matchup, stats: VariableStat[]): Choice[] {
  const swept = matchup.sweeps.flatMap(([key, path]) => {
    const last = text(valueAt(matchup.root, [...path, "to"]) ?? items(valueAt(matchup.root, path)).at(-1));
    return /^-?[\d.]+%?$/.test(last) ? [choiceOf(key, keyInWords(key), last, parseFloat(last))] : [];
  });
  const given = stats
    .filter((stat) => !isDice(stat))
    .map(({ key, value, number }) => choiceOf(key, `${statInWords(key)} (now ${value})`, value, number));
  return [...given, ...swept];
}

export function Solve({ matchup, stats }: { matchup: Matchup; stats: VariableStat[] }) {
  const choices = choicesOf(matchup, stats);
  const asked = solveForm.value;
  const ask = (next: SolveForm) => (solveForm.value = next);
  const choice = choices.find(({ key }) => key === asked.key) ?? choices[0];
  if (!choice) return <p class="help">It needs a stat that is a number.</p>;
  const until = asked.until ?? text(items(matchup.table.expect)[0] ?? firstCondition(matchup));
  const [from, to] = [asked.from ?? choice.ends[0], asked.to ?? choice.ends[1]];
  const end = (name: "from" | "to", fallback: Toml) => (
    <label>
      {name}{" "}
      <ValueBox
        field={field(name, { kind: choice.isChance ? "chance" : "dice" }, "", text(fallback))}
        label={`Solve ${name}`}
        value={asked[name] ?? undefined}
        set={(value) => ask({ ...asked, [name]: value })}
      />
    </label>
  );
  const search = solving.value;
  const reply = search?.reply;
  return (
    <div class="search" role="group" aria-label="Solving" aria-busy={search?.isBusy ?? false}>
      <p class="help">The smallest value of</p>
      <Select
        label="Stat to solve for"
        value={choice.key}
        options={choices.map(({ key, words }) => [key, words])}
        choose={(key) => ask({ until: asked.until, key })}
      />
      <div class="sweep">
        {end("from", choice.ends[0])}
        {end("to", choice.ends[1])}
      </div>
      <p class="help">at which this holds:</p>
      <ConditionForm matchup={matchup} written={until} set={(until) => ask({ ...asked, until })} />
      <p class="actions">
        <button
          class="primary"
          disabled={search?.isBusy}
          onClick={() => void startSolving(matchup, choice.key, `${text(from)}..${text(to)}`, until)}
        >
          Solve
        </button>
        {search?.isBusy && <button onClick={() => stopSearch(solving)}>Stop solving</button>}
      </p>
      {search?.isBusy && <progress aria-label="Solving" />}
      {search && reply && "problem" in reply && (
        <ErrorMessage problem={reply.problem} isOld={search.project !== project.value} />
      )}
      {search && reply && "value" in reply && (
        <>
          <ChangedSince searched={search.project} />
          <p class="help">
            {statInWords(search.key)}, for “{conditionInWords(search.until)}”:
          </p>
          {reply.value.answers.slice(0, MOST_ANSWERS).map((answer, index) => (
            <div class={`finding answer ${answer.met ? "met" : "missed"}`} key={index}>
              <AnswerText answer={answer} />
              {answer.met && stats.some(({ key }) => key === search.key) && (
                <Apply label={`Apply ${answer.value}`} to={search.project} values={[[search.key, answer.value]]} />
              )}
            </div>
          ))}
          {reply.value.answers.length > MOST_ANSWERS && <p class="help">These are the first {MOST_ANSWERS}.</p>}
          {reply.value.notes.map((note) => (
            <p class="help" key={note}>
              <Message text={note} />
            </p>
          ))}
        </>
      )}
    </div>
  );
}

function AnswerText({ answer: { who, value, figure, met, triedAll } }: { answer: Answer }) {
  const none = triedAll ? "No value in the range" : "None of the values tried";
  return (
    <span>
      {groupInWords(who)}: <b>{met ? value : none}</b>
      {met ? `, which gives ${figure}.` : `. The nearest is ${value}, with ${figure}.`}
    </span>
  );
}
