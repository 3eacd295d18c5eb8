// One fight's log. A battle's can be stepped through, with each unit's health beside it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Trace } from "../engine/protocol";

const isRoundStart = (line: string) => line.startsWith("round ");

export function FightLog({ trace }: { trace: Trace }) {
  const { units, lines, end } = trace;
  if (units[0].length > 0) return <BattleLog trace={trace} />;
  return (
    <>
      <p>{end}.</p>
      <pre class="log-lines">
        {lines.map(([line], index) => (
          <span key={index}>{line}</span>
        ))}
      </pre>
    </>
  );
}

function BattleLog({ trace: { units, lines, end } }: { trace: Trace }) {
  const last = lines.length - 1;
  const [step, setStep] = useState(
    Math.max(
      0,
      lines.findIndex(([line]) => isRoundStart(line)),
    ),
  );
  const log = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [step]);
  const [healths, before] = [lines[step]?.[1] ?? [], lines[step - 1]?.[1]];
  const nextRound = lines.findIndex(([line], index) => index > step && isRoundStart(line));
  const go = (label: string, to: number) => (
    <button disabled={to < 0 || to > last || to === step} onClick={() => setStep(to)}>
      {label}
    </button>
  );
  const unit = (name: string, index: number) => {
    const [health = 0, full] = [healths[index], Math.max(1, ...lines.map(([, healths]) => healths[index] ?? 0))];
    const change = health - (before?.[index] ?? health);
    return (
      <li key={index} class={health > 0 ? "" : "dead"}>
        <span>{name}</span>
        <meter aria-label={`Health of ${name}`} max={full} value={health} />
        <b>{Math.max(0, health)}</b>
        <mark>{change === 0 ? "" : change > 0 ? `+${change}` : `−${-change}`}</mark>
      </li>
    );
  };
  return (
    <div class="battle-log">
      <div class="lineups">
        <ul aria-label="Attackers' health">{units[0].map(unit)}</ul>
        <ul aria-label="Defenders' health">{units[1].map((name, index) => unit(name, units[0].length + index))}</ul>
      </div>
      <p class="actions">
        {go("Back", step - 1)}
        {go("Step", step + 1)}
        {go("Next round", nextRound < 0 ? last : nextRound)}
        {go("To the end", last)}
      </p>
      <input
        type="range"
        aria-label="Place in the battle"
        min={0}
        max={last}
        value={step}
        onInput={({ currentTarget }) => setStep(currentTarget.valueAsNumber)}
      />
      <pre class="log-lines" ref={log} tabIndex={0} aria-label="Battle log">
        {lines.slice(0, step).map(([line], index) => (
          <span key={index}>{line}</span>
        ))}
        <mark role="status">{lines[step]?.[0]}</mark>
      </pre>
      {step === last && <p>{end}.</p>}
    </div>
  );
}
