//! Files, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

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
    /// What tells it from every other.
    pub fn identity(&self) -> String {
        match self {
            Self::Span(source, span) => format!("{} {span:?}", source.name),
            Self::Cell { .. } | Self::Described(_) => self.to_string(),
        }
    }
}

/// Where the cause of an [`Error`](crate::Error) was written. Lines, rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A stretch of a scenario or a script.
    Text {
        /// The file's name.
        file: String,
        /// The line and the column, in characters, at which it starts.
        start: (usize, usize),
        /// Those of the first character after it.
        end: (usize, usize),
    },
    /// A cell of a roster.
    Cell {
        /// The file's name.
        file: String,
        /// Its row.
        row: usize,
        /// Its column, with A as 1.
        column: usize,
    },
    /// An argument or a whole file, in words.
    Described(String),
}

impl Place {
    /// Whether it is in a row of a roster. A JSON file's rows have no cells to point at, so they are described.
    pub fn is_in_row(&self) -> bool {
        match self {
            Self::Cell { .. } => true,
            Self::Described(description) => description.contains(", row "),
            Self::Span(..) => false,
        }
    }
}

impl From<&Place> for Location {
    fn from(place: &Place) -> Self {
        match place {
            Place::Span(source, span) => {
                let [start, end] = [span.start, span.end].map(|at| source.line_and_column(at));
                Self::Text { file: source.name.clone(), start, end }
            }
            Place::Cell { file, row, column } => {
                Self::Cell { file: file.to_string(), row: row + 1, column: column + 1 }
            }
            Place::Described(description) => Self::Described(description.to_string()),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Span(source, span) => write!(f, "{}, line {}", source.name, source.line_and_column(span.start).0),
            Self::Cell { file, row, column } => {
                write!(f, "{file}, row {}, column {}", row + 1, column_letters(*column))
            }
            Self::Described(description) => f.write_str(description),
        }
    }
}

pub(crate) fn column_letters(column: usize) -> String {
    let mut letters = (column / 26).checked_sub(1).map_or_else(String::new, column_letters);
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

/// The column that such as `AB` stands for.
pub(crate) fn column_of_letters(letters: &str) -> Option<usize> {
    let is_column = (1..=3).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    let digits = letters.bytes().map(|letter| usize::from(letter.to_ascii_uppercase() - b'A') + 1);
    is_column.then(|| digits.fold(0, |column, digit| column * 26 + digit) - 1)
}

impl Source {
    pub fn new(name: String, text: &str) -> Arc<Self> {
        Arc::new(Self { name, text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") })
    }

    fn line_and_column(&self, at: usize) -> (usize, usize) {
        let mut lines = self.text[..at].split('\n');
        (lines.clone().count(), lines.next_back().map_or(0, |line| line.chars().count()) + 1)
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let end = self.text.ceil_char_boundary(span.end);
        Place::Span(self.clone(), self.text.floor_char_boundary(span.start.min(end))..end)
    }
}
