// The results of the project that is open.

import { effect, untracked } from "@preact/signals";
import { newWorkerClient } from "../engine";
import { baseline, isExactOnly, openCount, project } from "./currentProject";
import { Runner } from "./runner";

export const runner = new Runner(newWorkerClient(), newWorkerClient());

let lastOpened = 0;

export function run(timeLimit?: number) {
  const job = { project: project.value, baseline: baseline.value };
  const settings = { isExactOnly: isExactOnly.value, timeLimit };
  if (openCount.value !== lastOpened) untracked(() => runner.clear());
  lastOpened = openCount.value;
  untracked(() => void runner.run(job, settings));
}

export const runOnChange = () => effect(() => run());
