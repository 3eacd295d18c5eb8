// One instance of the WebAssembly module, which answers on the thread that asks.

import type { Answer, Ask, Given, Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  buffer: (length: number) => number;
  reply: () => number;
}

export type Engine = <A extends Ask>(ask: A, given: Given<A>) => Reply<Answer<A>>;

export async function instantiate(module: WebAssembly.Module, progress: (share: number) => void): Promise<Engine> {
  // Some dependencies import what tohit never calls.
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  const instance = await WebAssembly.instantiate(module, { ...imports, host: { progress } });
  const exports = instance.exports as unknown as Exports;
  const buffer = (length: number) => {
    // First, since it may grow the memory.
    const start = exports.buffer(length) >>> 0;
    return new Uint8Array(exports.memory.buffer, start, length);
  };
  return <A extends Ask>(ask: A, given: Given<A>) => {
    const request = new TextEncoder().encode(JSON.stringify({ ask, ...given }));
    buffer(request.length).set(request);
    return JSON.parse(new TextDecoder().decode(buffer(exports.reply() >>> 0))) as Reply<Answer<A>>;
  };
}

/** The answer to what cannot fail. */
export function sure<T>(reply: Reply<T>): T {
  if ("problem" in reply) throw new Error(reply.problem.message);
  return reply.value;
}
