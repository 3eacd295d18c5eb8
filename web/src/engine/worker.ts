// Answers a lane's requests in turn.

import { type Engine, instantiate } from "./instance";
import type { Ask, Given, Reply } from "./protocol";

export interface ToWorker {
  module: WebAssembly.Module;
  ask: Ask;
  given: Given<Ask>;
}
export type FromWorker = { progress: number } | { reply: Reply<unknown> } | { failure: string };

const post = (message: FromWorker) => postMessage(message);

let engine: Promise<Engine> | undefined;
let percentTold = 0;

function tell(share: number) {
  const percent = Math.floor(share * 100);
  if (percent !== percentTold) post({ progress: share });
  percentTold = percent;
}

onmessage = ({ data: { module, ask, given } }: MessageEvent<ToWorker>) => {
  engine ??= instantiate(module, tell);
  engine.then((answer) => post({ reply: answer(ask, given) })).catch((error) => post({ failure: String(error) }));
};
