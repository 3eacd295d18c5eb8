//! The value that a row's cells give to a field.

use super::columns::{ColumnMap, MappedColumn};
use super::headers::{ColumnRole, KnownHeaders};
use super::notation::Notation;
use crate::common::error::{Error, Result};
use crate::input::{Node, Place, Value};
use crate::scenario::setting::{Key, KeyAddress};
use crate::sheet::{Cell, NumberFormat, Sheet, SheetRow};

pub(super) struct CellReader<'a> {
    sheet: &'a Sheet,
    headers: &'a KnownHeaders<'a>,
    numbers: NumberFormat,
    /// Spare cells are the rest of the last one, which matters only if that is read.
    reads_last_column: bool,
    /// Each column that lists a side's units.
    lists: Vec<usize>,
}

impl<'a> CellReader<'a> {
    pub fn new(sheet: &'a Sheet, columns: &ColumnMap<'_>, headers: &'a KnownHeaders<'a>) -> Self {
        let is_stat = |column: &&MappedColumn| matches!(&column.role, ColumnRole::Sets(address) if !is_list(headers, address) && !matches!(address.key, Key::Units(_)));
        let stats = columns.read.iter().chain(&columns.passed_on).filter(is_stat);
        let cells = stats.flat_map(|column| column.template.columns()).flat_map(|index| sheet.cells(*index));
        let numbers = NumberFormat::of(cells, sheet.delimiter);
        let lists = columns.read.iter().filter(|column| matches!(column.role.key(), Some(Key::Units(_))));
        let lists = lists.filter_map(|column| column.template.alone().copied()).collect();
        Self {
            sheet,
            headers,
            numbers,
            lists,
            reads_last_column: columns.read_indices().contains(&(sheet.header.width - 1)),
        }
    }

    /// The error of a row with more cells than there are headers.
    pub fn overflow(&self, row: &SheetRow) -> Option<Error> {
        let width = self.sheet.header.width;
        let has_spare_cells = self.reads_last_column && row.cells.last().is_some_and(|(column, _)| *column >= width);
        let is_units = |cell: &Cell| {
            let (text, place) = (cell.to_string(), self.sheet.place(row, width));
            self.headers.keys.units.is_some_and(|units| units.units(&text, &place).is_ok())
        };
        let has_cut_list = row.width > width && self.lists.iter().any(|list| row.cell(list + 1).is_some_and(is_units));
        (has_spare_cells || has_cut_list).then(|| {
            let error = self.sheet.place(row, width).error("this row has more cells than there are headers");
            let example = if self.lists.is_empty() { "netted, agile" } else { "4 Goblin, Ogre" };
            error.help(format!("put quotes around a cell that holds a comma: \"{example}\""))
        })
    }

    /// `None` if the row leaves this field alone.
    pub fn node(&self, row: &SheetRow, column: &MappedColumn, notices: &mut Vec<String>) -> Option<Result<Node>> {
        let MappedColumn { role, template, notation } = column;
        let (index, cell) = template.columns().find_map(|index| Some((*index, row.cell(*index)?)))?;
        let place = self.sheet.place(row, index);
        let value = match (role, template.alone()) {
            (ColumnRole::Name, Some(_)) => cell.name(&place),
            (ColumnRole::Sets(KeyAddress { key: Key::Units(_), .. }), Some(_)) => cell.value(&place),
            (ColumnRole::Name | ColumnRole::Sets(KeyAddress { key: Key::Units(_), .. }), None) => {
                template.text(self.sheet, row, false, Cell::name).map(Value::Text)
            }
            (ColumnRole::Sets(address), Some(_)) if is_list(self.headers, address) => {
                cell.value(&place).map(|all| list(all, &place))
            }
            (ColumnRole::Sets(address), Some(_)) => self.stat(address, *notation, cell, &place, notices),
            (ColumnRole::Sets(address), None) => {
                let text =
                    template.text(self.sheet, row, true, |cell, at| self.stat(address, *notation, cell, at, notices));
                let is_list = is_list(self.headers, address);
                text.map(|text| if is_list { list(Value::Text(text), &place) } else { Value::typed(&text) })
            }
        };
        Some(value.map(|value| Node { value, place }))
    }

    /// A cell that a script may never read makes no bad row: if it holds no value, the script gets its text.
    pub fn node_or_text(&self, row: &SheetRow, column: &MappedColumn) -> Option<Node> {
        let node = self.node(row, column, &mut Vec::new())?;
        let index = *column.template.alone()?;
        let text = || Some(Node::new(row.cell(index)?.to_string().as_str(), &self.sheet.place(row, index)));
        node.ok().or_else(text)
    }

    fn stat(
        &self,
        address: &KeyAddress,
        notation: Notation,
        cell: &Cell,
        place: &Place,
        notices: &mut Vec<String>,
    ) -> Result<Value> {
        let value = match cell {
            Cell::Text(text) => match notation.strip(text) {
                // No chance is in the thousands, so its comma needs no locale.
                text if address.is_chance() && text.ends_with('%') => Value::Text(text),
                text => self.numbers.read(&text, place, notices)?,
            },
            _ if notation == Notation::Text && address.field.is_none() => cell.name(place)?,
            _ => cell.value(place)?,
        };
        // Shares of the attacks are often kept as percents.
        let is_share = address.field.is_some_and(|field| field.name == "weight");
        Ok(value.as_percent().filter(|_| is_share).map_or(value, Value::Decimal))
    }
}

/// Whether the matchup gives a script a list for this key. A built-in list field splits its own text.
fn is_list(headers: &KnownHeaders<'_>, address: &KeyAddress) -> bool {
    let Key::Stat(side, name) = &address.key else { return false };
    address.field.is_none() && matches!(headers.given(*side, name), Some(Value::List(_)))
}

fn list(items: Value, place: &Place) -> Value {
    match items {
        Value::List(_) => items,
        _ => Value::List(items.to_string().split(',').map(|item| Node::new(Value::typed(item), place)).collect()),
    }
}
