//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};

use crate::error::{Error, Result};

const WIDTH: u16 = 100;

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub(super) fn stream(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::system(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    stream(|out| writeln!(out, "{}", harmless(text.trim_end())))
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(text: &str) {
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

/// A line such as `note: ...`, wrapped under its own start.
pub(super) fn remark(kind: &str, text: &str) {
    tell(&wrapped(&format!("{kind}: "), text));
}

pub(super) fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH.into()).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(&harmless(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false))
}

/// A user's text must not steer the terminal.
pub(super) fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// A table without borders that fits the width. Figures are set right and never wrapped.
pub(super) fn table(header: Vec<String>, rows: Vec<Vec<String>>, is_figure: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_width(WIDTH).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if is_figure(index) {
            column.set_constraint(ColumnConstraint::ContentWidth).set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
