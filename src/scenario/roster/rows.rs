//! A roster's rows as settings. A fault stays with its row, so that the others can still be played.

use super::cells::CellReader;
use super::columns::ColumnMap;
use super::headers::{ColumnRole, KnownHeaders};
use crate::common::error::Result;
use crate::common::number::counted;
use crate::input::{Field, Node, Table, Value};
use crate::model::label::Label;
use crate::scenario::encounter;
use crate::scenario::known_keys::{Keys, UNIT};
use crate::scenario::setting::{BadCell, Key, KeyAddress, RowOrigin, Setting, SettingKind, SweepValue};
use crate::script::Formula;
use crate::sheet::{Cell, Sheet, SheetRow, spelling};

pub(super) struct RowBuilder<'a> {
    pub headers: &'a KnownHeaders<'a>,
}

const NAME: Field = Field::of::<String>("name", "");

impl RowBuilder<'_> {
    /// One item of a roster that is written as a list: a table of fields, or an encounter.
    pub fn of_item(&self, origin: RowOrigin, item: &Node) -> Result<SweepValue> {
        let keys = self.headers.keys;
        let is_encounter = match &item.value {
            Value::List(_) => true,
            Value::Table(table) => keys.units.is_some() && table.has(UNIT),
            _ => keys.units.is_some(),
        };
        let Some(side) = self.headers.side.filter(|_| is_encounter) else {
            return self.of_table(origin, item.table("a roster's row")?);
        };
        let setting = keys.setting(KeyAddress { key: Key::Units(side), field: None }, item.clone())?;
        let mut row = SweepValue { settings: vec![setting], ..blank(origin.row, origin) };
        name_encounter(&mut row);
        Ok(row)
    }

    fn of_table(&self, origin: RowOrigin, table: &Table) -> Result<SweepValue> {
        let mut row = blank(origin.row, origin);
        for entry in table.flattened(Keys::GROUPS) {
            match self.headers.named(&entry.key, &entry.place)? {
                ColumnRole::Sets(address) if Formula::expression(&entry.node.value).is_some() => {
                    row.settings.push(self.headers.keys.setting(address, entry.node)?);
                }
                role => self.add(&mut row, &role, Ok(entry.node)),
            }
        }
        name_encounter(&mut row);
        Ok(row)
    }

    pub fn of_sheet(&self, sheet: &Sheet, columns: &ColumnMap<'_>, notices: &mut Vec<String>) -> Vec<SweepValue> {
        let reader = CellReader::new(sheet, columns, self.headers);
        let name = columns.column_of(&ColumnRole::Name).map(|column| &column.template);
        let mut variants = Vec::new();
        let [mut totals, mut empty, mut name_only, mut dated] = [const { Vec::new() }; 4];
        for (at, row) in sheet.body.iter().enumerate() {
            if is_totals(sheet, at) {
                totals.push(row.index);
                continue;
            }
            let read =
                columns.read.iter().filter_map(|column| Some((&column.role, reader.node(row, column, notices)?)));
            let (mut nodes, overflow) = (Vec::from_iter(read), reader.overflow(row));
            let passed_on =
                columns.passed_on.iter().filter_map(|it| Some((&it.role, Ok(reader.node_or_text(row, it)?))));
            let passed_on = Vec::from_iter(passed_on);
            // A footnote is no row, even to a script that may read any column.
            let is_footnote = !columns.read.is_empty() && row.cells.iter().all(|(_, cell)| cell.is_words());
            if nodes.is_empty() && overflow.is_none() && (passed_on.is_empty() || is_footnote) {
                empty.push(row.index);
                continue;
            }
            nodes.extend(passed_on);
            name_only.extend(nodes.iter().all(|(role, _)| role.key().is_none()).then_some(row.index));
            let is_date = |column: &usize| matches!(row.cell(*column), Some(Cell::Date(_)));
            dated.extend(name.is_some_and(|name| name.columns().any(is_date)).then_some(row.index));

            let mut variant = blank(variants.len(), RowOrigin { title: sheet.title.clone(), row: row.index });
            variant.faults.extend(overflow.map(|error| BadCell { key: None, error }));
            nodes.into_iter().for_each(|(role, node)| self.add(&mut variant, role, node));
            name_encounter(&mut variant);
            variants.push(variant);
        }
        for (rows, what) in [
            (totals, "of totals left out; if it is a unit, rename it"),
            (empty, "left out, for having no name and no field"),
            (
                name_only,
                "with a name and no field, and so with the matchup's own fields; if it is a heading, delete it",
            ),
            (dated, "with a date for a name; if the spreadsheet made it of another, format the column as text"),
            (sheet.hidden_rows(), "hidden or filtered out, and read like the others; to leave one out, delete it"),
        ] {
            if let Some(first) = rows.first() {
                let count = counted(rows.len() as u64, "row");
                notices.push(format!("{}: {count} {what} (the first is row {})", sheet.title, first + 1));
            }
        }
        notices.extend(sheet.hidden_columns_notice(columns.read_indices()));
        variants
    }

    fn add(&self, row: &mut SweepValue, role: &ColumnRole, node: Result<Node>) {
        let added = node.and_then(|node| {
            match role {
                ColumnRole::Sets(address) => row.settings.push(self.headers.keys.cell(address.clone(), node)?),
                ColumnRole::Name => {
                    (row.label, row.is_named) = (label(NAME.normalize(&node)?.to_string().trim()), true);
                    let side = self.headers.side.filter(|side| self.headers.outline.sides[*side].len() == 1);
                    let key = side.map(|side| Key::Stat(side, NAME.name.into()));
                    row.settings.extend(key.map(|key| Setting { key, node, kind: SettingKind::Cell }));
                }
            }
            Ok(())
        });
        row.faults.extend(added.err().map(|error| BadCell { key: role.key().cloned(), error }));
    }
}

/// The name of a row that lists units is none of theirs. Without one, the list is its name.
fn name_encounter(row: &mut SweepValue) {
    let lists = Vec::from_iter(row.settings.iter().filter(|setting| !setting.units().is_empty()).cloned());
    for list in &lists {
        let Key::Units(side) = list.key else { continue };
        row.settings.retain(|setting| setting.key != Key::Stat(side, NAME.name.into()));
    }
    if let Some(label) = encounter::label(row, &[]).filter(|_| !row.is_named) {
        (row.label, row.is_named) = (label, true);
    }
}

/// Whether a row of the body sums up those above it.
fn is_totals(sheet: &Sheet, at: usize) -> bool {
    const SUMS: &str = "total totals subtotal grandtotal sum summe gesamt totaal totale suma somme";
    const MEANS: &str = "average averages avg mean mittelwert moyenne promedio";
    /// Other summaries may stand between a mean and the end.
    const LAST_ROWS: usize = 5;
    let (above, row) = (&sheet.body[..at], &sheet.body[at]);
    let label = |row: &SheetRow| row.cells.first().map(|(_, cell)| spelling(cell.to_string().trim_end_matches(':')));
    let is_among =
        |words: &str, row: &SheetRow| label(row).is_some_and(|label| words.split(' ').any(|word| word == label));
    if at == 0 || row.cells.iter().skip(1).any(|(_, cell)| cell.is_words()) {
        return false;
    } else if is_among(SUMS, row) {
        return true;
    } else if !is_among(MEANS, row) || at + LAST_ROWS < sheet.body.len() {
        return false;
    }
    // `Average` may be a unit between `Weak` and `Strong`, so its numbers must be the means.
    let number = |cell: &Cell| {
        let value = Value::typed(&cell.to_string().replace(',', "."));
        value.as_number_or_percent()
    };
    let is_mean = |(column, cell): &(usize, Cell)| {
        let units = above.iter().filter(|row| !is_among(SUMS, row));
        let numbers = Vec::from_iter(units.filter_map(|row| number(row.cell(*column)?)));
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        numbers.len() > 2 && number(cell).is_some_and(|number| (number - mean).abs() <= mean.abs() / 50.0)
    };
    row.cells.len() > 1 && row.cells[1..].iter().all(is_mean)
}

fn blank(index: usize, origin: RowOrigin) -> SweepValue {
    SweepValue { origin: Some(origin), ..SweepValue::new(Label::Number(index as f64 + 1.0), Vec::new()) }
}

/// A name that is a plain number, such as a level, is one on a chart's axis too.
fn label(name: &str) -> Label {
    match name.parse::<f64>() {
        Ok(number) if number.is_finite() && [number.to_string(), format!("{number}.0")].contains(&name.to_owned()) => {
            Label::Number(number)
        }
        _ => Label::Text(name.into()),
    }
}
