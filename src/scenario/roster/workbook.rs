//! The cells of an xlsx file.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx, XlsxError};

use super::line::{IsHeader, Line, check_size, header_of, text_cell};
use crate::error::{Error, Result};
use crate::input::Value;
use crate::limits;
use crate::number::significant;
use crate::scenario::files::Files;

/// Programs that write formulas often leave their results out. Such a cell must not pass for an empty one.
const UNCALCULATED: &str = "a formula with no result; save the file in a spreadsheet";

/// The lines of the first sheet with the most known headers.
pub(super) fn read(bytes: Vec<u8>, name: &str, is_header: IsHeader<'_>, files: &mut Files<'_>) -> Result<Vec<Line>> {
    let unreadable =
        |error: XlsxError| Error::input(format!("cannot read {name}: {error}")).help("save it again as .xlsx");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut sheets, mut cells) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let (mut reader, mut lines) =
            (workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?, Vec::<Line>::new());
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            let Some(value) = value(&cell.value, cell.formula.is_some()) else { continue };
            match lines.last_mut().filter(|line| line.row == row) {
                Some(line) => line.cells.push((column, value)),
                None => lines.push(Line { row, cells: vec![(column, value)], width: usize::MAX }),
            }
            cells += 1;
            check_size(name, &lines, cells)?;
        }
        sheets.push((header_of(lines.iter(), is_header).1, sheet.name, lines));
    }
    sheets.sort_by_key(|(headers, ..)| std::cmp::Reverse(*headers));
    if let [(_, read, _), (1.., other, _), ..] = &sheets[..] {
        files.notice(format!("{name}: only the sheet \"{read}\" is read, not \"{other}\""));
    }
    let Some((_, sheet, mut lines)) = sheets.into_iter().next() else { return Ok(Vec::new()) };
    for merged in workbook.merge_cells_by_sheet_name(&sheet).map_err(unreadable)? {
        cells += fill_down(&mut lines, merged);
        check_size(name, &lines, cells)?;
    }
    files.record(name, &as_csv(&lines));
    Ok(lines)
}

fn value(cell: &DataRef<'_>, is_formula: bool) -> Option<Value> {
    match cell {
        DataRef::Empty => is_formula.then(|| UNCALCULATED.into()),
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

/// A cell merged over several rows stands for each of them. Gives how many rows it spans.
fn fill_down(lines: &mut [Line], merged: Dimensions) -> usize {
    let (top, column) = (merged.start.0 as usize, merged.start.1 as usize);
    let spanned =
        lines.partition_point(|line| line.row < top)..lines.partition_point(|line| line.row <= merged.end.0 as usize);
    let Some([first, others @ ..]) = lines.get_mut(spanned) else { return 0 };
    let Some(value) = first.cell(column).filter(|_| first.row == top) else { return 0 };
    for line in others.iter_mut() {
        if let Err(at) = line.cells.binary_search_by_key(&column, |cell| cell.0) {
            line.cells.insert(at, (column, value.clone()));
        }
    }
    others.len()
}

/// The cells as text, for `run.json`.
fn as_csv(lines: &[Line]) -> String {
    let used: BTreeSet<usize> = lines.iter().flat_map(|line| &line.cells).map(|cell| cell.0).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = lines.iter().try_for_each(|line| {
        let cell = |column: &usize| line.cell(*column).map(Value::to_string).unwrap_or_default();
        writer.write_record(used.iter().take(limits::ROSTER_COLUMNS).map(cell))
    });
    written.ok().and_then(|()| String::from_utf8(writer.into_inner().ok()?).ok()).unwrap_or_default()
}
