// The scenario as a form, one matchup at a time.

import { catalogue } from "../engine";
import { openMatchup, showFile } from "../state/view";
import { MOST_FOR_FORM, edit, project, scenario } from "../state/work";
import { copyMatchup } from "./changes";
import { Box, Choice } from "./controls";
import { at, isTable, itemPaths, text } from "./document";
import { Fight, More } from "./Fight";
import { Game } from "./Game";
import { Lucks } from "./Lucks";
import { Matchup, SIDES } from "./matchup";
import { Rosters, SideForm } from "./Sides";

export function Form() {
  const [root, { scenario: file, files }] = [scenario.value, project.value];
  const paths = root ? itemPaths(root, ["matchup"]).filter((path) => isTable(at(root, path))) : [];
  const index = Math.min(openMatchup.value, paths.length - 1);
  if (!root || !paths[index]) {
    const isLong = file.text.length > MOST_FOR_FORM;
    return (
      <section>
        <p>
          {isLong ? "This scenario is too long for the form." : "The form comes back once the text's error is mended."}
        </p>
        <button onClick={() => showFile(file.name)}>Go to the text</button>
      </section>
    );
  }
  const matchup = new Matchup(root, paths[index], catalogue, files);
  const copy = () => {
    edit(copyMatchup(matchup));
    openMatchup.value = paths.length;
  };
  return (
    <div class="form">
      <section class="heading">
        <Box
          label="Title"
          placeholder="Title"
          value={text(root.title)}
          onType={(title) => edit([{ path: ["title"], value: title || null }])}
        />
        {paths.length > 1 && (
          <div class="matchups">
            <Choice
              label="Matchup"
              value={String(index)}
              options={paths.map((path, index) => [
                String(index),
                `Matchup ${index + 1} of ${paths.length}: ${text(at(root, [...path, "name"]))}`,
              ])}
              choose={(index) => (openMatchup.value = Number(index))}
            />
            <div class="line">
              <Box
                label="Matchup's name"
                value={text(matchup.table.name)}
                onType={(name) => edit([{ path: matchup.to("name"), value: name || null }])}
              />
              <button onClick={() => edit([{ path: matchup.path, value: null }])}>Remove</button>
            </div>
          </div>
        )}
      </section>
      <div key={index}>
        <Game matchup={matchup} />
        {SIDES.map((side) => (
          <SideForm key={`${side} ${text(matchup.table.rules)} ${matchup.hasRoster(side)}`} {...{ matchup, side }} />
        ))}
        <Rosters matchup={matchup} />
        <Lucks matchup={matchup} />
        <Fight matchup={matchup} />
        <More matchup={matchup} />
      </div>
      <section>
        <button onClick={copy}>Add another matchup</button>
        <p class="help">A copy of this one, to change and set beside it.</p>
      </section>
    </div>
  );
}
