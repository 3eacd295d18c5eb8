// The game and its edition.

import { starterText, catalogue } from "../engine";
import { exampleRules, examples } from "../project/examples";
import { type Project, type ProjectFile, allFiles, isLuckScript, isScript, stem, withFile } from "../project/project";
import { freePath } from "../project/paths";
import { showFile } from "../state/view";
import { project, readScenario, setAside } from "../state/currentProject";
import { matchupIn, revise } from "../state/formEdits";
import { changeGame } from "./changes/game";
import { Select } from "./controls";
import { type Edit, type TomlTable, isSame, items, removal, tableAt, text, valueAt } from "../toml/values";
import { inWords, normalized } from "../toml/words";
import { type Matchup, field, matchupsOf } from "./matchup";
import { Stat } from "./Stat";

const samples = matchupsOf(readScenario(exampleRules.scenario.text) ?? {}, catalogue, exampleRules.files);
const sampleOf = (rules: string) => samples.find(({ table }) => table.rules === rules)?.table;
const isSample = (file: ProjectFile) => exampleRules.files.some((sample) => isSame(sample, file));
const rulesetOf = (rules: string) => catalogue.rulesets.find(({ name }) => name === normalized(rules));
export const gameName = (rules: string) =>
  inWords(rulesetOf(rules)?.game ?? "") || text(sampleOf(rules)?.name ?? stem(rules));
const starterOf = (rules: string) => (rulesetOf(rules) ? (readScenario(starterText(rules)) ?? {}) : {});

/** A title and lucks that came with the game, and that the user has not set, go with it. */
function titleAndLuckEdits({ scenario }: Project, matchup: Matchup, rules: string): Edit[] {
  const { root, table, ruleset } = matchup;
  const [old, starter] = [text(table.rules), starterOf(text(table.rules))];
  const namesake = examples.find(({ project }) => project.scenario.name === scenario.name)?.project;
  const example = (ruleset && ruleset.name !== "flat" && namesake && readScenario(namesake.scenario.text)) || {};
  const cameWith = (source: TomlTable) =>
    source.title === root.title && valueAt(source, ["matchup", 0, "rules"]) === old;
  const hasLucksOf = (source: TomlTable) => isSame(valueAt(source, ["matchup", 0, "luck"]), table.luck);
  const titleFollows =
    items(root.matchup).length === 1 && (root.title === gameName(old) || cameWith(starter) || cameWith(example));
  const lucksFollow =
    (cameWith(starter) && hasLucksOf(starter)) ||
    (hasLucksOf(example) && ruleset?.defaultLuck !== "independent" && items(table.luck).length === 2);
  return [
    ...(titleFollows ? [{ path: ["title"], value: gameName(rules) }] : []),
    ...(lucksFollow ? [removal(matchup.to("luck"))] : []),
  ];
}

/** An example's script that was only tried goes when another game is chosen. */
function setGame(shown: Matchup, rules: string, starter: TomlTable, script?: ProjectFile) {
  revise(JSON.stringify([shown.path, "game"]), (before) => {
    const old = matchupIn(before, shown);
    const oldRules = text(old.table.rules);
    if (oldRules === rules) return [[]];
    const isLeft = (file: ProjectFile) =>
      isSample(file) && file.name === oldRules && before.scenario.text.split(file.name).length === 2;
    const rest = { ...before, files: before.files.filter((file) => !isLeft(file)) };
    const base = script ? withFile(rest, script) : rest;
    const game = {
      rules,
      starter,
      setAside: setAside.value,
      also: titleAndLuckEdits(before, old, rules),
    };
    const change = changeGame(base, matchupIn(base, shown), game);
    setAside.value = change.setAside;
    return [change.edits, base];
  });
}

function chooseGame(matchup: Matchup, rules: string) {
  const script = [...matchup.files, ...exampleRules.files].find(({ name }) => name === rules);
  if (script) setGame(matchup, rules, (isSample(script) && sampleOf(rules)) || {}, script);
  else setGame(matchup, rules, tableAt(starterOf(rules), ["matchup", 0]));
}

function writeRule(matchup: Matchup) {
  const taken = allFiles(project.value).map(({ name }) => name);
  const name = freePath("my_game.rhai", taken);
  setGame(matchup, name, { attacker: { bonus: 4 }, defender: { armour: 15 } }, { name, text: starterText("script") });
  // The starter has quirks that its stats do not show.
  showFile(name);
}

export function Game({ matchup }: { matchup: Matchup }) {
  const { ruleset, table, files } = matchup;
  const isRule = (name: string) => isScript(name) && !isLuckScript(matchup.script(name));
  const scripts = new Set([...exampleRules.files, ...files].map(({ name }) => name).filter(isRule));
  const options: [string, string][] = [
    ...catalogue.rulesets.map(({ name }): [string, string] => [name, gameName(name)]),
    ...[...scripts].map((name): [string, string] => [name, `${text(sampleOf(name)?.name ?? name)} (a script)`]),
  ];
  const about = /^\/\/(.*?\.)\s/.exec(matchup.script(table.rules))?.[1];
  const editions = ruleset?.editions ?? [];
  const names = editions.map(([name]) => name);
  const follows = editions.find(([name]) => normalized(name) === normalized(table.edition ?? names[0]))?.[1];
  return (
    <section aria-label="Rules">
      <div class="line">
        <h2 class="grow">Game</h2>
        {matchup.script(table.rules) && (
          <button class="quiet" onClick={() => showFile(text(table.rules))}>
            Edit the rule
          </button>
        )}
        <button class="quiet" onClick={() => writeRule(matchup)}>
          Write my own
        </button>
      </div>
      <Select label="Game" value={text(table.rules)} options={options} choose={(rules) => chooseGame(matchup, rules)} />
      {about && <p class="help">{about}</p>}
      {names[0] && (
        <Stat
          matchup={matchup}
          field={field(
            "edition",
            { kind: "oneOf", names },
            follows && !matchup.sweep("edition") ? `Follows ${follows}.` : "",
            names[0],
          )}
          path={matchup.to("edition")}
          sweepKey="edition"
        />
      )}
    </section>
  );
}
