//! One entry of a side's list: as it is written, and with the values that reach it.

use std::sync::Arc;

use super::formulas::{FormulaTable, NAME};
use crate::common::error::Error;
use crate::input::normalized;

pub(super) const COUNT: &str = "count";

/// A row of the matchup's `units`.
pub(super) struct RosterUnit {
    pub name: String,
    pub cells: FormulaTable,
    /// The cells that could not be read, each with its field if it has one.
    pub faults: Vec<(Option<Arc<str>>, Error)>,
}

/// A unit as a side's list gives it.
pub(super) struct ListedUnit {
    pub row: Option<Arc<RosterUnit>>,
    pub own: FormulaTable,
}

impl ListedUnit {
    /// Its own name, and then its row's.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let own = self.own.plain.get(NAME).map(|name| name.value.to_string());
        own.into_iter().chain(self.row.as_ref().map(|row| row.name.clone()))
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.own.names().chain(self.row.iter().flat_map(|row| row.cells.names()))
    }

    /// Such as `4 Goblin`.
    pub fn label(&self) -> Option<String> {
        let name = self.names().next()?;
        Some(self.own.plain.get(COUNT).map_or_else(|| name.clone(), |count| format!("{} {name}", count.value)))
    }
}

#[derive(Clone)]
pub(super) struct MatchupUnit {
    pub values: FormulaTable,
    pub listed: Arc<ListedUnit>,
    /// In its canonical form.
    name: Option<String>,
    /// Those of its row that nothing has taken the place of.
    pub faults: Vec<(Option<Arc<str>>, Error)>,
}

impl MatchupUnit {
    /// Its row overrides the defaults, but for their formulas, and its own fields override both.
    pub fn new(mut values: FormulaTable, listed: &Arc<ListedUnit>) -> Self {
        let mut faults = Vec::new();
        if let Some(row) = &listed.row {
            row.cells.plain.entries.iter().for_each(|cell| values.set_cell(&cell.key, &cell.node));
            row.cells.formulas.iter().for_each(|(name, formula)| values.set_formula(name, formula.clone()));
            let is_replaced = |field: &Option<Arc<str>>| field.as_ref().is_some_and(|it| listed.own.plain.has(it));
            faults.extend(row.faults.iter().filter(|(field, _)| !is_replaced(field)).cloned());
        }
        values.override_with(&listed.own);
        values.plain.place = listed.own.plain.place.clone();
        let mut unit = Self { values, listed: listed.clone(), name: None, faults };
        unit.update_name();
        unit
    }

    pub fn update_name(&mut self) {
        self.name = self.values.plain.get(NAME).map(|name| normalized(&name.value.to_string()));
    }

    /// Whether a key with this canonical name reaches its field. Its row's name reaches what it takes from the row.
    pub fn is_named(&self, name: &str, field: &str) -> bool {
        let is_row = |row: &Arc<RosterUnit>| !self.listed.own.plain.has(field) && normalized(&row.name) == name;
        let is_renamed = self.listed.own.has(NAME);
        self.name.as_deref() == Some(name) || (is_renamed && self.listed.row.as_ref().is_some_and(is_row))
    }
}
