// Examples, earlier work, files and links.

import { useState } from "preact/hooks";
import { gameName } from "../form/Game";
import { examples, newScenario } from "../project/examples";
import { openProject, titleOf } from "../state/currentProject";
import { openLink } from "../state/thisTab";
import { reportingErrors } from "../state/view";
import { ChooseFiles } from "./ChooseFiles";
import { Dialog } from "./Dialog";
import { Questions } from "./Questions";
import { YourWork } from "./YourWork";

export function OpenDialog() {
  const [link, setLink] = useState("");
  const blank = () => openProject(newScenario(gameName("flat")));
  return (
    <Dialog title="Open">
      <div class="actions">
        <button onClick={blank}>New scenario</button>
        <ChooseFiles label="Choose files…" />
        <form
          class="line"
          onSubmit={(event) => {
            event.preventDefault();
            void reportingErrors(() => openLink(link));
          }}
        >
          <input
            type="text"
            aria-label="A link"
            placeholder="Paste a link"
            value={link}
            onInput={(event) => setLink(event.currentTarget.value)}
          />
          <button>Open link</button>
        </form>
      </div>
      <p class="help">
        You can also drop a scenario, scripts, rosters, a folder, a zip, a saved page, a run.json or a log on the page.
        Nothing leaves this device.
      </p>
      <YourWork />
      <section aria-label="Examples">
        <h3>Examples</h3>
        <Questions />
        <div class="gallery">
          {examples.map(({ project, about }) => (
            <button key={project.scenario.name} onClick={() => openProject(project)}>
              <b>{titleOf(project)}</b> {about.replaceAll("`", "")}
            </button>
          ))}
        </div>
      </section>
    </Dialog>
  );
}
