// The project's files, as text.

import { starterText } from "../engine";
import { Select } from "../form/controls";
import { freePath } from "../project/paths";
import { allFiles, withFile } from "../project/project";
import { ChooseFiles } from "../app/ChooseFiles";
import { openFile } from "../state/view";
import { changeProject, project } from "../state/currentProject";
import { runner } from "../state/results";
import { Editor } from "./Editor";

const NEW_FILES = [
  { words: "Rule script", name: "my_game.rhai", text: () => starterText("script") },
  { words: "Luck script", name: "my_luck.rhai", text: () => starterText("luck") },
  { words: "Roster", name: "roster.csv", text: () => "name,health\nScout,30\nGuard,50\n" },
];

export function Files() {
  const [current, error] = [project.value, runner.error.value];
  const files = allFiles(current);
  const file = files.find(({ name }) => name === openFile.value) ?? current.scenario;
  const add = (words: string) => {
    const kind = NEW_FILES.find((kind) => kind.words === words)!;
    const name = freePath(
      kind.name,
      files.map(({ name }) => name),
    );
    changeProject(withFile(current, { name, text: kind.text() }));
    openFile.value = name;
  };
  return (
    <div class="files">
      <div class="chips" role="group" aria-label="Files">
        {files.map(({ name }) => (
          <button key={name} aria-pressed={name === file.name} onClick={() => (openFile.value = name)}>
            {name}
          </button>
        ))}
      </div>
      {"text" in file ? (
        <Editor
          file={file}
          problem={error?.project === current ? error.problem : undefined}
          onType={(text, step) =>
            changeProject(withFile(project.value, { name: file.name, text }), `${file.name} ${step}`)
          }
        />
      ) : (
        <p class="editor help">
          This file is not UTF-8 text. Change it in the program that made it, and bring it again.
        </p>
      )}
      <p class="actions">
        <Select
          label="New file"
          value=""
          options={[["", "New file…"], ...NEW_FILES.map(({ words }): [string, string] => [words, words])]}
          choose={add}
        />
        <ChooseFiles label="Add files…" />
        {file !== current.scenario && (
          <button onClick={() => changeProject({ ...current, files: current.files.filter((other) => other !== file) })}>
            Remove this file
          </button>
        )}
        <span class="help keys">Ctrl+Space completes. Escape, then Tab, leaves the text.</span>
      </p>
    </div>
  );
}
