// The engine in a worker. Work is stopped by ending the worker, and the next request starts another.

import type { Answer, Ask, Given, Reply } from "./protocol";
import type { FromWorker, ToWorker } from "./worker";
import EngineWorker from "./worker?worker&inline";

export interface Lane {
  /** Gives nothing if it is stopped. */
  ask<A extends Ask>(
    ask: A,
    given: Given<A>,
    progress?: (share: number) => void,
  ): Promise<Reply<Answer<A>> | undefined>;
  stop(): void;
}

interface Waiting {
  settle: (reply?: Reply<unknown>) => void;
  progress?: (share: number) => void;
}

export class WorkerLane implements Lane {
  private worker?: Worker;
  private waiting: Waiting[] = [];

  constructor(private module: WebAssembly.Module) {}

  ask<A extends Ask>(ask: A, given: Given<A>, progress?: (share: number) => void) {
    return new Promise<Reply<Answer<A>> | undefined>((settle) => {
      this.waiting.push({ settle: settle as Waiting["settle"], progress });
      this.worker ??= this.start();
      this.worker.postMessage({ module: this.module, ask, given } satisfies ToWorker);
    });
  }

  stop() {
    if (this.waiting.length > 0) this.end();
  }

  private start() {
    const worker = new EngineWorker();
    worker.onerror = (event) => this.fail(event.message);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (worker !== this.worker) return;
      if ("progress" in data) this.waiting[0]?.progress?.(data.progress);
      else if ("reply" in data) this.waiting.shift()?.settle(data.reply);
      else this.fail(data.failure);
    };
    return worker;
  }

  private fail(reason: string) {
    const message = "the engine had to give up, most likely for lack of memory";
    this.end({ problem: { message, notes: [reason], help: "try fewer cases, or use the command line" } });
  }

  private end(reply?: Reply<never>) {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { settle } of this.waiting.splice(0)) settle(reply);
  }
}
