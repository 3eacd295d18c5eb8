// The scenario as a form, one matchup at a time.

import { openMatchup, showFile } from "../state/view";
import { MOST_FOR_FORM, edit, project } from "../state/currentProject";
import { reviseMatchup, setValue } from "../state/formEdits";
import { copyMatchup, removeMatchup, renameMatchup } from "./changes/matchups";
import { TextBox } from "./controls";
import { text } from "../toml/values";
import { Fight, MoreSettings } from "./Fight";
import { ChartsAndTables } from "./ChartsAndTables";
import { Game } from "./Game";
import { Lucks } from "./Lucks";
import { MatchupChoice } from "./MatchupChoice";
import { SIDES } from "./matchup";
import { matchupInForm, matchups } from "../state/matchups";
import { RowsRoster, UnitsRoster } from "./Roster";
import { EveryUnit } from "./EveryUnit";
import { OtherSweeps } from "./OtherSweeps";
import { Variables } from "./Variables";
import { SideForm } from "./Sides";

/** What stands in place of a form while the scenario cannot be read. */
export function NoForm() {
  const file = project.value.scenario;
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

export function Form() {
  const [all, matchup] = [matchups.value, matchupInForm.value];
  if (!matchup) return <NoForm />;
  const [root, index] = [matchup.root, all.indexOf(matchup)];
  const copy = () => {
    edit(copyMatchup(matchup));
    openMatchup.value = all.length;
  };
  return (
    <div class="form">
      <section class="heading">
        <TextBox
          label="Title"
          placeholder="Title"
          value={text(root.title)}
          onType={(title) => setValue(["title"], title || null)}
        />
        <MatchupChoice />
        <div class="line">
          <TextBox
            label="Matchup's name"
            placeholder="Who fights whom (optional)"
            value={text(matchup.table.name)}
            onType={(name) => reviseMatchup(matchup, "name", (before) => renameMatchup(before, name))}
          />
          {all.length > 1 && <button onClick={() => edit(removeMatchup(matchup))}>Remove</button>}
        </div>
      </section>
      <div key={`${all.length} ${index}`}>
        <Game matchup={matchup} />
        <Variables matchup={matchup} />
        {SIDES.map((side) => (
          <SideForm
            key={`${side} ${text(matchup.table.rules)} ${matchup.hasRoster(side)} ${matchup.isBattle}`}
            {...{ matchup, side }}
          />
        ))}
        <OtherSweeps matchup={matchup} />
        <Fight matchup={matchup} />
        <UnitsRoster matchup={matchup} />
        <RowsRoster matchup={matchup} />
        <EveryUnit key={`both ${text(matchup.table.rules)}`} matchup={matchup} />
        <Lucks matchup={matchup} />
        <MoreSettings matchup={matchup} />
      </div>
      <ChartsAndTables matchup={matchup} />
      <section>
        <button onClick={copy}>Add another matchup</button>
        <p class="help">A copy of this one, to change and set beside it.</p>
      </section>
    </div>
  );
}
