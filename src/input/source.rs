//! Files, and places in them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};

/// The text of a file.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Where something was written.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    Span(Arc<Source>, Range<usize>),
    /// A spreadsheet's cell, counted from 0.
    Cell {
        file: Arc<str>,
        row: usize,
        column: usize,
    },
    /// A command-line argument, a default or a whole file.
    Described(Arc<str>),
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Span(source, span) => {
                let line = source.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
                write!(f, "{}, line {line}", source.name)
            }
            Self::Cell { file, row, column } => {
                write!(f, "{file}, row {}, column {}", row + 1, column_letters(*column))
            }
            Self::Described(description) => f.write_str(description),
        }
    }
}

fn column_letters(column: usize) -> String {
    let mut letters = (column / 26).checked_sub(1).map_or_else(String::new, column_letters);
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

/// Reads a whole file, unless it is longer than `limit`.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?;
    if bytes.len() as u64 > limit {
        return Err(Error::input(format!("{} is larger than the limit of {} MB", path.display(), limit >> 20)));
    }
    Ok(bytes)
}

impl Source {
    /// Reads UTF-8, or UTF-16 that starts with its byte-order mark.
    pub fn read(path: &Path, limit: u64) -> Result<Arc<Self>> {
        let bytes = read_bytes(path, limit)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed || text.contains('\0') {
            let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count() + 1;
            return Err(Error::input(format!("{} is not UTF-8 text (see its line {line})", path.display()))
                .help("if it is text in another encoding, save it as UTF-8 (in a spreadsheet: \"CSV UTF-8\")"));
        }
        Ok(Self::new(path.display().to_string(), &text))
    }

    pub fn new(name: String, text: &str) -> Arc<Self> {
        Arc::new(Self { name, text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") })
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let end = self.text.ceil_char_boundary(span.end);
        Place::Span(self.clone(), self.text.floor_char_boundary(span.start.min(end))..end)
    }
}
