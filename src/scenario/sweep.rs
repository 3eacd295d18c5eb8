//! A matchup's sweep: its axes, and the rows of settings along each.

use std::sync::Arc;

use indexmap::IndexSet;

use super::address::UnitNames;
use super::encounter;
use super::files::{Files, short_name};
use super::known_keys::Keys;
use super::outline::Outline;
use super::range::Range;
use super::roster::{Roster, RosterOptions};
use super::setting::{Key, KeyAddress, NamedUnit, Setting, SweepValue, align_decimals};
use super::sides::Side;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{Entry, Node, Place, Table, Value};
use crate::model::label::{ColumnKind, Label, SweepColumn, SweepKind};

#[derive(Default)]
pub(super) struct Sweep(Vec<SweepAxis>);

struct SweepAxis {
    /// Its key in the file, and its value there.
    written: (String, serde_json::Value),
    column: Arc<str>,
    rows: Vec<SweepValue>,
    keys: IndexSet<Key>,
    swept: SweepKind,
    roster: Option<Roster>,
}

/// An axis whose length is known, but whose rows may not be worth making.
enum AxisValues<'a> {
    Listed(KeyAddress, &'a [Node]),
    Range(KeyAddress, Range),
    Roster(Box<Roster>, Vec<SweepValue>),
}

impl Sweep {
    pub fn read(
        matchup: &Table,
        keys: &Keys<'_>,
        outline: &Outline,
        cases_before: usize,
        files: &mut Files<'_>,
    ) -> Result<Self> {
        let node = matchup.get("sweep");
        let entries = node.map(|node| node.table("sweep")).transpose()?.map(Keys::entries);
        let entries = entries.unwrap_or_default();
        if let Some(extra) = entries.get(limits::SWEEP_KEYS) {
            return Err(too_many_keys().at(&extra.place));
        }
        // The rosters come first, since other keys may name their rows.
        let mut roster =
            |entry: &Entry| Roster::is_key(&entry.key).then(|| Roster::read(entry, matchup, keys, outline, files));
        let rosters = entries.iter().map(|entry| roster(entry).transpose()).collect::<Result<Vec<_>>>()?;
        let names = UnitNames::of(outline, |side| {
            rosters.iter().flatten().filter(move |(roster, _)| roster.moves(side)).flat_map(|(_, rows)| rows)
        });
        let values = entries.iter().zip(rosters).map(|(entry, roster)| match roster {
            Some((roster, rows)) => Ok(AxisValues::Roster(roster.into(), rows)),
            None => AxisValues::read(entry, &names, keys, outline, files),
        });
        let values = values.collect::<Result<Vec<_>>>()?;
        let cases = values.iter().fold(outline.lucks.len() as f64, |cases, values| cases * values.count());
        check_count(cases + cases_before as f64, node.map_or(&outline.keys.place, |node| &node.place))?;

        let mut sweep = Self::default();
        for (entry, values) in entries.iter().zip(values) {
            let axis = SweepAxis::of(entry, values, keys)?;
            if let Some(key) = axis.keys.iter().find(|key| sweep.sets(key)) {
                let mut rosters = sweep.0.iter().chain([&axis]).filter_map(|axis| axis.roster.as_ref());
                let advice = rosters.find_map(|roster| roster.ignore_advice(key));
                return Err(entry
                    .place
                    .error(format!("the sweep sets `{key}` twice"))
                    .help("keep it in one place")
                    .more_help(advice));
            }
            sweep.0.push(axis);
        }
        Ok(sweep)
    }

    pub fn points(&self) -> usize {
        self.0.iter().map(|axis| axis.rows.len()).product()
    }

    /// Where a point lies along each axis. The last axis moves fastest.
    pub fn positions(&self, point: usize) -> impl Iterator<Item = usize> {
        let mut stride = self.points();
        self.0.iter().map(move |axis| {
            stride /= axis.rows.len();
            point / stride % axis.rows.len()
        })
    }

    /// Each axis's column and row at a point.
    pub fn rows(&self, point: usize) -> impl Iterator<Item = (&Arc<str>, &SweepValue)> {
        self.0.iter().zip(self.positions(point)).map(|(axis, position)| (&axis.column, &axis.rows[position]))
    }

    pub fn axes(&self) -> impl Iterator<Item = &[SweepValue]> {
        self.0.iter().map(|axis| &axis.rows[..])
    }

    /// Each roster, with the number of its axis.
    pub fn rosters(&self) -> impl Iterator<Item = (usize, &Roster)> {
        self.0.iter().enumerate().filter_map(|(number, axis)| Some((number, axis.roster.as_ref()?)))
    }

    pub fn unit_names(&self, outline: &Outline) -> UnitNames {
        UnitNames::of(outline, |side| self.0.iter().filter(move |axis| axis.moves(side)).flat_map(|axis| &axis.rows))
    }

    /// Whether a point has a row of this name for a side.
    pub fn has_row(&self, point: usize, side: Side, unit: &NamedUnit) -> bool {
        self.0.iter().zip(self.positions(point)).any(|(axis, at)| axis.moves(side) && axis.rows[at].is_of(unit))
    }

    /// The fields that it gives to some unit of a side.
    pub fn fields(&self, side: Side) -> impl Iterator<Item = &str> {
        let settings = self.axes().flatten().flat_map(|row| &row.settings);
        let listed = settings.filter(move |setting| setting.key == Key::Units(side)).flat_map(Setting::units);
        self.keys()
            .filter_map(move |key| key.field_on(side))
            .map(|name| &**name)
            .chain(listed.flat_map(|it| it.fields()))
    }

    /// `assigned` are the keys that the command line set.
    pub fn relabel_encounters(&mut self, assigned: &[Key]) {
        let keys = Vec::from_iter(self.keys().chain(assigned).cloned());
        self.0.iter_mut().flat_map(|axis| &mut axis.rows).for_each(|row| encounter::relabel(row, &keys));
    }

    /// Puts a setting in place of a cell of some rows, even of a bad one.
    pub fn set_in_rows(&mut self, side: Side, unit: &NamedUnit, setting: &Setting) {
        let is_chosen = |row: &SweepValue| row.is_of(unit);
        let mut axes = self.0.iter_mut().filter(|axis| axis.moves(side));
        let Some(axis) = axes.find(|axis| axis.rows.iter().any(is_chosen)) else { return };
        for row in axis.rows.iter_mut().filter(|row| is_chosen(row)) {
            row.faults.retain(|fault| fault.key.as_ref() != Some(&setting.key));
            row.settings.retain(|old| old.key != setting.key);
            row.settings.push(setting.clone());
        }
        axis.update_keys();
    }

    /// Keeps the rows, by their axis and their place in it, that pass. Each axis must keep one.
    pub fn retain_rows(&mut self, keep: impl Fn(usize, usize) -> bool) {
        for (number, axis) in self.0.iter_mut().enumerate() {
            let mut places = 0..;
            axis.rows.retain(|_| places.next().is_some_and(|place| keep(number, place)));
        }
    }

    /// A roster's `HP` is `health` only where there is damage to deal.
    pub fn drop_unused_health(&mut self, keys: &Keys<'_>, outline: &Outline, files: &mut Files<'_>) {
        let is_given =
            |name: &str| outline.gives(Side::Attacker, name) || self.fields(Side::Attacker).any(|it| it == name);
        if is_given("damage") || is_given("crit_damage") || keys.game.deals() {
            return;
        }
        for axis in &mut self.0 {
            axis.roster.iter_mut().for_each(|roster| roster.drop_implied_health(&mut axis.rows, files));
            axis.update_keys();
        }
    }

    pub fn axes_setting(&self, key: &Key) -> usize {
        self.0.iter().filter(|axis| axis.keys.contains(key)).count()
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().flat_map(|axis| &axis.keys)
    }

    pub fn sets(&self, key: &Key) -> bool {
        self.keys().any(|swept| swept.overlaps(key))
    }

    /// Whether a key has an axis of its own, as opposed to a roster's.
    pub fn has_column(&self, key: &Key) -> bool {
        self.0.iter().any(|axis| axis.is_of(key))
    }

    pub fn remove(&mut self, key: &Key) {
        self.0.retain(|axis| !axis.is_of(key));
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.0.iter().map(|axis| axis.written.clone()).collect()
    }
}

fn too_many_keys() -> Error {
    Error::input(format!("there are more sweep keys than the limit of {}", limits::SWEEP_KEYS))
}

fn check_count(cases: f64, place: &Place) -> Result<()> {
    if cases <= limits::CASES as f64 {
        return Ok(());
    }
    let count = if cases < 9e15 { grouped(cases) } else { format!("{cases:.2e}") };
    let error = place.error(format!("this makes {count} cases, and the limit is {}", grouped(limits::CASES)));
    Err(error.help("sweep in larger steps, or over fewer keys; `tohit solve` finds one value without a sweep"))
}

impl<'a> AxisValues<'a> {
    fn read(
        entry: &'a Entry,
        names: &UnitNames,
        keys: &Keys<'_>,
        outline: &Outline,
        files: &mut Files<'_>,
    ) -> Result<Self> {
        if RosterOptions::is_option(&entry.key) {
            let error = entry.place.error(format!("`{}` stands under [matchup.sweep]", entry.key));
            return Err(error.help("put [matchup.roster.defender] above it, or .attacker, or .rows"));
        }
        if let Some(side) = entry.key.strip_suffix(".units").filter(|_| keys.units.is_some()) {
            let error = entry.place.error(format!("`{}` is swept as `{side}`", entry.key));
            return Err(error.help(format!("write such as {side} = [[\"4 Goblin\"], [\"2 Goblin\", \"Ogre\"]]")));
        }
        if entry.key == "expect" {
            return Err(entry.place.error("`expect` stands under [matchup.sweep]").help("move it above that line"));
        }
        let address = names.find(&entry.key, keys, outline, &entry.place)?;
        if let Key::Var(name) = &address.key
            && !keys.names.may_read_var(name)
        {
            files.notice(format!("the sweep of vars.{name} changes nothing, since no formula or script reads it"));
        }
        let Value::Table(table) = &entry.node.value else {
            return Ok(Self::Listed(address, entry.node.some_items(&entry.key)?));
        };
        let range = Range::read(table, address.is_chance())?;
        if !range.reaches_end {
            files.notice(format!("the sweep of {} stops short of `to`, which no step lands on", address.key));
        }
        Ok(Self::Range(address, range))
    }

    fn count(&self) -> f64 {
        match self {
            Self::Listed(_, nodes) => nodes.len() as f64,
            Self::Range(_, range) => range.count as f64,
            Self::Roster(_, rows) => rows.len() as f64,
        }
    }
}

impl SweepAxis {
    fn of(entry: &Entry, values: AxisValues<'_>, keys: &Keys<'_>) -> Result<Self> {
        let rows_of = |address: KeyAddress, nodes: &mut dyn Iterator<Item = Node>| {
            let row = |setting: Setting| SweepValue::new(setting.label(address.is_chance()), vec![setting]);
            nodes.map(|node| keys.setting(address.clone(), node).map(row)).collect::<Result<Vec<_>>>()
        };
        let swept = match &values {
            AxisValues::Roster(roster, _) => SweepKind::Roster(roster.subject()),
            AxisValues::Listed(address, _) | AxisValues::Range(address, _) => match address.key {
                Key::Matchup("edition") => SweepKind::Edition,
                Key::Matchup("attacks") => SweepKind::Attacks,
                _ => SweepKind::Value,
            },
        };
        let (column, rows, roster) = match values {
            AxisValues::Listed(address, nodes) => {
                (entry.key.clone(), rows_of(address, &mut nodes.iter().cloned())?, None)
            }
            AxisValues::Range(address, range) => (entry.key.clone(), rows_of(address, &mut range.nodes())?, None),
            AxisValues::Roster(roster, rows) => (format!("{}_name", roster.subject()), rows, Some(*roster)),
        };
        let written = match &entry.node.value {
            Value::Text(file) if roster.is_some() => short_name(file).into(),
            value => value.to_json(),
        };
        let (written, keys) = ((entry.key.clone(), written), IndexSet::new());
        let mut axis = Self { written, column: column.into(), rows, keys, swept, roster };
        axis.update_keys();
        Ok(axis)
    }

    fn is_of(&self, key: &Key) -> bool {
        self.roster.is_none() && self.keys.iter().any(|own| own.overlaps(key))
    }

    fn moves(&self, side: Side) -> bool {
        self.roster.as_ref().is_some_and(|roster| roster.moves(side))
    }

    /// Works out what follows from all its rows together.
    fn update_keys(&mut self) {
        self.keys = self.rows.iter().flat_map(|row| &row.settings).map(|setting| setting.key.clone()).collect();
        align_decimals(&mut self.rows);
    }
}

/// The sweep columns of all matchups, in the order in which they first appear.
pub(super) fn columns<'a>(sweeps: impl Iterator<Item = &'a Sweep>) -> Result<Vec<SweepColumn>> {
    let kind_of = |row: &SweepValue| match row.label {
        Label::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => ColumnKind::Whole,
        Label::Number(_) => ColumnKind::Decimal,
        Label::Chance(_) => ColumnKind::Chance,
        Label::Text(_) => ColumnKind::Text,
    };
    let mut columns: Vec<SweepColumn> = Vec::new();
    for axis in sweeps.flat_map(|sweep| &sweep.0) {
        let kind = axis.rows.iter().map(kind_of).max().unwrap_or(ColumnKind::Text);
        match columns.iter().position(|column| *column.name == *axis.column) {
            Some(known) => columns[known].kind = kind.max(columns[known].kind),
            None if columns.len() == limits::SWEEP_KEYS => return Err(too_many_keys()),
            None => columns.push(SweepColumn { name: axis.column.to_string(), kind, swept: axis.swept }),
        }
    }
    Ok(columns)
}
