// The combat log that is being judged, and the verdict on it.

import { computed, effect, signal } from "@preact/signals";
import { newLane } from "../engine";
import type { Fit, Inquiry, Problem } from "../engine/protocol";
import { type ProjectFile, checkedFile, isScript } from "../project/project";
import { readJson } from "../project/shelf";
import { withStorage } from "./storage";
import { project } from "./work";

export const PASTED = "log.txt";
const KEY = "tohit.log";
const REST = 250;

export interface LogForm extends Record<"chance" | "luck" | "errors" | "column" | "sheet", string> {
  log: ProjectFile;
  midway: boolean;
}

function stored(): LogForm {
  const form = readJson(withStorage((storage) => storage.getItem(KEY)) ?? "");
  const text = (key: string) => (typeof form[key] === "string" ? form[key] : "");
  return {
    log: checkedFile(form.log) ?? { name: PASTED, text: "" },
    midway: form.midway === true,
    chance: text("chance"),
    luck: text("luck"),
    errors: text("errors"),
    column: text("column"),
    sheet: text("sheet"),
  };
}

export const logForm = signal(stored());
const files = computed(() => project.value.files);
/** All that a verdict depends on: the form, and the luck scripts that it may name. */
export const asked = computed(() => inquiry(logForm.value, files.value));
export const verdict = signal<{ asked: Inquiry; fit: Fit } | undefined>();
export const logFault = signal<{ asked: Inquiry; problem: Problem } | undefined>();
export const isJudging = signal(false);

export function changeLog(change: Partial<LogForm>) {
  logForm.value = { ...logForm.value, ...change };
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(logForm.value)));
}

/** The log that a file took the place of, or that was closed. */
export const formerLog = signal<ProjectFile | undefined>();

export function replaceLog(log: ProjectFile) {
  formerLog.value = isBlank(logForm.value) ? undefined : logForm.value.log;
  changeLog({ log });
}

export const isBlank = ({ log }: { log: ProjectFile }) => "text" in log && log.text.trim() === "";

function inquiry({ log, midway, ...form }: LogForm, files: ProjectFile[]): Inquiry {
  const given = (text: string) => text.trim() || null;
  const percent = (text: string) => given(text)?.replace(/^[\d.]+$/, "$&%") ?? null;
  return {
    log,
    files: files.filter(({ name }) => isScript(name)),
    midway,
    chance: percent(form.chance),
    errors: percent(form.errors),
    // A comma within brackets stands between a luck's options.
    luck: form.luck.split(/,(?![^(]*\))/).flatMap((luck) => given(luck) ?? []),
    column: given(form.column),
    sheet: given(form.sheet),
  };
}

const lane = newLane();
let timer: number | undefined;

export function stopJudging() {
  clearTimeout(timer);
  lane.stop();
  isJudging.value = false;
}

/** Judges the log whenever it changes, until what this gives is called. */
export function judge() {
  return effect(() => {
    const given = asked.value;
    if (isBlank(given)) return (verdict.value = logFault.value = undefined);
    isJudging.value = true;
    const ask = async () => {
      const reply = await lane.ask("fit", given);
      if (!reply) return;
      if ("value" in reply) verdict.value = { asked: given, fit: reply.value };
      logFault.value = "problem" in reply ? { asked: given, problem: reply.problem } : undefined;
      isJudging.value = false;
    };
    timer = window.setTimeout(() => void ask(), REST);
    return stopJudging;
  });
}
