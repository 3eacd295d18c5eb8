//! A CSV file, a workbook, or a JSON or Parquet file as a row of headers and the cells under it.

mod cell;
mod delimited;
mod json;
mod locator;
mod markup;
mod numbers;
mod ods_markup;
#[cfg(feature = "system")]
mod parquet;
mod query;
mod row;
mod spans;
mod workbook;
mod xlsx_markup;

use std::path::Path;
use std::sync::Arc;

pub(crate) use cell::Cell;
pub(crate) use locator::Locator;
use markup::Markup;
pub(crate) use numbers::{NumberFormat, narrow};
pub(crate) use query::SheetQuery;
pub(crate) use row::SheetRow;
use row::{check_size, find_header};
pub(crate) use spans::cell_spans;
use workbook::{Workbook, WorkbookFormat, as_csv};

use crate::common::error::{Error, Result};
use crate::common::source::{column_letters, column_of_letters};
use crate::input::{LoadedFile, Place, listed, normalized, quoted};

/// How a file is read, by the ending of its name.
#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Delimited,
    Json,
    #[cfg(feature = "system")]
    Parquet,
    Workbook(WorkbookFormat),
    Unsupported,
}

impl FileKind {
    fn of(name: &str) -> Self {
        match extension(name).as_str() {
            "xlsx" | "xlsm" | "xltx" => Self::Workbook(WorkbookFormat::Xlsx),
            "xls" => Self::Workbook(WorkbookFormat::Xls),
            "ods" => Self::Workbook(WorkbookFormat::Ods),
            "json" | "jsonl" | "ndjson" => Self::Json,
            #[cfg(feature = "system")]
            "parquet" => Self::Parquet,
            #[cfg(not(feature = "system"))]
            "parquet" => Self::Unsupported,
            "xlsb" | "fods" | "numbers" | "gsheet" | "toml" | "xml" | "yaml" | "yml" => Self::Unsupported,
            _ => Self::Delimited,
        }
    }
}

#[derive(Default)]
pub(crate) struct Sheet {
    pub locator: Locator,
    /// The file, and the sheet if it has several.
    pub title: Arc<str>,
    /// All of it as text, for the record of a run.
    pub text: String,
    pub header: SheetRow,
    pub body: Vec<SheetRow>,
    /// `None` unless it is CSV.
    pub delimiter: Option<u8>,
    /// Its name in a workbook.
    pub name: Option<String>,
    /// The workbook's other sheets.
    pub others: Vec<String>,
    markup: Markup,
    /// The [`spelling`] of each cell of the header.
    spellings: Vec<String>,
}

impl Sheet {
    /// `None` if it is empty.
    pub fn read(
        file: LoadedFile,
        name: &str,
        query: &SheetQuery<'_>,
        notices: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let locator = Locator { file: name.into(), keys: Vec::new() };
        let mut sheet = Self { locator, title: name.into(), ..Self::default() };
        let kind = FileKind::of(name);
        match kind {
            FileKind::Delimited => {
                if let Some(node) = query.sheet {
                    let error = node.place.error(format!("{name} is no workbook, so it has no sheets"));
                    return Err(error.help("take `sheet` out"));
                }
                sheet.text = file.text()?.text.clone();
                let (rows, delimiter) = delimited::read(&sheet.text, name, query.is_header)?;
                (sheet.body, sheet.delimiter) = (rows, Some(delimiter));
            }
            FileKind::Json => {
                let source = file.text()?;
                (sheet.locator.keys, sheet.body) = json::read(&source, name, query)?;
                sheet.text.clone_from(&source.text);
            }
            #[cfg(feature = "system")]
            FileKind::Parquet => {
                sheet.body = parquet::read(&file.bytes, name)?;
                sheet.text = as_csv(&sheet.body);
            }
            FileKind::Workbook(format) => {
                let mut workbook = Workbook::open(&file.bytes, name, format)?;
                let Some(chosen) = workbook.choose(query, notices)? else { return Ok(None) };
                sheet.others.extend(workbook.names().into_iter().filter(|other| *other != chosen));
                if !sheet.others.is_empty() {
                    sheet.title = format!("{name}, sheet \"{chosen}\"").into();
                }
                (sheet.body, sheet.markup) = workbook.read(&chosen)?;
                (sheet.text, sheet.name) = (as_csv(&sheet.body), Some(chosen));
            }
            FileKind::Unsupported => {
                let error =
                    Error::input(format!("cannot read {name}: the .{} format is not supported", extension(name)));
                return Err(error.help("save it as CSV, .xlsx, .ods or JSON"));
            }
        }
        if sheet.body.iter().all(|row| row.cells.is_empty()) {
            return Ok(None);
        }
        sheet.header = if kind == FileKind::Json {
            let cells = Vec::from_iter(sheet.locator.keys.iter().cloned().map(Cell::Text).enumerate());
            SheetRow { index: 0, width: cells.len(), cells }
        } else {
            let (at, _) = find_header(sheet.body.iter(), query.is_header);
            sheet.body.drain(..=at).next_back().unwrap_or_default()
        };
        check_size(name, sheet.body.len(), 0, sheet.body.iter().map(|row| row.cells.len()).sum())?;
        sheet.spellings = sheet.header.cells.iter().map(|(_, cell)| spelling(&cell.to_string())).collect();
        Ok(Some(sheet))
    }

    /// Empties each cell that holds a dash alone.
    pub fn clear_dashes(&mut self) {
        self.body.iter_mut().for_each(|row| row.cells.retain(|(_, cell)| !cell.is_dash()));
        self.body.retain(|row| !row.cells.is_empty());
    }

    pub fn place(&self, row: &SheetRow, column: usize) -> Place {
        self.locator.place(row.index, column)
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.body.iter().filter_map(move |row| row.cell(column))
    }

    /// A column's header as it is written, or nothing.
    pub fn header_text(&self, column: usize) -> String {
        self.header.cell(column).map(Cell::to_string).unwrap_or_default()
    }

    /// The rows that are hidden or filtered out, and not empty.
    pub fn hidden_rows(&self) -> Vec<usize> {
        let hidden = &self.markup.hidden_rows;
        let is_hidden = |row: &usize| {
            hidden.get(hidden.partition_point(|rows| rows.end <= *row)).is_some_and(|rows| rows.contains(row))
        };
        self.body.iter().map(|row| row.index).filter(is_hidden).collect()
    }

    /// A notice on the hidden ones among the columns that are read.
    pub fn hidden_columns_notice(&self, read: impl IntoIterator<Item = usize>) -> Option<String> {
        let is_hidden = |column: &usize| self.markup.hidden_columns.iter().any(|columns| columns.contains(column));
        let names = Vec::from_iter(read.into_iter().filter(is_hidden).map(|column| quoted(&self.name_of(column))));
        (!names.is_empty())
            .then(|| format!("{}: hidden, and read like the others: {}", self.title, listed(&names, "and")))
    }

    /// The columns that an option means by a header, or by such as `column C`.
    pub fn find(&self, name: &str) -> Vec<usize> {
        let (spelt, headers) = (spelling(name), self.header.cells.iter().zip(&self.spellings));
        let alike = headers.filter(|(_, spelling)| **spelling == spelt).map(|(header, _)| header);
        let exact = alike.clone().filter(|(_, cell)| cell.to_string() == name.trim());
        let columns = [Vec::from_iter(exact.map(|cell| cell.0)), Vec::from_iter(alike.map(|cell| cell.0))];
        let lettered = || Vec::from_iter(normalized(name).strip_prefix("column_").and_then(column_of_letters));
        columns.into_iter().find(|columns| !columns.is_empty()).unwrap_or_else(lettered)
    }

    /// What an option can call this column.
    pub fn name_of(&self, column: usize) -> String {
        let header = Vec::from_iter(self.header_text(column).split_whitespace()).join(" ");
        let is_usable = !header.is_empty() && !header.contains(['{', '}']) && self.find(&header) == [column];
        if is_usable { header } else { format!("column {}", column_letters(column)) }
    }
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name ends as that of a roster's file usually does.
pub(crate) fn has_sheet_ending(name: &str) -> bool {
    match FileKind::of(name) {
        FileKind::Delimited => ["csv", "tsv", "txt"].contains(&extension(name).as_str()),
        kind => kind != FileKind::Unsupported,
    }
}

/// Whether a file of this name is read as plain text or CSV.
pub(crate) fn is_plain_text(name: &str) -> bool {
    FileKind::of(name) == FileKind::Delimited
}

/// A header without the differences that do not count, so that `Hit chance`, `hit_chance` and `hitChance` are one.
pub(crate) fn spelling(header: &str) -> String {
    normalized(header).replace(['_', '.'], "")
}

/// A header's words in lower case, with `%` as a word. A capital after a small letter starts one.
pub(crate) fn header_words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in header.replace('%', " percent ").chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(normalized).collect()
}
