// Starts the page, and takes dropped files.

import "./project/download";
import "./styles/base.css";
import "./styles/form.css";
import "./styles/results.css";
import { render } from "preact";
import { App } from "./app/App";
import { importFiles } from "./state/importFiles";
import { start } from "./state/currentProject";
import { runOnChange } from "./state/results";

await start();
runOnChange();
document.getElementById("loading")?.remove();
render(<App />, document.getElementById("app")!);

// Before the editor, which would paste a dropped file's text.
function handleFileDrag(event: DragEvent) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") void importFiles([...event.dataTransfer.files]);
}
for (const type of ["dragover", "dragleave", "drop"] as const)
  addEventListener(type, handleFileDrag, { capture: true });
