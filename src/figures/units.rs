//! A battle's units as people read of them: one by one, or with those of one name together.

use indexmap::IndexMap;

use super::case::{CaseFigures, UnitRow};
use super::distribution::Figure;
use crate::common::number::grouped;
use crate::metric::Metric;
use crate::model::side::{Side, unit_names};

/// What is measured of each unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UnitMetric {
    DeathChance,
    HealthLeft,
    Attacks,
    DamageDealt,
}

impl UnitMetric {
    pub const ALL: [Self; 4] = [Self::DeathChance, Self::HealthLeft, Self::Attacks, Self::DamageDealt];

    pub fn name(self) -> &'static str {
        ["death_chance", "mean_health_left", "mean_attacks", "mean_damage_dealt"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Chance of death", "Health left", "Attacks", "Damage dealt"][self as usize]
    }

    /// A metric whose figures are written, and vary, as these do.
    pub fn like(self) -> Metric {
        if self == Self::DeathChance { Metric::DeathChance } else { Metric::MeanDamage }
    }
}

impl UnitRow {
    pub(crate) fn figure(&self, metric: UnitMetric) -> Figure {
        [self.death_chance, self.mean_health_left, self.mean_attacks, self.mean_damage_dealt][metric as usize]
    }
}

/// So many units of a side can be shown one by one.
pub(crate) const FEW_UNITS: usize = 12;

/// One unit, or several of one name.
pub(crate) struct UnitGroup<'a> {
    pub side: Side,
    /// `Knight`, `Goblin 2`, `attacker 3`, or the name that several share.
    pub name: String,
    /// Never empty.
    pub units: Vec<&'a UnitRow>,
}

impl UnitGroup<'_> {
    /// `Knight`, or `4 × Goblin`.
    pub fn label(&self) -> String {
        if self.units.len() == 1 {
            self.name.clone()
        } else {
            format!("{} × {}", grouped(self.units.len()), self.name)
        }
    }

    /// Over its units.
    pub fn mean(&self, metric: UnitMetric) -> Figure {
        let mean = |part: fn(Figure) -> Option<f64>| {
            let sum: Option<f64> = self.units.iter().map(|unit| part(unit.figure(metric))).sum();
            sum.map(|sum| sum / self.units.len() as f64)
        };
        Figure { simulated: mean(|figure| figure.simulated), exact: mean(|figure| figure.exact) }
    }

    /// Of the best figure of that mean, and 0 if it is exact. For several units it is a bound, however they go together.
    pub fn error(&self, metric: UnitMetric) -> Option<f64> {
        let error = |unit: &&UnitRow| unit.figure(metric).exact.map(|_| 0.0).or(unit.standard_errors[metric as usize]);
        Some(self.units.iter().map(error).sum::<Option<f64>>()? / self.units.len() as f64)
    }
}

impl CaseFigures {
    /// Whether it is a battle in which some side has several units.
    pub(crate) fn has_several_units(&self) -> bool {
        self.is_battle() && !self.is_duel()
    }

    /// The units of a side of a featured case: each by itself if there are no more than `most`, and else by name.
    pub(crate) fn unit_groups(&self, side: Side, most: usize) -> Vec<UnitGroup<'_>> {
        let all = self.featured().into_iter().flat_map(|details| &details.units);
        let units = all.filter(|unit| unit.side == side.name());
        let mut groups = IndexMap::<_, UnitGroup>::new();
        for (unit, called) in units.clone().zip(unit_names(units.map(|unit| unit.name.as_deref()))) {
            let is_alone = self.side_sizes[side] <= most;
            let name = if unit.name.is_some() { called.to_string() } else { format!("{side} {called}") };
            let group = groups.entry((is_alone.then_some(unit.unit), &unit.name));
            let group = group.or_insert(UnitGroup { side, name, units: Vec::new() });
            group.units.push(unit);
            if group.units.len() == 2 {
                group.name = unit.name.clone().unwrap_or_else(|| side.to_string());
            }
        }
        groups.into_values().collect()
    }
}
