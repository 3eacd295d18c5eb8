//! A roster as a grid, and changes to its cells.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Problem, Result};
use crate::project::ProjectFile;

#[derive(Deserialize, Tsify)]
pub struct GridRequest {
    file: ProjectFile,
    sheet: Option<String>,
    /// The headers by which their row is found.
    known: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Grid {
    /// Each one's number in the file, from 0, and its cells. The headers come first.
    rows: Vec<(usize, Vec<String>)>,
    column_names: Vec<String>,
    sheets: Vec<String>,
    delimiter: Option<char>,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GridEdit {
    Set { row: usize, column: usize, value: String },
    CopyRow { row: usize },
    RemoveRow { row: usize },
}

fn read(request: Ts<GridRequest>) -> Result<tohit::Grid> {
    let GridRequest { file, sheet, known } = request.to_rust()?;
    let bytes = file.bytes().map_err(|error| Problem::new(error.to_string()))?;
    Ok(tohit::Grid::read(file.name(), bytes, sheet.as_deref(), &known)?)
}

#[wasm_bindgen(js_name = readGrid)]
pub fn read_grid(request: Ts<GridRequest>) -> Result<Ts<Grid>> {
    let tohit::Grid { rows, column_names, sheets, delimiter, .. } = read(request)?;
    Ok(Grid { rows, column_names, sheets, delimiter }.into_ts()?)
}

#[wasm_bindgen(js_name = gridAsCsv)]
pub fn grid_as_csv(request: Ts<GridRequest>) -> Result<String> {
    Ok(read(request)?.csv())
}

#[wasm_bindgen(js_name = editCsv)]
pub fn edit_csv(text: &str, delimiter: char, edit: Ts<GridEdit>) -> Result<String> {
    let edit = match edit.to_rust()? {
        GridEdit::Set { row, column, value } => tohit::GridEdit::Set(row, column, value),
        GridEdit::CopyRow { row } => tohit::GridEdit::CopyRow(row),
        GridEdit::RemoveRow { row } => tohit::GridEdit::RemoveRow(row),
    };
    Ok(edit.apply(text, delimiter))
}
