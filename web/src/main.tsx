import "./project/download";
import "./styles/base.css";
import "./styles/form.css";
import "./styles/results.css";
import { render } from "preact";
import { App } from "./shell/App";
import { bring } from "./state/bring";
import { start } from "./state/work";

await start();
document.getElementById("loading")?.remove();
render(<App />, document.getElementById("app")!);

// Before the editor, which would paste a dropped file's text.
function takeFiles(event: DragEvent) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") void bring([...event.dataTransfer.files]);
}
for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, takeFiles, { capture: true });
