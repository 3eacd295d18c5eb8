//! The table that a run prints.

use super::terminal;
use crate::tables::{Digest, FigureColumns, NameColumn};

pub(super) fn text(digest: &Digest) -> String {
    let (names, figures) = (&digest.names, Vec::from_iter(digest.figures.iter().map(joined)));
    let mut text = format!("{}\n{}\n", terminal::wrapped("", &digest.title), terminal::wrapped("", &digest.about));
    for figures in side_by_side(&figures) {
        let columns: Vec<&NameColumn> = names.iter().chain(figures).collect();
        let header = columns.iter().map(|(lines, _)| lines.join("\n")).collect();
        let rows = digest.rows().map(|row| columns.iter().map(|(_, cells)| cells[row].clone()).collect()).collect();
        text += &format!("\n{}\n", terminal::table(header, rows, |index| index == 0 || index >= names.len()));
    }
    if let Some(remark) = &digest.remark {
        let rest = format!("{remark} The summary table has them all (--out - prints it).");
        text += &format!("\n{}\n", terminal::wrapped("", &rest));
    }
    text
}

/// As one column, since the terminal's tables have no heading that spans several.
fn joined(figure: &FigureColumns) -> NameColumn {
    let mut lines = vec![String::new(); figure.parts[0].1.len() + 1];
    for (heading, cells) in &figure.parts {
        let cells = [*heading].into_iter().chain(cells.iter().map(String::as_str));
        let width = cells.clone().map(str::len).max().unwrap_or(0) + usize::from(!lines[0].is_empty());
        lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>width$}"));
    }
    ([figure.title.clone(), lines.remove(0)], lines)
}

/// The columns in as few tables as leave room for the names.
fn side_by_side(columns: &[NameColumn]) -> impl Iterator<Item = &[NameColumn]> {
    const ROOM: usize = 76;
    let width = |(lines, _): &NameColumn| 2 + lines[0].len().max(lines[1].len());
    let mut used = columns.first().map_or(0, width);
    columns.chunk_by(move |_, next| {
        let fits = used + width(next) <= ROOM;
        used = if fits { used } else { 0 } + width(next);
        fits
    })
}
