//! A roster's file as a grid of texts, for a program that shows and edits it.

use std::collections::BTreeSet;

use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{LoadedFile, Node, Place};
use crate::sheet::{Sheet, SheetQuery, SheetRow, cell_spans, spelling};

/// The cells of a CSV file, a workbook's sheet or a JSON file. Rows and columns count from 0, as the file has them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Grid {
    /// The row of headers, and then each row under it that is not empty: its number and its cells.
    pub rows: Vec<(usize, Vec<String>)>,
    /// What a roster's options call each column: its header, or such as `column C`.
    pub column_names: Vec<String>,
    /// A workbook's sheets, this one first.
    pub sheets: Vec<String>,
    /// What stands between its cells, if it is CSV.
    pub delimiter: Option<char>,
}

/// A change to a CSV file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GridEdit {
    /// Sets the cell of a row and a column. The column may lie past the last.
    Set(usize, usize, String),
    /// Puts a copy of a row under it.
    CopyRow(usize),
    /// Takes a row out.
    RemoveRow(usize),
}

impl Grid {
    /// Reads a file as a roster is read. Its row of headers is the one with most of the `known` ones.
    pub fn read(name: &str, bytes: Vec<u8>, sheet: Option<&str>, known: &[String]) -> Result<Self, Error> {
        let known = BTreeSet::from_iter(known.iter().map(|header| spelling(header)));
        let sheet = sheet.map(|sheet| Node::new(sheet, &Place::Described(name.into())));
        let file = LoadedFile::within(limits::FILE_BYTES, name.to_owned(), Ok(bytes))?;
        let read = |is_header: &dyn Fn(&str) -> bool| {
            let query = SheetQuery { is_header, sought: "", sheet: sheet.as_ref(), sheet_advice: &|_| String::new() };
            Sheet::read(file.clone(), name, &query, &mut Vec::new())
        };
        // Where no sheet of a workbook fits, any is shown, so that one can be chosen.
        let found = read(&|header| known.contains(&spelling(header))).or_else(|_| read(&|_| true))?;
        let Some(sheet) = found else { return Ok(Self::default()) };
        let rows = || [&sheet.header].into_iter().chain(&sheet.body);
        let width = rows().filter_map(|row| row.cells.last()).map(|(column, _)| column + 1).max().unwrap_or(0);
        if width > limits::ROSTER_COLUMNS || width * sheet.body.len() > limits::ROSTER_CELLS {
            return Err(Error::input(format!("{name} is too large to show as a grid")));
        }
        let cells = |row: &SheetRow| {
            Vec::from_iter((0..width).map(|column| row.cell(column).map(ToString::to_string).unwrap_or_default()))
        };
        Ok(Self {
            rows: rows().map(|row| (row.index, cells(row))).collect(),
            column_names: (0..width).map(|column| sheet.name_of(column)).collect(),
            sheets: sheet.name.iter().chain(&sheet.others).cloned().collect(),
            delimiter: sheet.delimiter.map(char::from),
        })
    }

    /// Its headers and rows as CSV with commas.
    pub fn csv(&self) -> String {
        let line = |cells: &[String]| Vec::from_iter(cells.iter().map(|cell| quoted_if_needed(cell, ','))).join(",");
        self.rows.iter().map(|(_, cells)| line(cells) + "\n").collect()
    }
}

impl GridEdit {
    /// The text of a CSV file with this change, and no other.
    pub fn apply(&self, text: &str, delimiter: char) -> String {
        let (rows, mut text) = (cell_spans(text, delimiter), text.to_owned());
        let (&Self::Set(row, ..) | &Self::CopyRow(row) | &Self::RemoveRow(row)) = self;
        let Some(cells) = rows.get(row) else { return text };
        let line = cells[0].start..cells[cells.len() - 1].end;
        match self {
            Self::Set(_, column, value) => {
                let padding = delimiter.to_string().repeat((column + 1).saturating_sub(cells.len()));
                let cell = cells.get(*column).cloned().unwrap_or(line.end..line.end);
                text.replace_range(cell, &(padding + quoted_if_needed(value, delimiter).as_str()));
            }
            Self::CopyRow(_) => text.insert_str(line.end, &format!("\n{}", &text[line.clone()])),
            Self::RemoveRow(_) => {
                let next = rows.get(row + 1).map_or(text.len(), |next| next[0].start);
                text.replace_range(line.start..next, "");
            }
        }
        text
    }
}

fn quoted_if_needed(cell: &str, delimiter: char) -> String {
    match cell.contains([delimiter, '"', '\n', '\r']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSV: &str = "Bestiary\n\nName;HP;Note\n\"Rat; big\";1,5\nOgre; 40 ;\"two\nlines\"\n";

    #[test]
    fn a_grid_has_the_rows_under_the_known_headers() {
        let grid = Grid::read("b.csv", CSV.into(), None, &["hp".to_owned()]).unwrap();
        assert_eq!(Vec::from_iter(grid.rows.iter().map(|(number, _)| *number)), [2, 3, 4]);
        assert_eq!(grid.csv(), "Name,HP,Note\nRat; big,\"1,5\",\nOgre,40,\"two\nlines\"\n");
    }

    #[test]
    fn an_edit_changes_nothing_else() {
        for (edit, old, new) in [
            (GridEdit::Set(4, 1, "4;0".into()), " 40 ", "\"4;0\""),
            (GridEdit::Set(3, 3, "x".into()), "1,5", "1,5;;x"),
            (GridEdit::CopyRow(3), "1,5", "1,5\n\"Rat; big\";1,5"),
            (GridEdit::RemoveRow(4), "Ogre; 40 ;\"two\nlines\"\n", ""),
        ] {
            assert_eq!(edit.apply(CSV, ';'), CSV.replace(old, new));
        }
    }
}
