// The lucks that are compared, and their options.

import type { Field } from "../engine/protocol";
import { isLuckScript, isScript } from "../project/project";
import { edit } from "../state/currentProject";
import { hasError } from "../state/errorPlace";
import { reviseMatchup } from "../state/formEdits";
import { replaceLuck, setLucks } from "./changes/lucks";
import { type TomlTable, type Toml, isSame, text, without } from "../toml/values";
import { inWords, normalized } from "../toml/words";
import { type Matchup, field, guessedField, luckTable, namesRead } from "./matchup";
import { Panel } from "./Panel";
import { Stat } from "./Stat";

const MOST_LUCKS = 20;

interface LuckKind {
  name: string;
  about: string;
}

const luckInWords = (name: string) => (name === "prd" ? "PRD" : isScript(name) ? name : inWords(name));

/** The built-in kinds, then the luck scripts. */
export function luckKinds(matchup: Matchup): LuckKind[] {
  const scripts = matchup.files.filter(({ name }) => isScript(name) && isLuckScript(matchup.script(name)));
  return [...matchup.catalogue.lucks, ...scripts.map(({ name }) => ({ name, about: "a script" }))];
}

function optionsOf(matchup: Matchup, luck: TomlTable): Field[] {
  const script = matchup.script(luck.kind);
  const written = Object.keys(luck).filter((key) => !["kind", "label"].includes(key));
  const names = new Set([...namesRead(script, "check", 1), ...namesRead(script, "start", 0), ...written]);
  const builtIn = matchup.catalogue.lucks.find(({ name }) => name === normalized(luck.kind));
  return builtIn?.options ?? [...names].map((name) => guessedField(name, luck[name]));
}

export function Lucks({ matchup }: { matchup: Matchup }) {
  const { lucks } = matchup;
  const kinds = luckKinds(matchup);
  const isOf = (luck: Toml, kind: string) => normalized(luckTable(luck).kind) === normalized(kind);
  const set = (next: Toml[]) =>
    edit(
      setLucks(
        matchup,
        next,
        next.flatMap((luck) => optionsOf(matchup, luckTable(luck)).map(({ name }) => name)),
      ),
    );
  const toggle = (kind: string) => {
    const others = lucks.filter((luck) => !isOf(luck, kind));
    set(others.length === lucks.length ? [...lucks, kind] : others.length > 0 ? others : ["independent"]);
  };
  const entry = (luck: Toml, index: number) => {
    const table = luckTable(luck);
    const [options, kind] = [optionsOf(matchup, table), kinds.find(({ name }) => isOf(luck, name))];
    const title = text(table.label ?? luckInWords(kind?.name ?? text(table.kind)));
    const binding = (name: string) => ({
      value: table[name],
      set: (value: Toml | null) =>
        reviseMatchup(matchup, `luck ${index} ${name}`, (before) => {
          const old = luckTable(before.lucks[index]!);
          const next = value === null ? without(old, [name]) : { ...old, [name]: value };
          return isSame(next, old) ? [] : replaceLuck(before, index, next);
        }),
    });
    const isSwept = options.some(({ name }) => matchup.sweep(`luck.${name}`));
    const about = (
      <>
        <b>{title}</b> {kind?.about}
      </>
    );
    return options.length === 0 ? (
      <p class="luck" key={index}>
        {about}
      </p>
    ) : (
      <Panel
        kind="luck"
        key={`${index} ${text(table.kind)}`}
        label={`Options of ${title}`}
        summary={about}
        isNeeded={isSwept || hasError(matchup.to("luck", index))}
      >
        {options.map((option) => (
          <Stat
            key={option.name}
            {...{ matchup }}
            field={option}
            path={matchup.to("luck", index, option.name)}
            binding={binding(option.name)}
            sweepKey={`luck.${option.name}`}
          />
        ))}
        <Stat
          {...{ matchup }}
          field={field("label", { kind: "text" }, "What tables and charts call it.")}
          path={[]}
          binding={binding("label")}
        />
      </Panel>
    );
  };
  return (
    <section aria-label="Luck">
      <h2>Luck</h2>
      <div class="chips" role="group" aria-label="Lucks to compare">
        {kinds.map(({ name, about }) => (
          <button
            key={name}
            title={about}
            aria-pressed={lucks.some((luck) => isOf(luck, name))}
            onClick={() => toggle(name)}
          >
            {luckInWords(name)}
          </button>
        ))}
      </div>
      {lucks.slice(0, MOST_LUCKS).map(entry)}
    </section>
  );
}
