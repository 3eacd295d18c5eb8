// Keeps the result up with the input: exact or rough figures first, and once the input rests, the simulation.

import { batch, signal } from "@preact/signals";
import type { EngineClient } from "../engine/client";
import type { Problem, Run, RunRequest } from "../engine/protocol";
import type { Project } from "../project/project";

export interface Job {
  project: Project;
  /** What the figures are compared with. */
  baseline: Project | null;
}

export interface RunSettings {
  isExactOnly?: boolean;
  timeLimit?: number;
}

export type Phase = "solving" | "simulating" | "done" | "stopped" | "tooLong";

export interface RunProgress {
  /** Of the present phase, from 0 to 1. */
  share: number;
  /** The milliseconds that this took. */
  elapsed: number;
}

/** How long, in milliseconds, outdated work may go on. It lets figures follow a slider that never rests. */
const GRACE_MS = 200;
/** How long the input must rest before it is simulated. */
const DEBOUNCE_MS = 200;
/** How long work goes on before it has to be asked for. */
export const TIME_LIMIT_MS = 30_000;

const sleep = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

export class Runner {
  /** The last result, with what it belongs to. */
  readonly result = signal<(Job & { run: Run; simulated: boolean }) | undefined>();
  readonly error = signal<{ project: Project; problem: Problem } | undefined>();
  readonly phase = signal<Phase>("done");
  readonly progress = signal<RunProgress>({ share: 0, elapsed: 0 });

  private job?: Job;
  private solving: Promise<unknown> = Promise.resolve();

  constructor(
    private solver: EngineClient,
    private simulator: EngineClient,
  ) {}

  async run({ project, baseline }: Job, { isExactOnly = false, timeLimit = TIME_LIMIT_MS }: RunSettings = {}) {
    const job = (this.job = { project, baseline });
    const isLatest = () => this.job === job;
    this.simulator.stop();
    this.setPhase("solving");
    await Promise.race([this.solving, sleep(GRACE_MS)]);
    if (!isLatest()) return;
    this.solver.stop();

    const limit = timeLimit < Infinity ? setTimeout(() => isLatest() && this.stop("tooLong"), timeLimit) : undefined;
    const solving = (this.solving = this.runOnce(job, { simulate: false, mayBeRough: !isExactOnly }));
    if ((await solving) && isLatest() && !isExactOnly) {
      this.setPhase("simulating");
      await sleep(DEBOUNCE_MS);
      if (isLatest()) await this.runOnce(job, { simulate: true });
    }
    clearTimeout(limit);
    if (isLatest()) this.setPhase("done");
  }

  stop(phase: Phase = "stopped") {
    // An error of an earlier input may since have been mended.
    if (this.error.value?.project !== this.job?.project) this.error.value = undefined;
    this.job = undefined;
    this.solver.stop();
    this.simulator.stop();
    this.setPhase(phase);
  }

  /** Forgets the result, which has nothing to do with what comes next. */
  clear() {
    this.stop("done");
    this.result.value = this.error.value = undefined;
  }

  /** A table or the report of the result that is shown, from the worker that has cached it. */
  async export(file: string) {
    const shown = this.result.value;
    if (!shown) return;
    const client = shown.simulated ? this.simulator : this.solver;
    return client.call("exportFile", { project: shown.project, simulate: shown.simulated, file });
  }

  private setPhase(phase: Phase) {
    batch(() => {
      this.phase.value = phase;
      this.progress.value = { share: 0, elapsed: 0 };
    });
  }

  /** Says whether it gave a result. */
  private async runOnce(job: Job, effort: Pick<RunRequest, "simulate" | "mayBeRough">): Promise<boolean> {
    const [client, start] = [effort.simulate ? this.simulator : this.solver, Date.now()];
    const reply = await client.call("run", { ...job, ...effort }, (share) => {
      if (this.job === job) this.progress.value = { share: Number(share), elapsed: Date.now() - start };
    });
    if (reply && "value" in reply) {
      batch(() => {
        this.result.value = { ...job, run: reply.value, simulated: effort.simulate };
        this.error.value = undefined;
      });
    } else if (reply && this.job === job) {
      this.error.value = { project: job.project, problem: reply.problem };
    }
    return reply !== undefined && "value" in reply;
  }
}
