//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width, presets};

use crate::common::error::{Error, Result};
use crate::common::printable::printable;

pub(super) const WIDTH: u16 = 100;
/// A table grows past the width before it splits a word of up to so many characters.
const LONGEST_WHOLE_WORD: usize = 16;

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub(super) fn stream(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::system(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Writes a part of a long output. A reader that has left cancels the rest.
pub(super) fn print_part(bytes: &[u8]) -> Result<()> {
    let mut is_read = false;
    stream(|out| out.write_all(bytes).and_then(|()| out.flush()).inspect(|()| is_read = true))?;
    if is_read { Ok(()) } else { Err(Error::cancelled()) }
}

pub(super) fn print(text: &str) -> Result<()> {
    stream(|out| writeln!(out, "{}", printable(text.trim_end())))
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(super) fn eprint(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// A line such as `note: ...`, wrapped under its own start.
pub(super) fn remark(kind: &str, text: &str) {
    eprint(&wrapped(&format!("{kind}: "), text));
}

pub(super) fn notices(all: impl IntoIterator<Item = impl AsRef<str>>) {
    all.into_iter().for_each(|text| notice(text.as_ref()));
}

/// The lines after a notice's first are to be copied, so they are not wrapped.
pub(super) fn notice(text: &str) {
    let mut lines = text.lines();
    remark("notice", lines.next().unwrap_or_default());
    lines.for_each(|line| eprint(&format!("        {line}")));
}

pub(super) fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH.into()).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false))
}

/// Text that is to be saved or read by a program, just as it is.
pub(super) fn print_file(text: &str) -> Result<()> {
    stream(|out| writeln!(out, "{}", text.trim_end()))
}

/// A table without borders that fits the width. Figures are set right and never wrapped.
pub(super) fn table(header: Vec<String>, rows: Vec<Vec<String>>, is_figure: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_width(WIDTH).set_content_arrangement(ContentArrangement::Dynamic);
    let on_one_line = |cell: &String| printable(cell).replace(['\n', '\t'], " ");
    table.set_header(&header).add_rows(rows.iter().map(|row| row.iter().map(on_one_line)));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if is_figure(index) {
            column.set_constraint(ColumnConstraint::ContentWidth).set_cell_alignment(CellAlignment::Right);
        } else {
            let cells = rows.iter().chain([&header]).flat_map(|row| row.get(index));
            let least = least_width(cells) as u16 + column.padding_width();
            column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least)));
        }
    }
    table.trim_fmt()
}

/// The width at which a column of text wraps only between words.
pub(super) fn least_width<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    let words = cells.flat_map(|cell| cell.split_whitespace());
    words.map(|word| word.chars().count().min(LONGEST_WHOLE_WORD)).max().unwrap_or(0)
}
