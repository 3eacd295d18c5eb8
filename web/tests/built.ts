// The page that `web/build` wrote, and the engine in it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { instantiate, sure } from "../src/engine/instance";
import type { Edit } from "../src/form/document";

export const inRepository = (path: string) => join(import.meta.dirname, "../..", path);
export const PAGE = inRepository("web/dist/tohit.html");

const packed = /id="engine"[^>]*>([^<]*)/.exec(readFileSync(PAGE, "utf8"))![1]!;
export const engine = await instantiate(
  await WebAssembly.compile(inflateSync(Buffer.from(packed, "base64"))),
  () => {},
);
export const catalogue = sure(engine("catalogue", {}));

export const read = (text: string) => sure(engine("read", { text }))!;
export const edited = (text: string, edits: Edit[]) => sure(engine("edit", { text, edits }))!;
