// The engine that the page carries. The page's own thread reads and edits text with it, and tries one fight of a new
// game; workers do all else.

import init, { loadCatalogue } from "../../generated/engine";
import { fromBase64, inflate } from "../project/bytes";
import { WorkerClient } from "./client";

export { parseToml, starterText } from "../../generated/engine";

const packed = fromBase64(document.getElementById("engine")?.textContent ?? "");
const module = await WebAssembly.compile(await inflate(packed));
await init({ module_or_path: module });

export const catalogue = loadCatalogue();

export const newWorkerClient = () => new WorkerClient(module);
