//! Rosters: a sweep over the rows of a spreadsheet, or of a list of tables.

mod line;
mod numbers;
mod sheet;
mod workbook;

use std::collections::BTreeSet;

use line::Line;
use numbers::Numbers;
use sheet::Sheet;

use super::files::{Files, short_name};
use super::game::Game;
use super::setting::{Draft, Key, Keys, Setting, TypedKey, Variant};
use super::sides::Side;
use crate::error::Result;
use crate::input::{Field, Node, Place, Table, Value, listed, nearest, plain};
use crate::label::Label;
use crate::limits;
use crate::number::counted;

pub(super) struct Roster<'a> {
    /// `None` for `rows`, which moves both sides together.
    side: Option<Side>,
    keys: &'a Keys<'a>,
    draft: &'a Draft,
}

/// What a header stands for.
#[derive(Clone)]
enum Meaning {
    Name,
    Sets(TypedKey),
}

const NAME: Field = Field::of::<String>("name", "");

impl<'a> Roster<'a> {
    /// The roster that a sweep key asks for, if it asks for one.
    pub fn named(key: &str, keys: &'a Keys<'a>, draft: &'a Draft) -> Option<Self> {
        let side = Side::BOTH.into_iter().find(|side| side.name() == key);
        (side.is_some() || key == "rows").then_some(Self { side, keys, draft })
    }

    /// What each row is.
    pub fn subject(&self) -> &'static str {
        self.side.map_or("row", Side::name)
    }

    pub fn rows(&self, node: &Node, files: &mut Files<'_>) -> Result<Vec<Variant>> {
        let rows = match &node.value {
            Value::Text(file) => self.read_file(file, &node.place, files)?,
            _ => {
                let tables = node.some_items(self.side.map_or("rows", Side::name))?.iter().enumerate();
                tables
                    .map(|(index, item)| self.read_table(index, item.table("a roster's row")?))
                    .collect::<Result<_>>()?
            }
        };
        let mut seen = BTreeSet::new();
        if let Some(row) = rows.iter().find(|row| !seen.insert(row.label.to_string())) {
            files.notice(format!("several rows have the {}_name \"{}\"; all are played", self.subject(), row.label));
        }
        Ok(rows)
    }

    fn read_table(&self, index: usize, table: &Table) -> Result<Variant> {
        let cells = table.flattened(Keys::GROUPS).into_iter().map(|entry| {
            let column = match self.side {
                _ if entry.key == NAME.name => Meaning::Name,
                Some(side) => Meaning::Sets(self.keys.stat(side, &entry.key, &entry.place)?),
                None => Meaning::Sets(self.keys.find(&entry.key, &entry.place)?),
            };
            Ok((column, entry.node))
        });
        self.row(index, cells, None)
    }

    fn row(
        &self,
        index: usize,
        cells: impl Iterator<Item = Result<(Meaning, Node)>>,
        origin: Option<String>,
    ) -> Result<Variant> {
        let mut row = Variant { label: Label::Number(index as f64 + 1.0), settings: Vec::new(), origin };
        for cell in cells {
            match cell? {
                (Meaning::Sets(typed), node) => row.settings.push(self.keys.setting(typed, node)?),
                (Meaning::Name, node) => {
                    row.label = label(NAME.tidy(&node)?.to_string().trim());
                    if let Some(side) = self.side.filter(|side| self.draft.tables(*side).len() == 1) {
                        row.settings.push(Setting { key: Key::Stat(side, NAME.name.into()), node });
                    }
                }
            }
        }
        Ok(row)
    }

    fn read_file(&self, file: &str, place: &Place, files: &mut Files<'_>) -> Result<Vec<Variant>> {
        let (name, known) = (short_name(file), self.known_headers());
        let find = |header: &Value| {
            let spelling = spelling(&header.to_string());
            known.iter().find(|(known, _)| *known == spelling).map(|(_, column)| column)
        };
        let Some(sheet) =
            Sheet::read(files.load(file, place, limits::FILE_BYTES)?, &name, &|header| find(header).is_some(), files)?
        else {
            let names: Vec<&str> = known.iter().map(|(name, _)| name.as_str()).take(8).collect();
            let error = place.error(format!("{name} has no row of headers"));
            return Err(error.help(format!("put fields above the columns, such as {}", listed(&names, "or"))));
        };
        let columns = self.columns(&sheet, &known, files)?;
        let column_of = |index: usize| columns.iter().find(|(known, _)| *known == index).map(|(_, column)| column);
        let is_stat = |index: usize| matches!(column_of(index), Some(Meaning::Sets(typed)) if !self.is_list(typed));
        let stats = sheet.body.iter().flat_map(|line| &line.cells).filter(|(index, _)| is_stat(*index));
        let numbers = Numbers::of(stats.map(|(_, value)| value), sheet.delimiter);

        let (mut rows, mut left_out, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        for line in &sheet.body {
            let used = || line.cells.iter().filter_map(|(index, value)| Some((column_of(*index)?, *index, value)));
            if used().all(|(column, ..)| matches!(column, Meaning::Name)) {
                if used().next().is_none() {
                    left_out.push(line);
                    continue;
                }
                bare.push(line);
            }
            let cells = used().map(|(column, index, value)| {
                let place = sheet.place(line, index);
                let value = match (column, value) {
                    (Meaning::Sets(typed), Value::Text(text)) if self.is_list(typed) => list(text, &place),
                    (Meaning::Sets(_), Value::Text(text)) => numbers.read(text, &place, files)?,
                    _ => value.clone(),
                };
                Ok((column.clone(), Node { value, place }))
            });
            rows.push(self.row(rows.len(), cells, Some(format!("{name}, row {}", line.row + 1)))?);
        }
        let mut tell = |lines: &[&Line], what: &str| {
            if let Some(first) = lines.first() {
                files.notice(format!(
                    "{name}: {} {what} (the first is row {})",
                    counted(lines.len() as u64, "row"),
                    first.row + 1
                ));
            }
        };
        tell(&left_out, "left out, for having no name and no field");
        tell(&bare, "with a name alone, played with the matchup's own fields");
        if rows.is_empty() {
            return Err(place.error(format!("{name} has no rows under its headers")));
        }
        Ok(rows)
    }

    /// Every header that this roster understands, in [`spelling`].
    fn known_headers(&self) -> Vec<(String, Meaning)> {
        let mut keys = self.keys.all();
        if let Game::Script { script, .. } = self.keys.game {
            for side in Side::BOTH {
                let given = self.draft.tables(side).iter().flat_map(|table| &table.entries);
                let names = given.map(|entry| entry.key.as_str()).chain(script.likely_fields());
                keys.extend(names.map(|name| TypedKey { key: Key::Stat(side, name.into()), field: None }));
            }
        }
        let headers = keys.iter().flat_map(|typed| {
            let whole = spelling(&typed.key.to_string());
            let names = match &typed.key {
                Key::Stat(side, name) if self.side == Some(*side) => vec![spelling(name), whole],
                _ => Vec::from_iter(self.side.is_none().then_some(whole)),
            };
            names.into_iter().map(|name| (name, Meaning::Sets(typed.clone())))
        });
        let mut headers: Vec<_> = [(NAME.name.to_owned(), Meaning::Name)].into_iter().chain(headers).collect();
        // The short spellings come first, to be the ones that errors suggest.
        headers.sort_by_key(|(name, _)| self.side.is_some_and(|side| name.starts_with(side.name())));
        headers
    }

    /// The columns to read, by their index.
    fn columns(
        &self,
        sheet: &Sheet,
        known: &[(String, Meaning)],
        files: &mut Files<'_>,
    ) -> Result<Vec<(usize, Meaning)>> {
        let (mut columns, mut left_out) = (Vec::<(usize, Meaning)>::new(), Vec::new());
        let key = |column: &Meaning| if let Meaning::Sets(typed) = column { Some(typed.key.clone()) } else { None };
        for (index, header) in &sheet.header.cells {
            let (text, place) = (header.to_string(), sheet.place(&sheet.header, *index));
            let spelt = spelling(&text);
            if let Some((_, column)) = known.iter().find(|(known, _)| *known == spelt) {
                if columns.iter().any(|(_, earlier)| key(earlier) == key(column)) {
                    return Err(place.error(format!("there are two columns for `{text}`")).help("keep one"));
                }
                columns.push((*index, column.clone()));
            } else if let Some(meant) = self.meant_by(&text, known) {
                let error = place.error(format!("unknown column `{text}`"));
                return Err(error.help(format!("did you mean `{meant}`? If not, rename it, and it will be left out")));
            } else {
                left_out.push(format!("\"{text}\""));
            }
        }
        let mut cells = sheet.body.iter().flat_map(|line| &line.cells);
        let unheaded = cells.any(|(index, _)| sheet.header.cell(*index).is_none());
        left_out.extend(unheaded.then(|| "what has no header".to_owned()));
        if !left_out.is_empty() {
            files.notice(format!("{}: left out, for being no field: {}", sheet.file, listed(&left_out, "and")));
        }
        if columns.iter().all(|(_, column)| matches!(column, Meaning::Name)) {
            let error = sheet.place(&sheet.header, 0).error("no column of this roster is a field");
            return Err(error.help(format!("`tohit rules {}` lists the fields", self.keys.game.name())));
        }
        Ok(columns)
    }

    /// The header that an unknown one looks like: misspelt, followed by a unit, or under `rows` without its side.
    fn meant_by(&self, header: &str, known: &[(String, Meaning)]) -> Option<String> {
        let spelt = &spelling(header.split(['(', '[', '%']).next().unwrap_or(header));
        let with_side = |side: Side| known.iter().find(|(name, _)| *name == format!("{side}_{spelt}"));
        let near = nearest(spelt, known.iter().map(|(name, _)| name.as_str()));
        let found = known.iter().find(|(name, _)| Some(name.as_str()) == near);
        Some(match found.or_else(|| Side::BOTH.into_iter().find_map(with_side))? {
            (_, Meaning::Sets(TypedKey { key: Key::Stat(_, name), .. })) if self.side.is_some() => name.to_string(),
            (_, Meaning::Sets(typed)) => typed.key.to_string(),
            (name, Meaning::Name) => name.clone(),
        })
    }

    /// Whether the matchup gives a script a list for this key. A built-in list field splits its own text.
    fn is_list(&self, typed: &TypedKey) -> bool {
        let Key::Stat(side, name) = &typed.key else { return false };
        let mut given = self.draft.tables(*side).iter().filter_map(|table| table.get(name));
        typed.field.is_none() && given.any(|node| matches!(node.value, Value::List(_)))
    }
}

fn spelling(header: &str) -> String {
    plain(&header.replace('.', " "))
}

fn list(text: &str, place: &Place) -> Value {
    Value::List(text.split(',').map(|item| Node::new(Value::typed(item), place)).collect())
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
