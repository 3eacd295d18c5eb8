// The engine that the page carries. The page's own instance only reads and edits text; all else goes down a lane.

import { fromBase64, inflate } from "../project/bytes";
import { instantiate, sure } from "./instance";
import { WorkerLane } from "./lane";
import type { Answer, Given } from "./protocol";

const packed = fromBase64(document.getElementById("engine")?.textContent ?? "");
const module = await WebAssembly.compile(await inflate(packed));
const engine = await instantiate(module, () => {});

export const askNow = <A extends "read" | "edit" | "starter">(ask: A, given: Given<A>): Answer<A> =>
  sure(engine(ask, given));

export const catalogue = sure(engine("catalogue", {}));

export const newLane = () => new WorkerLane(module);
