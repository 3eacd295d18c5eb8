// The work that is stored in this browser.

import { useEffect, useState } from "preact/hooks";
import { isTable, items, text } from "../toml/values";
import { InputError } from "../project/project";
import { type StoredWork, deleteWork, listWork } from "../project/store";
import { type Work, isBlank, isLog } from "../project/work";
import { readScenario, scenarioAutosave, titleOf } from "../state/currentProject";
import { asPercent, logAutosave } from "../state/log";
import { reopen } from "../state/thisTab";
import { reportingErrors } from "../state/view";

const MOST_NAMES = 3;
const MOST_LINES = 2;

function some(names: string[]): string {
  const [shown, more] = [names.slice(0, MOST_NAMES).join(", "), names.length - MOST_NAMES];
  return more > 0 ? `${shown} and ${more} more` : shown;
}

/** Its title, what it is about, and its lines, by which it may differ from others of that title. */
function summaryOf(work: Work): { title: string; about: string; lines: string[] } {
  if (isLog(work)) {
    const lines = "text" in work.log ? work.log.text.split("\n") : [];
    return { title: work.log.name, about: `A combat log${work.chance && `, at ${asPercent(work.chance)}`}`, lines };
  }
  const { scenario, files } = work.project;
  const matchups = items(readScenario(scenario.text)?.matchup).filter(isTable);
  const names = matchups.map(({ name, rules }) => text(name ?? rules));
  const about = [some(names), some([scenario, ...files].map(({ name }) => name))].filter(Boolean).join(" · ");
  const lines = [scenario, ...files].flatMap((file) => ("text" in file ? file.text.split("\n") : []));
  return { title: titleOf(work.project), about, lines };
}

function cardsOf(stored: StoredWork[]) {
  const summaries = stored.map(({ id, time, work }) => ({ id, time, ...summaryOf(work) }));
  const lineSets = summaries.map(({ title, lines }) => ({ title, lines: new Set(lines) }));
  return summaries.map((summary) => {
    const namesakes = lineSets.filter(({ title }) => title === summary.title);
    const isShared = (line: string) => namesakes.every(({ lines }) => lines.has(line));
    const own = summary.lines.filter((line) => line.trim() && !isShared(line));
    return { ...summary, lines: own.slice(0, MOST_LINES) };
  });
}

const open = (id: string) =>
  reportingErrors(async () => {
    if (!(await reopen(id))) throw new InputError("That work is no longer stored. Another tab may have deleted it.");
  });

export function YourWork() {
  const [cards, setCards] = useState<ReturnType<typeof cardsOf>>([]);
  const list = async () => {
    const stored = await listWork();
    setCards(cardsOf(stored.filter(({ work }) => !isLog(work) || !isBlank(work))));
  };
  // Storage that cannot be read has had its notice at the start.
  useEffect(() => void list().catch(() => {}), []);
  const remove = (id: string, title: string) => {
    if (confirm(`Delete “${title}” from this browser?`)) void reportingErrors(() => deleteWork(id).then(list));
  };
  const isOpen = (id: string) => id === scenarioAutosave.id.value || id === logAutosave.id.value;
  if (cards.length === 0) return null;
  return (
    <section aria-label="Your work">
      <h3>Your work</h3>
      <div class="gallery">
        {cards.map(({ id, time, title, about, lines }) => (
          <div key={id}>
            <button onClick={() => void open(id)}>
              <b>{title}</b> <span>{about}</span>{" "}
              {lines.map((line, index) => (
                <code key={index}>{line}</code>
              ))}{" "}
              <span>
                {time > 0 && new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
                {isOpen(id) && " (open here)"}
              </span>
            </button>
            <button class="quiet" aria-label={`Delete ${title}`} onClick={() => remove(id, title)}>
              ×
            </button>
          </div>
        ))}
      </div>
    </section>
  );
}
