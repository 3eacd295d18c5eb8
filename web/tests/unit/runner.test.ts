import { beforeEach, expect, test, vi } from "vitest";
import type { Lane } from "../../src/engine/lane";
import { PATIENCE, Runner } from "../../src/state/runner";

/** A lane that answers when it is told to. */
class HeldLane implements Lane {
  waiting: ((reply?: unknown) => void)[] = [];
  ask = (() => new Promise<unknown>((settle) => this.waiting.push(settle))) as Lane["ask"];
  stop = () => this.waiting.splice(0).forEach((settle) => settle());

  async answer(reply: object) {
    await vi.advanceTimersByTimeAsync(0);
    this.waiting.shift()!(reply);
    await vi.advanceTimersByTimeAsync(0);
  }
}

const job = (text: string) => ({ project: { scenario: { name: "s.toml", text }, files: [] }, kept: null });
let [solver, simulator, runner] = [] as unknown as [HeldLane, HeldLane, Runner];

beforeEach(() => {
  vi.useFakeTimers();
  [solver, simulator] = [new HeldLane(), new HeldLane()];
  runner = new Runner(solver, simulator);
  void runner.run(job("first"));
});

test("the simulation follows the exact figures", async () => {
  await solver.answer({ value: "exact" });
  expect([runner.shown.value?.run, runner.phase.value]).toEqual(["exact", "simulating"]);
  await vi.advanceTimersByTimeAsync(1000);
  await simulator.answer({ value: "both" });
  expect([runner.shown.value?.run, runner.phase.value]).toEqual(["both", "done"]);
});

test("a late result keeps its own input, and only the latest input is worked on next", async () => {
  await vi.advanceTimersByTimeAsync(0);
  for (const text of ["second", "third"]) void runner.run(job(text));
  await solver.answer({ value: 1 });
  expect(runner.shown.value).toMatchObject({ ...job("first"), run: 1 });
  await solver.answer({ value: 3 });
  expect(runner.shown.value).toMatchObject({ ...job("third"), run: 3 });
  expect(solver.waiting).toEqual([]);
});

test("an error leaves the last result", async () => {
  await solver.answer({ value: 1 });
  void runner.run(job("bad"));
  await solver.answer({ problem: "why" });
  await vi.advanceTimersByTimeAsync(1000);
  expect(runner.shown.value).toMatchObject(job("first"));
  expect([runner.fault.value?.problem, runner.phase.value, simulator.waiting]).toEqual(["why", "done", []]);
});

test("an error does not outlast its input once work is stopped", async () => {
  await solver.answer({ problem: "why" });
  void runner.run(job("mended"));
  runner.stop();
  expect(runner.fault.value).toBeUndefined();
});

test("endless work is stopped, unless it was asked for", async () => {
  await vi.advanceTimersByTimeAsync(PATIENCE + 1);
  expect([runner.phase.value, solver.waiting]).toEqual(["tooLong", []]);
  void runner.run(job("first"), { patience: Infinity });
  await vi.advanceTimersByTimeAsync(10 * PATIENCE);
  expect(runner.phase.value).toBe("solving");
});
