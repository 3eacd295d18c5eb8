//! Everything that a run found out about one case.

use std::sync::Arc;

use crate::label::{Dimension, Label};
use crate::metric::DerivedRow;
use crate::metric::{Measure, Metric};
use crate::outcome::{Landing, Outcome};

/// A simulated figure and the exact one beside it. Either is `None` where it is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// From the random draws.
    pub simulated: Option<f64>,
    /// From the solver. A chance is 0 only for what cannot happen.
    pub exact: Option<f64>,
}

impl Figure {
    /// The exact figure where there is one, else the simulated one.
    pub fn best(self) -> Option<f64> {
        self.exact.or(self.simulated)
    }
}

/// A 95% interval around a simulated rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The figures of one case: a matchup, at one sweep point, under one luck.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseFigures {
    /// Its place in the scenario, from 1.
    pub number: usize,
    /// The matchup's name.
    pub matchup: Arc<str>,
    /// The luck's label, such as `bag(size=10)`.
    pub luck: Arc<str>,
    /// The ruleset's name or the script's file.
    pub rules: Arc<str>,
    /// The ruleset's edition, if it has editions.
    pub edition: Option<&'static str>,
    /// How many fights the case asks for.
    pub fights: u64,
    /// The attacks in a fight.
    pub attacks: u64,
    /// The value of each of [`Results::sweep_keys`](crate::Results::sweep_keys); `None` for one that this matchup does not sweep.
    pub point: Vec<Option<Label>>,
    /// Around the simulated hit rate, with fights as the independent unit.
    pub hit_rate_interval: Option<Interval>,
    /// Around the simulated chance of death.
    pub death_chance_interval: Option<Interval>,
    /// The estimates, caps and doubts behind the figures, and why any is missing.
    pub notes: Vec<String>,
    /// The keys that its script was given and never read.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) unread: Vec<String>,
    /// The long tables. [`Scenario::run_into`](crate::Scenario::run_into) keeps them only for the cases that its report shows.
    pub details: Option<Box<Details>>,
    /// The place of the luck's kind among all kinds, which is the same in every run.
    pub(crate) luck_kind: usize,
    /// Whether charts and the report may use `details`, which are then always there.
    pub(crate) featured: bool,
    /// The summary's metrics, and those that the scenario's charts and targets name.
    pub(crate) metrics: Vec<(Metric, Figure)>,
}

/// A case's rows of the long tables.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// Each outcome that can occur.
    pub outcomes: Vec<OutcomeRow>,
    /// What the rule worked out from the stats.
    pub derived: Vec<DerivedRow>,
    /// The exact chance that each attack of a fight lands, for the first 1,000 at most.
    pub timeline: Vec<f64>,
    /// Each attacker, in order, copies counted.
    pub attackers: Vec<AttackerRow>,
    pub(crate) distributions: [Vec<DistributionRow>; Measure::ALL.len()],
    /// For misses and for hits, the exact chance of a streak of at least 0, 1, 2... attacks, far beyond the table's last row.
    pub(crate) streak_chances: [Option<Vec<f64>>; 2],
    /// The opening attacks of a few fights, for featured cases that were simulated.
    pub(crate) samples: Vec<Vec<Outcome>>,
}

/// How often an outcome comes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutcomeRow {
    /// The outcome.
    pub outcome: Outcome,
    /// How often the simulation saw it.
    pub count: Option<u64>,
    /// Its share of all attacks.
    pub share: Figure,
}

/// How often a measure takes one value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DistributionRow {
    /// The streak's length, the number of hits, or the attack that kills.
    pub value: u64,
    /// How often the simulation saw it.
    pub count: Option<u64>,
    /// Its share of all streaks or of all fights.
    pub share: Figure,
    /// The sum of the shares from this value up.
    pub at_least: Figure,
}

/// The exact figures of one attacker.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttackerRow {
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// The share of its own attacks that land.
    pub hit_rate: Option<f64>,
    /// The chance that it lands nothing in a fight.
    pub shutout_chance: Option<f64>,
}

impl Details {
    /// The rows of a measure in rising order: every value that was seen or has an exact share of at least 1e-12.
    pub fn distribution(&self, measure: Measure) -> &[DistributionRow] {
        &self.distributions[measure as usize]
    }
}

impl CaseFigures {
    /// The simulated and the exact figure of a metric.
    ///
    /// A streak chance that no chart or target of the scenario names needs [`details`](Self::details).
    pub fn figure(&self, metric: Metric) -> Figure {
        match (self.metrics.iter().find(|(known, _)| *known == metric), metric) {
            (Some((_, figure)), _) => *figure,
            (None, Metric::HitStreakChance(length)) => {
                self.streak_chance(Landing::Hit, Measure::LongestHitStreak, Metric::MaxPossibleHitStreak, length)
            }
            (None, Metric::MissStreakChance(length)) => {
                self.streak_chance(Landing::Miss, Measure::LongestMissStreak, Metric::MaxPossibleMissStreak, length)
            }
            (None, _) => Figure::default(),
        }
    }

    /// As [`Self::figure`], but a median that half never reach is endless, and the mean of no streaks is 0.
    pub(crate) fn comparable(&self, metric: Metric) -> Figure {
        let figure = self.figure(metric);
        let (known, if_empty) = match metric {
            Metric::MedianAttacksToKill => (self.figure(Metric::DeathChance), f64::INFINITY),
            Metric::MeanHitStreak | Metric::MeanMissStreak => (self.figure(Metric::HitRate), 0.0),
            _ => return figure,
        };
        Figure {
            simulated: figure.simulated.or(known.simulated.and(Some(if_empty))),
            exact: figure.exact.or(known.exact.and(Some(if_empty))),
        }
    }

    fn streak_chance(&self, landing: Landing, longest: Measure, possible: Metric, length: u64) -> Figure {
        let Some(details) = &self.details else { return Figure::default() };
        let row = details.distribution(longest).iter().find(|row| row.value >= length);
        let simulated = self.hit_rate_interval.map(|_| row.and_then(|row| row.at_least.simulated).unwrap_or(0.0));
        let exact = if self.figure(possible).exact.is_some_and(|most| length as f64 > most) {
            Some(0.0)
        } else {
            // It can happen, so even a chance too small for a float stays above 0.
            let chance = |chances: &Vec<f64>| {
                usize::try_from(length).ok().and_then(|length| chances.get(length).copied()).unwrap_or(0.0)
            };
            details.streak_chances[landing].as_ref().map(|chances| chance(chances).max(f64::MIN_POSITIVE))
        };
        Figure { simulated, exact }
    }

    /// The details, if charts and the report may use them.
    pub(crate) fn featured(&self) -> Option<&Details> {
        self.details.as_deref().filter(|_| self.featured)
    }

    pub(crate) fn label(&self, dimension: Dimension) -> Option<Label> {
        match dimension {
            Dimension::Matchup => Some(Label::Text(self.matchup.clone())),
            Dimension::Luck => Some(Label::Text(self.luck.clone())),
            Dimension::Sweep(column) => self.point[column].clone(),
        }
    }
}
