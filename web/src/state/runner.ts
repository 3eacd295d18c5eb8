// Keeps the result up with the input: the exact figures first, and once the input rests, the simulation.

import { batch, signal } from "@preact/signals";
import type { Lane } from "../engine/lane";
import type { Problem, Run } from "../engine/protocol";
import type { Project } from "../project/project";

export interface Job {
  project: Project;
  /** What the figures are compared with. */
  kept: Project | null;
}

export interface Manner {
  isExactOnly?: boolean;
  patience?: number;
}

export type Phase = "solving" | "simulating" | "done" | "stopped" | "tooLong";

/** How long, in milliseconds, outdated work may go on. It lets figures follow a slider that never rests. */
const GRACE = 200;
/** How long the input must rest before it is simulated. */
const REST = 200;
/** How long work goes on before it has to be asked for. */
export const PATIENCE = 30_000;

const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

export class Runner {
  /** The last result, with what it belongs to. */
  readonly shown = signal<(Job & { run: Run; simulated: boolean }) | undefined>();
  readonly fault = signal<{ project: Project; problem: Problem } | undefined>();
  readonly phase = signal<Phase>("done");
  readonly progress = signal(0);

  private job?: Job;
  private solving: Promise<unknown> = Promise.resolve();

  constructor(
    private solver: Lane,
    private simulator: Lane,
  ) {}

  async run({ project, kept }: Job, { isExactOnly = false, patience = PATIENCE }: Manner = {}) {
    const job = (this.job = { project, kept });
    const isLatest = () => this.job === job;
    this.simulator.stop();
    this.enter("solving");
    await Promise.race([this.solving, pause(GRACE)]);
    if (!isLatest()) return;
    this.solver.stop();

    const limit = patience < Infinity ? setTimeout(() => isLatest() && this.stop("tooLong"), patience) : undefined;
    const solving = (this.solving = this.attempt(job, false));
    if ((await solving) && isLatest() && !isExactOnly) {
      this.enter("simulating");
      await pause(REST);
      if (isLatest()) await this.attempt(job, true);
    }
    clearTimeout(limit);
    if (isLatest()) this.enter("done");
  }

  stop(phase: Phase = "stopped") {
    // An error of an earlier input may since have been mended.
    if (this.fault.value?.project !== this.job?.project) this.fault.value = undefined;
    this.job = undefined;
    this.solver.stop();
    this.simulator.stop();
    this.enter(phase);
  }

  /** Forgets the result, which has nothing to do with what comes next. */
  clear() {
    this.stop("done");
    this.shown.value = this.fault.value = undefined;
  }

  /** A table or the report of the result that is shown, from the lane that remembers it. */
  async export(file: string) {
    const shown = this.shown.value;
    if (!shown) return;
    const lane = shown.simulated ? this.simulator : this.solver;
    return lane.ask("export", { project: shown.project, simulate: shown.simulated, file });
  }

  private enter(phase: Phase) {
    batch(() => {
      this.phase.value = phase;
      this.progress.value = 0;
    });
  }

  /** Says whether it gave a result. */
  private async attempt(job: Job, simulate: boolean): Promise<boolean> {
    const lane = simulate ? this.simulator : this.solver;
    const reply = await lane.ask("run", { ...job, simulate }, (share) => {
      if (this.job === job) this.progress.value = share;
    });
    if (reply && "value" in reply) {
      batch(() => {
        this.shown.value = { ...job, run: reply.value, simulated: simulate };
        this.fault.value = undefined;
      });
    } else if (reply && this.job === job) {
      this.fault.value = { project: job.project, problem: reply.problem };
    }
    return reply !== undefined && "value" in reply;
  }
}
