// What this tab opens on. Its address, its title and its entry in the history follow what it shows.

import { computed, effect, signal } from "@preact/signals";
import { savedPageLink } from "../project/download";
import { fromLink, isLink, toFragment } from "../project/link";
import { OLD_SCENARIO_PREFIX } from "../project/oldStore";
import { type Project, isSameProject } from "../project/project";
import { type StoredWork, listWork, loadWork } from "../project/store";
import { type Work, checkedWork, isBlank, isLog, scenarioWork } from "../project/work";
import { openProject, openScenario, project, scenarioAutosave, titleOf } from "./currentProject";
import { logAutosave, logForm, openLog } from "./log";
import { announceClosed, announceShown, forgetKilledTabs } from "./otherTabs";
import type { Autosave } from "./autosave";
import { mode, notice, reportingErrors, showOpened } from "./view";

/** Browsers refuse a longer address. */
const MOST_FOR_ADDRESS = 1_000_000;
/** Of work that is not stored. Any that is longer comes from the address or the page, and is found there again. */
const MOST_FOR_HISTORY = 200_000;

const AUTOSAVES = [scenarioAutosave, logAutosave];
/** Tells a saved page from one that was saved over it, since a link ends in a checksum. */
const PAGE = savedPageLink.slice(-16);

/** The id of stored work, or else the work itself. */
type Remembered = string | Work;

interface HistoryState {
  page?: string;
  mode?: typeof mode.value;
  scenario?: Remembered;
  log?: Remembered;
}

/** The last link that was opened. It stands in the address only while it holds what the tab shows. */
const link = signal<{ fragment: string; project: Project } | undefined>();
const fragment = computed(() => (link.value?.project === project.value ? link.value.fragment : ""));

function openWork(work: Work, stored?: StoredWork) {
  if (isLog(work)) openLog(work, stored);
  else openScenario(work, stored);
}

export async function openLink(address: string) {
  const linked = await fromLink(address);
  const fragment = await toFragment(linked);
  // After a reload it is open already, perhaps with a kept result.
  if (isSameProject(linked, project.value)) showOpened("scenario");
  else openProject(linked);
  if (fragment.length <= MOST_FOR_ADDRESS) link.value = { fragment, project: project.value };
  else await scenarioAutosave.save();
}

function remembered({ id, work }: Autosave): Remembered | undefined {
  if (id.value) return id.value;
  return JSON.stringify(work.value).length <= MOST_FOR_HISTORY ? work.value : undefined;
}

function remember() {
  const [scenario, log] = AUTOSAVES.map(remembered);
  const state: HistoryState = { page: PAGE, mode: mode.value, scenario, log };
  history.replaceState(state, "", location.href.replace(/#.*/s, "") + fragment.value);
}

function recall(): HistoryState {
  const state = Object(history.state) as HistoryState & { id?: string; project?: Project };
  if ((state.page ?? "") !== PAGE) return {};
  // As the release with format 1 left it.
  if (state.id) return { scenario: OLD_SCENARIO_PREFIX + state.id };
  if (state.project) return { scenario: scenarioWork(state.project) };
  return state;
}

/** Says whether it was found. */
export async function reopen(remembered?: Remembered): Promise<boolean> {
  const stored = typeof remembered === "string" ? await loadWork(remembered) : undefined;
  const work = stored?.work ?? checkedWork(remembered);
  if (work) openWork(work, stored);
  return work !== undefined;
}

async function reopenLatest(isWanted: (work: Work) => boolean): Promise<boolean> {
  return reopen((await listWork()).find(({ work }) => isWanted(work))?.id);
}

/** Opens what the tab had before. A new tab opens on the latest work, unless it has a scenario of its own. */
async function reopenAll(state: HistoryState, hasScenario: boolean) {
  try {
    if (!(await reopen(state.log))) await reopenLatest((work) => isLog(work) && !isBlank(work));
    if (!(await reopen(state.scenario)) && !hasScenario) await reopenLatest((work) => !isLog(work));
  } catch {
    notice.value = "This browser's storage cannot be read, so your earlier work is not shown.";
  }
}

/** Each of these takes the place of those before it: an example, a saved page's scenario, stored work, and a link. */
async function restore() {
  const [state, address] = [recall(), location.hash];
  if (savedPageLink) await reportingErrors(async () => openProject(await fromLink(savedPageLink)));
  await reopenAll(state, savedPageLink !== "");
  if (isLink(address)) await reportingErrors(() => openLink(address));
  mode.value = state.mode ?? "scenario";
}

function announce() {
  try {
    announceShown(AUTOSAVES.flatMap(({ id }) => id.value ?? []));
  } catch {
    // Storage that is full or forbidden is reported at the first change.
  }
}

/** Follows the Back button, and a link that is typed into the address. */
async function followHistory() {
  if (history.state) await restore();
  else if (isLink(location.hash)) await reportingErrors(() => openLink(location.hash));
  remember();
}

export async function start() {
  // Plain HTTP has no locks. A list that stays costs no more than a needless copy.
  await Promise.all([restore(), forgetKilledTabs().catch(() => {})]);
  effect(remember);
  effect(announce);
  effect(() => {
    const title = mode.value === "log" ? logForm.value.log.name : titleOf(project.value);
    document.title = `${title} · tohit`;
  });
  addEventListener("popstate", () => void followHistory());
  addEventListener("pagehide", announceClosed);
  // Another tab may have changed the work while this page was put away.
  addEventListener("pageshow", ({ persisted }) => persisted && void restore().then(announce));
  addEventListener("beforeunload", (event) => AUTOSAVES.every(({ isSafe }) => isSafe) || event.preventDefault());
}
