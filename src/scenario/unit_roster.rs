//! The matchup's `units`, and the text that picks from it: `4 Goblin, Ogre`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::formulas::FormulaTable;
use super::unit::{COUNT, ListedUnit, RosterUnit};
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{Node, Place, Value, nearest, normalized, unknown};

const SEPARATORS: [char; 3] = [',', ';', '\n'];

pub(super) struct UnitRoster {
    title: Arc<str>,
    rows: Vec<Arc<RosterUnit>>,
    /// The places in `rows` of each canonical name.
    places: BTreeMap<String, Vec<usize>>,
    /// The most parts that separators cut a name into.
    most_parts: usize,
}

impl UnitRoster {
    pub fn new(title: Arc<str>, rows: Vec<RosterUnit>) -> Self {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        rows.iter().enumerate().for_each(|(place, row)| places.entry(normalized(&row.name)).or_default().push(place));
        let most_parts = rows.iter().map(|row| row.name.split(SEPARATORS).count()).max().unwrap_or(1);
        Self { title, rows: rows.into_iter().map(Arc::new).collect(), places, most_parts }
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(&normalized(name))
    }

    pub fn row(&self, name: &str, place: &Place) -> Result<Arc<RosterUnit>> {
        let alike = self.places.get(&normalized(name)).ok_or_else(|| self.unknown(name, place))?;
        let exact = Vec::from_iter(alike.iter().copied().filter(|row| self.rows[*row].name == name));
        match (&exact[..], &alike[..]) {
            ([only], _) | (_, [only]) => Ok(self.rows[*only].clone()),
            _ => Err(place
                .error(format!("several rows of {} have the name `{name}`", self.title))
                .help("rename one, or make each name of several cells, as in columns = { name = \"{Name} {Rank}\" }")),
        }
    }

    /// Reads names with commas between, each with a count before it or without.
    pub fn units(&self, text: &str, place: &Place) -> Result<Vec<ListedUnit>> {
        let parts = Vec::from_iter(text.split_inclusive(SEPARATORS));
        let joined = |parts: &[&str]| parts.concat().trim().trim_end_matches(SEPARATORS).trim_end().to_owned();
        let (mut units, mut rest) = (Vec::new(), &parts[..]);
        while !rest.is_empty() && units.len() <= limits::UNITS as usize {
            // A name may hold commas, so the longest one wins.
            let is_unit = |length: &usize| self.has(self.count_and_name(&joined(&rest[..*length])).1);
            let length = (2..=self.most_parts.min(rest.len())).rev().find(is_unit).unwrap_or(1);
            let item = joined(&rest[..length]);
            units.extend((!item.is_empty()).then(|| self.unit(&item, place)).transpose()?);
            rest = &rest[length..];
        }
        Ok(units)
    }

    fn unit(&self, text: &str, place: &Place) -> Result<ListedUnit> {
        let (count, name) = self.count_and_name(text);
        let (row, mut own) = (self.row(name, place)?, FormulaTable::new(place));
        if let Some(count) = count {
            let too_many = || place.error(format!("a side has a limit of {} units", grouped(limits::UNITS)));
            let count = count.parse().ok().filter(|count| *count <= limits::UNITS).ok_or_else(too_many)?;
            own.set(COUNT, &Node::new(Value::Whole(count), place));
        }
        Ok(ListedUnit { row: Some(row), own })
    }

    /// A name that is a row is never split.
    fn count_and_name<'t>(&self, text: &'t str) -> (Option<&'t str>, &'t str) {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let (count, name) = (&text[..text.len() - rest.len()], rest.trim_start());
        let after_times = name.strip_prefix(['x', 'X', '×']).filter(|after| self.has(after) && !self.has(name));
        match after_times {
            _ if count.is_empty() || self.has(text) => (None, text),
            Some(name) => (Some(count), name.trim_start()),
            None if name.len() < rest.len() => (Some(count), name),
            None => (None, text),
        }
    }

    fn unknown(&self, name: &str, place: &Place) -> Error {
        const MOST_SUGGESTIONS: usize = 24;
        let (names, spelt) = (|| self.rows.iter().map(|row| row.name.as_str()), normalized(name));
        let longer = || names().find(|known| spelt.len() > 2 && normalized(known).contains(&spelt));
        let known = nearest(name, names()).or_else(longer).into_iter().chain(names().take(MOST_SUGGESTIONS));
        let error = unknown("unit", name, known, place).note(format!("the units are the rows of {}", self.title));
        let before_count = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
        let count = name[before_count.len()..].trim_end_matches(')');
        let before_count = before_count.trim_end_matches(['x', '×', '(', ' ']);
        match self.has(before_count) && !count.is_empty() {
            true => error.help(format!("the count comes first: \"{count} {before_count}\"")),
            false => error,
        }
    }
}
