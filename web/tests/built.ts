// The page that `web/build` wrote, and the engine in it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import init, { loadCatalogue, parseToml } from "../generated/engine";
import type { Reply } from "../src/engine/protocol";
import { editToml } from "../src/toml/edit";
import type { Edit } from "../src/toml/values";

export { starterText } from "../generated/engine";
export { callEngine as engine } from "../src/engine/call";

export const inRepository = (path: string) => join(import.meta.dirname, "../..", path);
export const PAGE = inRepository("web/dist/tohit.html");

const packed = /id="engine"[^>]*>([^<]*)/.exec(readFileSync(PAGE, "utf8"))![1]!;
await init({ module_or_path: inflateSync(Buffer.from(packed, "base64")) });
export const catalogue = loadCatalogue();

export const read = (text: string) => parseToml(text)!;
export const edited = (text: string, edits: Edit[]) => editToml(text, edits)!;

export function unwrap<T>(reply: Reply<T>): T {
  if ("problem" in reply) throw new Error(reply.problem.message);
  return reply.value;
}
