//! A roster's file as a row of headers and the cells under it.

use std::path::Path;
use std::sync::Arc;

use super::line::{IsHeader, Line, check_size, header_of, text_cell};
use super::workbook;
use crate::error::{Error, Result};
use crate::input::{Loaded, Place};
use crate::limits;
use crate::scenario::files::Files;

pub(super) struct Sheet {
    pub file: Arc<str>,
    pub header: Line,
    pub body: Vec<Line>,
    /// `None` for a workbook.
    pub delimiter: Option<u8>,
}

impl Sheet {
    /// `None` if no row holds a known header.
    pub fn read(file: Loaded, name: &str, is_header: IsHeader<'_>, files: &mut Files<'_>) -> Result<Option<Self>> {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (mut lines, delimiter) = match extension.as_str() {
            "xlsx" | "xlsm" => (workbook::read(file.bytes, name, is_header, files)?, None),
            "xls" | "ods" | "numbers" => {
                return Err(Error::input(format!("cannot read {name}")).help("save it as .xlsx or as CSV"));
            }
            _ => {
                let source = file.text()?;
                files.record(name, &source.text);
                // The delimiter that finds the most headers is the file's. A single column is best read whole.
                let headers = |delimiter: &u8| header_of(records(&source.text, *delimiter), is_header).1;
                let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(headers).unwrap_or(b',');
                (of_text(&source.text, name, delimiter)?, Some(delimiter))
            }
        };
        let (at, 1..) = header_of(lines.iter(), is_header) else { return Ok(None) };
        let (body, header) = (lines.split_off(at + 1), lines.swap_remove(at));
        let sheet = Self { file: name.into(), header, body, delimiter };
        let overflows = |line: &&Line| line.cells.last().is_some_and(|(column, _)| *column >= sheet.header.width);
        match sheet.body.iter().find(overflows) {
            Some(line) => Err(sheet
                .place(line, sheet.header.width)
                .error("this row has more cells than there are headers")
                .help("put quotes around a cell that holds a comma: \"netted, agile\"")),
            None => Ok(Some(sheet)),
        }
    }

    pub fn place(&self, line: &Line, column: usize) -> Place {
        Place::Cell { file: self.file.clone(), row: line.row, column }
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut next_row = 0;
    let lines = reader.into_records().map_while(Result::ok).map(move |record| {
        // The reader passes over blank lines, but a spreadsheet numbers them.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let row = next_row + text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        next_row = row + 1;
        let cells = record.iter().enumerate().filter_map(|(column, cell)| Some((column, text_cell(cell)?)));
        Line { row, cells: cells.take(limits::ROSTER_COLUMNS + 1).collect(), width: record.len() }
    });
    lines.filter(|line| !line.cells.is_empty())
}

fn of_text(text: &str, name: &str, delimiter: u8) -> Result<Vec<Line>> {
    // A quote that is never closed would swallow the rows after it in silence, and this last one with them.
    const END: &str = "\0";
    let (mut lines, mut cells) = (Vec::new(), 0);
    for line in records(&format!("{text}\n{END}"), delimiter) {
        check_size(name, &lines, cells)?;
        cells += line.cells.len();
        lines.push(line);
    }
    match lines.pop() {
        Some(Line { row, cells, width }) if cells[0].1.to_string() != END => {
            Err(Place::Cell { file: name.into(), row, column: width - 1 }.error("this cell's quote is never closed"))
        }
        _ => Ok(lines),
    }
}
