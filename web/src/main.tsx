// Starts the page, and takes dropped files.

import "./project/download";
// The database opens while the engine compiles.
import "./project/store";
import "./styles/base.css";
import "./styles/form.css";
import "./styles/results.css";
import { render } from "preact";
import { App } from "./app/App";
import { droppedFiles } from "./project/drop";
import { importFiles } from "./state/importFiles";
import { runOnChange } from "./state/results";
import { start } from "./state/thisTab";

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
  if (event.type === "drop") void importFiles(droppedFiles(event.dataTransfer));
}
for (const type of ["dragover", "dragleave", "drop"] as const)
  addEventListener(type, handleFileDrag, { capture: true });
