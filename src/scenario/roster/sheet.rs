//! A CSV, TSV or xlsx file as a row of headers and the cells under it.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use crate::error::{Error, Result};
use crate::input::{Place, Source, Value, read_bytes};
use crate::limits;
use crate::number::{grouped, significant};
use crate::scenario::files::Files;

pub(super) struct Sheet {
    pub file: Arc<str>,
    pub header: Line,
    pub body: Vec<Line>,
    /// `None` for a workbook.
    pub delimiter: Option<u8>,
}

/// A row that is not empty. Rows and columns are counted from 0.
pub(super) struct Line {
    pub row: usize,
    /// The cells that are not empty, with their columns.
    pub cells: Vec<(usize, Value)>,
    /// The cells in all.
    width: usize,
}

type IsHeader<'a> = &'a dyn Fn(&Value) -> bool;

/// Titles and remarks may stand above the headers, but not more rows of them than this.
const MOST_TITLE_ROWS: usize = 50;

impl Sheet {
    /// `None` if no row holds a known header.
    pub fn read(path: &Path, name: &str, is_header: IsHeader<'_>, files: &mut Files) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (mut lines, delimiter) = match extension.as_str() {
            "xlsx" | "xlsm" => (of_workbook(path, name, is_header, files)?, None),
            "xls" | "ods" | "numbers" => {
                return Err(Error::input(format!("cannot read {name}")).help("save it as .xlsx or as CSV"));
            }
            _ => {
                let source = Source::read(path, limits::FILE_BYTES)?;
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

/// The first of the lines with the most known headers, and how many it has.
fn header_of(lines: impl Iterator<Item = impl std::borrow::Borrow<Line>>, is_header: IsHeader<'_>) -> (usize, usize) {
    let counts =
        lines.take(MOST_TITLE_ROWS).map(|line| line.borrow().cells.iter().filter(|(_, cell)| is_header(cell)).count());
    counts.enumerate().min_by_key(|(_, count)| std::cmp::Reverse(*count)).unwrap_or((0, 0))
}

fn text_cell(text: &str) -> Option<Value> {
    Some(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
        .filter(|text| !text.is_empty())
        .map(Value::from)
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

fn check_size(name: &str, lines: &[Line], cells: usize) -> Result<()> {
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

/// The first sheet with the most known headers.
fn of_workbook(path: &Path, name: &str, is_header: IsHeader<'_>, files: &mut Files) -> Result<Vec<Line>> {
    let unreadable =
        |error: XlsxError| Error::input(format!("cannot read {name}: {error}")).help("save it again as .xlsx");
    let mut workbook = Xlsx::new(Cursor::new(read_bytes(path, limits::FILE_BYTES)?)).map_err(unreadable)?;
    let (mut sheets, mut cells) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet)
    {
        let (mut reader, mut lines) =
            (workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?, Vec::<Line>::new());
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let ((row, column), Some(value)) = (cell.get_position(), workbook_cell(cell.get_value())) else { continue };
            if lines.last().is_none_or(|line| line.row != row as usize) {
                lines.push(Line { row: row as usize, cells: Vec::new(), width: usize::MAX });
            }
            let last = lines.len() - 1;
            lines[last].cells.push((column as usize, value));
            cells += 1;
            check_size(name, &lines, cells)?;
        }
        sheets.push((header_of(lines.iter(), is_header).1, sheet.name.clone(), lines));
    }
    sheets.sort_by_key(|(headers, ..)| std::cmp::Reverse(*headers));
    if let [(_, read, _), (1.., other, _), ..] = &sheets[..] {
        files.notice(format!("{name}: only the sheet \"{read}\" is read, not \"{other}\""));
    }
    let lines = sheets.into_iter().next().map(|(.., lines)| lines).unwrap_or_default();
    files.record(name, &as_csv(&lines));
    Ok(lines)
}

fn workbook_cell(cell: &DataRef<'_>) -> Option<Value> {
    match cell {
        DataRef::Empty => None,
        DataRef::Int(whole) => Some(Value::Whole(*whole)),
        // A formula's last bits are noise that the spreadsheet does not show either.
        DataRef::Float(number) => Some(Value::number(significant(*number))),
        DataRef::Bool(flag) => Some(Value::Flag(*flag)),
        DataRef::SharedString(text) => text_cell(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text_cell(text),
        DataRef::DateTime(date) => text_cell(&format!("a date, day {}", date.as_f64())),
        DataRef::Error(error) => text_cell(&error.to_string()),
    }
}

/// A workbook's cells as text, for `run.json`.
fn as_csv(lines: &[Line]) -> String {
    let used: std::collections::BTreeSet<usize> =
        lines.iter().flat_map(|line| &line.cells).map(|cell| cell.0).collect();
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let written = lines.iter().try_for_each(|line| {
        let cell = |column: &usize| {
            line.cells.binary_search_by_key(column, |cell| cell.0).map(|at| line.cells[at].1.to_string())
        };
        writer.write_record(used.iter().take(limits::ROSTER_COLUMNS).map(|column| cell(column).unwrap_or_default()))
    });
    written.ok().and_then(|()| String::from_utf8(writer.into_inner().ok()?).ok()).unwrap_or_default()
}
