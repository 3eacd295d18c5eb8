// The summary: a row for each case.

import { useMemo, useState } from "preact/hooks";
import type { Contents, Diff, SummaryRow } from "../engine/protocol";
import { Pager, usePage } from "../app/Pager";
import { TextBox } from "../form/controls";
import { download, forExcel } from "../project/download";
import { dialog } from "../state/view";

const collator = new Intl.Collator("en", { numeric: true });

/** Cells that have nothing come last in either direction. */
function sorted(rows: SummaryRow[], column: number, direction: number): SummaryRow[] {
  const key = ({ number, labels, figures }: SummaryRow) =>
    [number, ...labels.map(({ key, text }) => key ?? (text || null)), ...figures.map(({ key }) => key)][column] ?? null;
  return rows.toSorted((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (
      direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b)))
    );
  });
}

const ROWS_A_PAGE = 100;
/** With more rows than this, there is a filter. */
const FEW_ROWS = 12;

/** Each word must be in one of the row's labels or their headings. A number must be the whole of a label. */
function passes({ number, labels }: SummaryRow, headings: string[], filter: string): boolean {
  const texts = labels.map(({ text }) => text.toLowerCase().replaceAll(",", ""));
  const isFound = (word: string) =>
    /^[\d.]+%?$/.test(word)
      ? texts.some((text) => text.split(" ").some((part) => part.replace("%", "") === word.replace("%", "")))
      : word === `#${number}` ||
        [...texts, ...headings.map((heading) => heading.toLowerCase())].some((text) => text.includes(word));
  return filter.toLowerCase().replaceAll(",", "").split(/\s+/).filter(Boolean).every(isFound);
}

interface SummaryTableProps {
  contents: Contents;
  diff: Diff | null;
  isOld: boolean;
  isRough: boolean;
}

export function SummaryTable({ contents: { summary }, diff, isOld, isRough }: SummaryTableProps) {
  const [order, setOrder] = useState<{ heading: string; direction: number }>();
  const [filter, setFilter] = useState("");
  const headings = ["Case", ...summary.labels, ...summary.metrics];
  const column = Math.max(0, headings.indexOf(order?.heading ?? ""));
  const direction = order?.direction ?? 1;
  const changes = new Map(diff?.changes.map((change) => [`${change.case} ${change.metric}`, change]));
  const rows = useMemo(() => {
    const found = sorted(
      summary.rows.filter((row) => passes(row, summary.labels, filter)),
      column,
      direction,
    );
    // Until another order is asked for, the rows that moved come first.
    const moved = new Set(order ? [] : diff?.changes.map((change) => change.case));
    return found.toSorted((a, b) => Number(moved.has(b.number)) - Number(moved.has(a.number)));
  }, [summary, diff, order, filter]);
  const page = usePage(rows, ROWS_A_PAGE);
  const sortBy = (heading: string, index: number) => {
    setOrder({ heading, direction: index === column ? -direction : 1 });
    page.go(0);
  };
  const row = ({ number, labels, figures }: SummaryRow) => (
    <tr key={number}>
      <td>
        <button
          class="explain"
          disabled={isOld}
          aria-label={`Explain case ${number}`}
          onClick={() => (dialog.value = { case: number })}
        >
          {number} <span>Explain</span>
        </button>
      </td>
      {labels.map(({ text, why }, index) => (
        <td key={index} class="label" title={why ?? undefined}>
          {text}
        </td>
      ))}
      {figures.map(({ exact, simulated, lack, why }, index) => {
        const change = changes.get(`${number} ${summary.metrics[index]}`);
        return (
          <td key={summary.metrics[index]} title={(!isRough && why) || undefined}>
            {exact}
            {(simulated ?? !lack) && <i class={exact && simulated ? "beside" : ""}>{simulated}</i>}
            {lack && !isRough && <small>{lack}</small>}
            {change && <mark title={`It was ${change.old}`}>{change.change}</mark>}
          </td>
        );
      })}
    </tr>
  );
  return (
    <section aria-label="Summary">
      <div class="line">
        <h3>Summary</h3>
        <p class="help">
          Exact figures are upright; <i>simulated ones are in italics</i>.
        </p>
        {summary.metrics.includes("Win chance") && (
          <button disabled={isOld} onClick={() => (dialog.value = { case: rows[0]?.number ?? 1 })}>
            Watch a battle
          </button>
        )}
        <button
          class="quiet"
          disabled={isOld || isRough}
          aria-label="Save the table as CSV"
          onClick={() => download("table.csv", forExcel(summary.csv))}
        >
          CSV
        </button>
      </div>
      {summary.rows.length > FEW_ROWS && (
        <div class="line filter">
          <TextBox
            label="Filter the cases"
            placeholder="Filter by names and values"
            value={filter}
            onType={(typed) => (setFilter(typed), page.go(0))}
          />
          <Pager page={page} noun="cases" />
        </div>
      )}
      <div class="table" tabIndex={0} role="region" aria-label="Summary table">
        <table>
          <thead>
            <tr>
              {headings.map((heading, index) => (
                <th
                  key={index}
                  scope="col"
                  class={index <= summary.labels.length ? "label" : ""}
                  aria-sort={index !== column ? undefined : direction > 0 ? "ascending" : "descending"}
                >
                  <button onClick={() => sortBy(heading, index)}>{heading}</button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{page.items.map(row)}</tbody>
        </table>
        {rows.length === 0 && <p class="help">No case has all of that in its names and values.</p>}
      </div>
    </section>
  );
}
