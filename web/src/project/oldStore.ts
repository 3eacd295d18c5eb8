// Work of format 1, in localStorage. Saved pages of that release still use it, so it stays until it is changed here.

import { readJson } from "./project";
import { type Work, checkedWork } from "./work";

export const OLD_SCENARIO_PREFIX = "tohit.work.";
const LOG_KEY = "tohit.log";

/** Its id is its key in localStorage. */
export const isOldId = (id: string) => id.startsWith(OLD_SCENARIO_PREFIX) || id === LOG_KEY;

export const oldIds = () => Object.keys(localStorage).filter(isOldId);

export function readOldWork(id: string): { id: string; time: number; work: Work } | undefined {
  const stored = readJson(localStorage.getItem(id) ?? "");
  const work = checkedWork(id === LOG_KEY ? stored : { project: stored });
  return work && { id, time: Number(stored.time) || 0, work };
}

/** Leaves it if a saved page has changed it since it was read. */
export function removeOldWork(id: string, work: Work) {
  if (JSON.stringify(readOldWork(id)?.work) === JSON.stringify(work)) localStorage.removeItem(id);
}
