//! Where each cell of CSV stands in its text, so that one can be changed and no other byte.

use std::ops::Range;

/// The cells of each row, blank ones too. A line end within quotes starts no row.
pub(crate) fn cell_spans(text: &str, delimiter: char) -> Vec<Vec<Range<usize>>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut start, mut is_quoted) = (text.len() - text.trim_start_matches('\u{feff}').len(), false);
    for (at, letter) in text.char_indices().chain([(text.len(), '\n')]) {
        let is_line_end = letter == '\r' || letter == '\n';
        if letter == '"' && text[start..=at].trim_start_matches(' ').starts_with('"') {
            is_quoted = !is_quoted;
        } else if letter == '\n' && text[..at].ends_with('\r') && !is_quoted {
            start = at + 1;
        } else if (is_line_end || letter == delimiter) && !is_quoted {
            row.push(start..at);
            rows.extend(is_line_end.then(|| std::mem::take(&mut row)));
            start = at + 1;
        }
    }
    rows
}
