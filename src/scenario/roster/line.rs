//! A roster's rows, from whatever kind of file.

use crate::error::{Error, Result};
use crate::input::Value;
use crate::limits;
use crate::number::grouped;

/// A row that is not empty. Rows and columns are counted from 0.
pub(super) struct Line {
    pub row: usize,
    /// The cells that are not empty, with their columns.
    pub cells: Vec<(usize, Value)>,
    /// The cells in all.
    pub width: usize,
}

impl Line {
    pub fn cell(&self, column: usize) -> Option<&Value> {
        self.cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|at| &self.cells[at].1)
    }
}

pub(super) type IsHeader<'a> = &'a dyn Fn(&Value) -> bool;

/// Titles and remarks may stand above the headers, but not more rows of them than this.
const MOST_TITLE_ROWS: usize = 50;

/// The first of the lines with the most known headers, and how many it has.
pub(super) fn header_of(
    lines: impl Iterator<Item = impl std::borrow::Borrow<Line>>,
    is_header: IsHeader<'_>,
) -> (usize, usize) {
    let counts =
        lines.take(MOST_TITLE_ROWS).map(|line| line.borrow().cells.iter().filter(|(_, cell)| is_header(cell)).count());
    counts.enumerate().min_by_key(|(_, count)| std::cmp::Reverse(*count)).unwrap_or((0, 0))
}

pub(super) fn text_cell(text: &str) -> Option<Value> {
    Some(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
        .filter(|text| !text.is_empty())
        .map(Value::from)
}

pub(super) fn check_size(name: &str, lines: &[Line], cells: usize) -> Result<()> {
    let columns = lines.last().map_or(0, |line| line.cells.len());
    let sizes = [
        ("rows", lines.len(), limits::ROSTER_ROWS),
        ("columns", columns, limits::ROSTER_COLUMNS),
        ("cells", cells, limits::ROSTER_CELLS),
    ];
    match sizes.into_iter().find(|(_, size, limit)| size > limit) {
        Some((what, _, limit)) => {
            Err(Error::input(format!("{name} has more {what} than the limit of {}", grouped(limit))))
        }
        None => Ok(()),
    }
}
