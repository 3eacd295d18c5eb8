// A worker, which answers its client's calls in turn.

import init from "../../generated/engine";
import { callEngine } from "./call";
import type { Method, Progress, Reply, RequestOf } from "./protocol";

export interface ToWorker {
  module: WebAssembly.Module;
  method: Method;
  request: RequestOf<Method>;
}
export type FromWorker = { progress: Progress } | { reply: Reply<unknown> } | { failure: string };

const post = (message: FromWorker) => postMessage(message);

let ready: Promise<unknown> | undefined;
let lastReport = 0;

const REPORT_EVERY_MS = 100;

function reportProgress(progress: Progress) {
  if (Date.now() - lastReport < REPORT_EVERY_MS) return;
  lastReport = Date.now();
  post({ progress });
}

onmessage = ({ data: { module, method, request } }: MessageEvent<ToWorker>) => {
  ready ??= init({ module_or_path: module });
  ready
    .then(() => post({ reply: callEngine(method, request, reportProgress) }))
    .catch((error) => post({ failure: String(error) }));
};
