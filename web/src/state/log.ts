// The combat log that is open, and the fit of each luck to it.

import { batch, computed, effect, signal } from "@preact/signals";
import { newWorkerClient } from "../engine";
import type { Fit, FitRequest, Problem } from "../engine/protocol";
import { exampleLog } from "../project/examples";
import { type ProjectFile, isScript } from "../project/project";
import type { StoredWork } from "../project/store";
import { type LogWork, isBlank, logWork } from "../project/work";
import { project } from "./currentProject";
import { Autosave } from "./autosave";
import { notice, showOpened } from "./view";

export const PASTED_LOG_NAME = "log.txt";
export const BLANK_LOG = logWork({ name: PASTED_LOG_NAME, text: "" });
const DEBOUNCE_MS = 250;

export const logForm = signal(BLANK_LOG);
export const logAutosave = new Autosave(logForm);
const files = computed(() => project.value.files);
/** All that a verdict depends on: the form, and the luck scripts that it may name. */
export const fitRequest = computed(() => toFitRequest(logForm.value, files.value));
export const fitResult = signal<{ request: FitRequest; fit: Fit } | undefined>();
export const fitError = signal<{ request: FitRequest; problem: Problem } | undefined>();
export const isFitting = signal(false);

export function changeLog(change: Partial<LogWork>) {
  logForm.value = { ...logForm.value, ...change };
}

export function openLog(work: LogWork, stored?: StoredWork) {
  batch(() => {
    logForm.value = work;
    showOpened("log");
    logAutosave.opened(stored);
  });
}

export const openExampleLog = () => openLog(logWork(exampleLog, { chance: "70" }));

/** The log that was open stays in the store. Its options are its own, so they do not go to another log. */
export function replaceLog(log: ProjectFile) {
  const previous = logForm.value;
  const isNewerFile = log.name === previous.log.name && log.name !== PASTED_LOG_NAME;
  const wasStored = logAutosave.id.value !== undefined && !isBlank(previous);
  openLog(isBlank(previous) || isNewerFile ? { ...previous, log } : logWork(log));
  void logAutosave.save();
  if (wasStored) notice.value = "The log that was here is under “Open”.";
}

/** A bare number in the box of a chance is a percent. */
export const asPercent = (typed: string) => typed.trim().replace(/^[\d.]+$/, "$&%");

function toFitRequest({ log, midway, ...form }: LogWork, files: ProjectFile[]): FitRequest {
  const given = (text: string) => text.trim() || null;
  const tally = "text" in log && /^\s*\d[\d,_ ]*\/[\d,_ ]*\d\s*$/.test(log.text) ? log.text.trim() : null;
  // A tally has no layout, whatever the form still holds from a log.
  const ofLog = <T>(value: T) => (tally ? null : value);
  return {
    log,
    tally,
    files: files.filter(({ name }) => isScript(name)),
    midway,
    chance: given(asPercent(form.chance)),
    errors: given(asPercent(form.errors)),
    // A comma within brackets stands between a luck's options.
    luck: form.luck.split(/,(?![^(]*\))/).flatMap((luck) => given(luck) ?? []),
    column: ofLog(given(form.column)),
    chance_column: ofLog(given(form["chance-column"])),
    fight_column: ofLog(given(form["fight-column"])),
    fight_per_line: ofLog(form.fightPerLine),
    sheet: ofLog(given(form.sheet)),
    hit: ofLog(given(form.hit)),
    by: ofLog(given(form.by)),
    newest_first: ofLog(form.newestFirst),
  };
}

const client = newWorkerClient();
let timer: number | undefined;

export function stopFitting() {
  clearTimeout(timer);
  client.stop();
  isFitting.value = false;
}

/** Fits the lucks to the log whenever it changes, until what this gives is called. */
export function fitOnChange() {
  return effect(() => {
    const request = fitRequest.value;
    if (isBlank(request)) return (fitResult.value = fitError.value = undefined);
    isFitting.value = true;
    const fit = async () => {
      const reply = await client.call("fit", request);
      if (!reply) return;
      if ("value" in reply) fitResult.value = { request, fit: reply.value };
      fitError.value = "problem" in reply ? { request, problem: reply.problem } : undefined;
      isFitting.value = false;
    };
    timer = window.setTimeout(() => void fit(), DEBOUNCE_MS);
    return stopFitting;
  });
}
