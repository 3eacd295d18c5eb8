// The game and its edition.

import { askNow } from "../engine";
import { allFiles, freeName, isScript, withFile } from "../project/project";
import { showFile } from "../state/view";
import { edit, project, read } from "../state/work";
import { changeGame } from "./changes";
import { Choice } from "./controls";
import { type Table, inWords, plain, tableAt, text } from "./document";
import { Matchup, field } from "./matchup";
import { Stat } from "./Stat";

const NEW_SCRIPT = "a new script";

function choose(matchup: Matchup, rules: string) {
  if (isScript(rules)) return edit(changeGame(matchup, rules, {}));
  if (rules !== NEW_SCRIPT) {
    const starter = tableAt(read(askNow("starter", { name: rules })) ?? {}, ["matchup", 0]);
    return edit(changeGame(matchup, rules, starter));
  }
  const taken = allFiles(project.value).map(({ name }) => name);
  const name = freeName(taken, (number) => (number > 1 ? `my_game_${number}.rhai` : "my_game.rhai"));
  const base = withFile(project.value, { name, text: askNow("starter", { name: "script" }) });
  const starter: Table = { attacker: { bonus: 4 }, defender: { armour: 15 } };
  edit(changeGame(new Matchup(matchup.root, matchup.path, matchup.catalogue, base.files), name, starter), base);
}

export function Game({ matchup }: { matchup: Matchup }) {
  const { ruleset, table, catalogue, files } = matchup;
  const scripts = files.filter(({ name }) => isScript(name) && !/fn\s+check\b/.test(matchup.script(name)));
  const options: [string, string][] = [
    ...catalogue.rulesets.map(({ name, game }): [string, string] => [name, inWords(game)]),
    ...scripts.map(({ name }): [string, string] => [name, name]),
    [NEW_SCRIPT, "A rule of my own…"],
  ];
  const editions = ruleset?.editions ?? [];
  const names = editions.map(([name]) => name);
  const follows = editions.find(([name]) => plain(name) === plain(table.edition ?? names[0]))?.[1];
  return (
    <section aria-label="Rules">
      <h2>Game</h2>
      <div class="line">
        <Choice label="Game" value={text(table.rules)} options={options} choose={(rules) => choose(matchup, rules)} />
        {matchup.script(table.rules) && <button onClick={() => showFile(text(table.rules))}>Edit the rule</button>}
      </div>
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
