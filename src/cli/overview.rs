//! The table that a run prints.

use super::terminal;
use crate::figures::Results;
use crate::tables::{ColumnGroup, LabelColumn, TextTable};

/// A few small battles get their units too, unless `show` says what is wanted.
pub(super) fn of_run(results: &Results) -> String {
    const MOST_ROWS: usize = 24;
    let is_wanted = results.show.metrics.is_empty() && results.cases.iter().any(|case| case.has_several_units());
    let units = is_wanted.then(|| results.unit_table(1)).flatten().map(|units| units.text);
    let units = units.filter(|units| units.rows().len() <= MOST_ROWS && units.footnote.is_none());
    Vec::from_iter([results.overview()].iter().chain(&units).map(text)).join("\n")
}

pub(super) fn text(table: &TextTable) -> String {
    let (labels, figures) = (&table.labels, Vec::from_iter(table.figures.iter().map(joined)));
    let mut text = format!("{}\n{}\n", terminal::wrapped("", &table.title), terminal::wrapped("", &table.caption));
    for figures in side_by_side(&figures, labels) {
        let columns = Vec::from_iter(labels.iter().chain(figures));
        let first_line = usize::from(columns.iter().all(|column| column.heading[0].is_empty()));
        let header = columns.iter().map(|column| column.heading[first_line..].join("\n")).collect();
        let rows = table.rows().map(|row| columns.iter().map(|column| column.cells[row].clone()).collect()).collect();
        text += &format!("\n{}\n", terminal::table(header, rows, |index| index == 0 || index >= labels.len()));
    }
    if let Some(footnote) = &table.footnote {
        let rest = format!("{footnote} The summary table has them all (--out - prints it).");
        text += &format!("\n{}\n", terminal::wrapped("", &rest));
    }
    text
}

/// As one column, since the terminal's tables have no heading that spans several.
fn joined(group: &ColumnGroup) -> LabelColumn {
    let mut lines = vec![String::new(); group.columns[0].1.len() + 1];
    for (heading, cells) in &group.columns {
        let cells = [heading].into_iter().chain(cells);
        let width = cells.clone().map(String::len).max().unwrap_or(0) + usize::from(!lines[0].is_empty());
        lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>width$}"));
    }
    LabelColumn { heading: [group.title.clone(), lines.remove(0)], cells: lines }
}

/// The columns in as few tables as leave room for the labels.
fn side_by_side<'a>(
    columns: &'a [LabelColumn],
    labels: &[LabelColumn],
) -> impl Iterator<Item = &'a [LabelColumn]> + use<'a> {
    const LEAST_FOR_LABELS: usize = 24;
    let for_label = |label: &LabelColumn| 2 + terminal::least_width(label.heading.iter().chain(&label.cells));
    let for_labels = labels.iter().map(for_label).sum::<usize>().max(LEAST_FOR_LABELS);
    let room = usize::from(terminal::WIDTH).saturating_sub(for_labels);
    let width = |column: &LabelColumn| 2 + column.heading[0].len().max(column.heading[1].len());
    let mut used = columns.first().map_or(0, width);
    columns.chunk_by(move |_, next| {
        let fits = used + width(next) <= room;
        used = if fits { used } else { 0 } + width(next);
        fits
    })
}
