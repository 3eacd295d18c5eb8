// The results of the project that is open.

import { computed, effect, untracked } from "@preact/signals";
import { newWorkerClient } from "../engine";
import type { Project } from "../project/project";
import { baseline, isExactOnly, openCount, project } from "./currentProject";
import { Runner } from "./runner";

export const runner = new Runner(newWorkerClient(), newWorkerClient());

/** A result that has just been kept is compared with nothing. */
export const comparedWith = computed(() => (baseline.value === project.value ? null : baseline.value));

export function run(timeLimit?: number) {
  void runner.run(
    { project: project.value, baseline: comparedWith.value },
    { isExactOnly: isExactOnly.value, timeLimit },
  );
}

/** Runs whenever the figures would change. Keeping a result or letting one go changes none, so a long run goes on. */
export function runOnChange() {
  let last: { opened: number; project: Project; isExactOnly: boolean; baseline: Project | null } | undefined;
  effect(() => {
    const now = {
      opened: openCount.value,
      project: project.value,
      isExactOnly: isExactOnly.value,
      baseline: comparedWith.value,
    };
    const isNewlyOpened = now.opened !== last?.opened;
    const needsComparison = now.baseline !== null && now.baseline !== last?.baseline;
    const isNeeded =
      isNewlyOpened || needsComparison || now.project !== last?.project || now.isExactOnly !== last.isExactOnly;
    last = now;
    untracked(() => {
      if (isNewlyOpened) runner.clear();
      if (isNeeded) run();
    });
  });
}
