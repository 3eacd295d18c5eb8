//! One side's stats, as a function reads them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::IndexMap;

use crate::common::error::{Error, Result};
use crate::input::{Node, Table, Value, listed, nearest};
use crate::model::side::Side;

pub(super) struct FunctionStats {
    side: Side,
    /// Each value, and whether it has been read.
    stats: IndexMap<String, (serde_json::Value, AtomicBool)>,
}

impl FunctionStats {
    /// `own` are the fields that tohit reads itself. They count as read, as do a roster's cells, which all come.
    pub fn new(side: Side, table: &Table, own: &[&str]) -> Result<Self> {
        let mut stats = IndexMap::new();
        for entry in &table.entries {
            let is_read = own.contains(&entry.key.as_str())
                || entry.node.place.is_in_row()
                || table.read_by_formulas.contains(&entry.key);
            stats.insert(entry.key.clone(), (converted(&entry.key, &entry.node)?, is_read.into()));
        }
        Ok(Self { side, stats })
    }

    /// Gives a stat, and records that it was read.
    pub fn read(&self, name: &str) -> Option<&serde_json::Value> {
        let (value, is_read) = self.stats.get(name)?;
        is_read.store(true, Relaxed);
        Some(value)
    }

    pub fn missing(&self, name: &str) -> Error {
        let (side, names) = (self.side, Vec::from_iter(self.stats.keys().map(String::as_str)));
        let help = match nearest(name, names.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if names.is_empty() => format!("set {side}.{name}"),
            None => format!("it has {}; set {side}.{name}", listed(&names, "and")),
        };
        Error::input(format!("the scenario's {side} has no `{name}`")).help(help)
    }

    pub fn described(&self) -> impl Iterator<Item = String> {
        self.stats.iter().map(|(name, (value, _))| format!("{name} = {value}"))
    }

    /// Each stat, and whether it has been read.
    pub fn reads(&self) -> impl Iterator<Item = (&'static str, &str, bool)> {
        self.stats.iter().map(|(name, (_, is_read))| (self.side.name(), name.as_str(), is_read.load(Relaxed)))
    }
}

fn converted(name: &str, node: &Node) -> Result<serde_json::Value> {
    match &node.value {
        Value::Decimal(decimal) if !decimal.is_finite() => Err(node.mismatch(name, "a finite number")),
        Value::List(items) => items.iter().map(|item| converted(name, item)).collect(),
        Value::Table(table) => {
            table.entries.iter().map(|entry| Ok((entry.key.clone(), converted(name, &entry.node)?))).collect()
        }
        value => Ok(value.as_percent().map_or_else(|| value.to_json(), Into::into)),
    }
}
