//! Columns as CSV.

use std::borrow::Cow;

use super::{Cells, Column};
use crate::input::Value;

/// The rows, under their header if it is asked for.
pub(crate) fn csv(columns: &[Column], with_header: bool) -> Vec<u8> {
    written(columns, with_header, b',').expect("memory takes any record, and all have one length")
}

/// The same between tabs, as a spreadsheet takes it from the clipboard.
pub(crate) fn tsv(columns: &[Column], with_header: bool) -> Vec<u8> {
    written(columns, with_header, b'\t').expect("memory takes any record, and all have one length")
}

fn written(columns: &[Column], with_header: bool, delimiter: u8) -> csv::Result<Vec<u8>> {
    let (mut writer, mut record) =
        (csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new()), csv::ByteRecord::new());
    if with_header {
        writer.write_record(columns.iter().map(|column| &column.name))?;
    }
    let (mut whole, mut decimal) = (itoa::Buffer::new(), zmij::Buffer::new());
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        record.clear();
        for column in columns {
            let text = match &column.cells {
                Cells::Whole(cells) => cells[row].map(|cell| whole.format(cell).into()),
                Cells::Decimal(cells) => cells[row].map(|cell| decimal.format(cell).into()),
                Cells::Text(cells) => cells[row].as_deref().map(guarded),
            };
            record.push_field(text.unwrap_or_default().as_bytes());
        }
        writer.write_byte_record(&record)?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// A spreadsheet shows text as text after an apostrophe.
pub(crate) fn guarded(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && Value::typed(text).as_number().is_none();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// A cell of CSV, less the apostrophe that [`guarded`] gave it.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| guarded(text) == cell).unwrap_or(cell)
}

impl Cells {
    /// One cell as CSV has it, but unguarded.
    pub(crate) fn text(&self, row: usize) -> String {
        let text = match self {
            Self::Whole(cells) => cells[row].map(|cell| cell.to_string()),
            Self::Decimal(cells) => cells[row].map(|cell| zmij::Buffer::new().format(cell).to_owned()),
            Self::Text(cells) => cells[row].as_deref().map(str::to_owned),
        };
        text.unwrap_or_default()
    }
}
