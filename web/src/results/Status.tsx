// What the run is doing, and the buttons that stop it and keep its result.

import { baseline, project } from "../state/currentProject";
import { run, runner } from "../state/results";
import { TIME_LIMIT_MS } from "../state/runner";
import { progressInWords } from "./progress";

export function Status({ isOld }: { isOld: boolean }) {
  const [phase, shown, progress] = [runner.phase.value, runner.result.value, runner.progress.value];
  const isRough = !isOld && shown?.run.isRough === true;
  const lack = isRough ? ", with rough figures only" : isOld || shown?.simulated ? "" : ", with exact figures only";
  const words = {
    solving: "Working it out…",
    simulating: isRough ? "Sharpening…" : "Exact figures. Simulating…",
    stopped: `Stopped${lack}.`,
    tooLong: `Stopped after ${TIME_LIMIT_MS / 1000} seconds${lack}.`,
    done: runner.error.value ? "Mend the error to get new figures." : shown?.run.contents.scope,
  }[phase];
  const isBusy = phase === "solving" || phase === "simulating";
  return (
    <div class="bar" aria-busy={isBusy}>
      <p class="status">
        <span role="status">
          {isOld && shown && <b class="old-tag">Old result</b>}
          {isRough && <b class="old-tag">Rough figures</b>} {words}
        </span>{" "}
        {isBusy && progressInWords(progress)}
      </p>
      {isBusy && <progress aria-label="Progress" value={progress.share} />}
      {isBusy && (
        <button class="quiet" onClick={() => runner.stop()}>
          Stop
        </button>
      )}
      {!isBusy && phase !== "done" && <button onClick={() => run(Infinity)}>Run to the end</button>}
      <button
        disabled={isOld || baseline.value === project.value}
        title="From now on, each figure shows how far it has moved"
        onClick={() => (baseline.value = project.value)}
      >
        Keep this
      </button>
    </div>
  );
}
