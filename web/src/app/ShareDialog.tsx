// Links, and all that can be saved.

import { useEffect, useState } from "preact/hooks";
import { catalogue } from "../engine";
import { asPage, download } from "../project/download";
import { toFragment } from "../project/link";
import { InputError, baseName, stem } from "../project/project";
import { runCommand, zipped } from "../project/zip";
import { reportingErrors } from "../state/view";
import { isExactOnly, project } from "../state/currentProject";
import { runner } from "../state/results";
import { Dialog } from "./Dialog";

/** All that a message holds in Discord. */
const LONG_LINK = 2_000;

const save = (file: string) =>
  reportingErrors(async () => {
    const reply = await runner.export(file);
    if (reply && "problem" in reply) throw new InputError(reply.problem.message);
    if (reply) download(baseName(file), reply.value);
  });

function Link() {
  const [link, setLink] = useState("");
  const [status, setStatus] = useState("");
  useEffect(() => {
    toFragment(project.value).then(
      (fragment) => setLink(location.href.replace(/#.*/s, "") + fragment),
      (error: Error) => setStatus(error.message),
    );
  }, [project.value]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      setStatus("Copied.");
    } catch {
      setStatus("The browser refused. Select the link, and copy it.");
    }
  };
  return (
    <section>
      <h3>A link</h3>
      <div class="line">
        <input type="text" readOnly aria-label="Link" value={link} onFocus={(event) => event.currentTarget.select()} />
        <button class="primary" disabled={!link} onClick={() => void copy()}>
          Copy link
        </button>
      </div>
      <p class="help">
        <b role="status">{status}</b> It holds the scenario and its files.
        {location.protocol === "file:" &&
          " It points to your own disk, so others must paste it under “Open” in their explorer. A page is easier for them."}
        {link.length > LONG_LINK &&
          ` It has ${link.length.toLocaleString("en")} characters, too many for a message in some chats. Send a page there.`}
      </p>
    </section>
  );
}

export function ShareDialog() {
  const [current, shown] = [project.value, runner.result.value];
  const [name, isAlone] = [stem(current.scenario.name), current.files.length === 0];
  const isReady =
    shown?.project === current &&
    !shown.run.isRough &&
    !runner.error.value &&
    !["solving", "simulating"].includes(runner.phase.value);
  const tables = [...catalogue.tables, ...(shown?.run.contents.pivot_names ?? []).map((name) => `tables/${name}`)];
  const saveFiles = () =>
    isAlone
      ? download(baseName(current.scenario.name), current.scenario.text)
      : download(`${name}.zip`, zipped(current));
  return (
    <Dialog title="Share and save">
      <Link />
      <section>
        <h3>A page</h3>
        <button onClick={() => void reportingErrors(async () => download(`${name}.html`, await asPage(current)))}>
          Save as a page
        </button>
        <p class="help">One file: this whole explorer, opening on your scenario. It needs no network.</p>
      </section>
      <section>
        <h3>The results</h3>
        <p class="actions">
          {["report.html", ...tables.map((table) => `${table}.csv`)].map((file) => (
            <button key={file} disabled={!isReady} onClick={() => void save(file)}>
              {file}
            </button>
          ))}
        </p>
        <p class="help">
          {!isReady
            ? "These wait for a finished result."
            : shown.simulated
              ? "The same files as the command line writes."
              : "With exact figures only, since nothing was simulated."}
        </p>
      </section>
      <section>
        <h3>For the command line</h3>
        <button onClick={saveFiles}>{isAlone ? "Save the scenario" : "Save the files as a zip"}</button>
        <p class="help">
          Then:{" "}
          <code>
            {runCommand(current)}
            {isExactOnly.value && " --engine exact"}
          </code>
        </p>
      </section>
    </Dialog>
  );
}
