//! The stats that `tune` and `solve` could vary, for a form to offer.

use indexmap::IndexMap;

use super::amount::{Amount, written};
use super::stat::Stat;
use crate::input::Place;
use crate::scenario::{Scenario, WrittenValue};

/// A number, a chance or dice that a scenario gives to a unit or a variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VariableStat {
    /// Such as `unit.Ogre.health`.
    pub key: String,
    /// Its present value, such as `40`, `25%` or `2d6+3`.
    pub value: String,
    /// The same as a number: of dice their constant, and of a percent the fraction.
    pub number: f64,
}

impl Scenario {
    /// The stats that are written in its files and that [`tune`](Self::tune) can vary, each under the key that reaches
    /// just that value.
    pub fn variable_stats(&self) -> Vec<VariableStat> {
        let mut by_key = IndexMap::<_, Vec<_>>::new();
        for WrittenValue { key, node, takes } in self.matchups.iter().flat_map(|matchup| matchup.written_values()) {
            let amount = Amount::of(&node.value, takes.as_ref());
            by_key.entry(key).or_default().push((written(&node.value), amount));
        }
        let stat = |(key, values): (String, Vec<(String, Option<Amount>)>)| {
            let (value, first) = (values[0].0.clone(), values[0].1.as_ref()?);
            let is_one = values.iter().all(|(_, amount)| amount.as_ref().is_some_and(|own| own.is_same(first)));
            // A whole side's key reaches other matchups too, which may have a default, or no use for it.
            let is_named = key.matches('.').count() > 1;
            let is_readable = || Stat::read(self, key.clone(), "+-1", &Place::Described("".into())).is_ok();
            (is_one && (is_named || is_readable())).then_some(VariableStat { key, value, number: first.number })
        };
        by_key.into_iter().filter_map(stat).collect()
    }
}
