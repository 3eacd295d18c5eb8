//! Everything that a run found out about one case.

use std::sync::Arc;

use super::distribution::{DistributionRow, Figure, MeasureDistribution};
use super::row::{FigureRow, Missing};
use crate::common::serde_pointer::{self, StaticStr};
use crate::metric::{DerivedRow, Measure, Metric, PerMeasure};
use crate::model::battle::PerEnding;
use crate::model::label::{Dimension, Label};
use crate::model::outcome::{Outcome, SampledAttack};
use crate::model::side::PerSide;
use crate::statistics::estimate::Estimate;
use crate::statistics::interval::Interval;

/// The figures of one case: a matchup, at one sweep point, under one luck.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct CaseFigures {
    /// Its place in the scenario, from 1.
    pub number: usize,
    /// The matchup's name.
    #[serde(with = "serde_pointer")]
    pub matchup: Arc<str>,
    /// The luck's label, such as `bag(size=10)`.
    #[serde(with = "serde_pointer")]
    pub luck: Arc<str>,
    /// The ruleset's name or the script's file.
    #[serde(with = "serde_pointer")]
    pub rules: Arc<str>,
    /// The ruleset's edition, if it has editions.
    #[serde(with = "serde_pointer")]
    pub edition: Option<StaticStr>,
    /// How many fights the case asks for.
    pub fights: u64,
    /// The attacks in a fight. Of a battle, the most that the attacker's side was seen to make, and at least 1.
    pub attacks: u64,
    /// The value of each of [`Results::sweep_keys`](crate::Results::sweep_keys); `None` for one that this matchup does not sweep.
    pub point: Vec<Option<Label>>,
    /// Around the simulated hit rate, with fights as the independent unit.
    pub hit_rate_interval: Option<Interval>,
    /// Around the simulated chance of death.
    pub death_chance_interval: Option<Interval>,
    /// Around the simulated chance of winning a battle.
    pub win_chance_interval: Option<Interval>,
    /// The most rounds that its battle can last; `None` if it is fought to its end, or is no battle.
    pub rounds: Option<u64>,
    /// The units on each side of its battle, copies counted; 0 if it is no battle.
    pub(crate) side_sizes: PerSide<usize>,
    /// The battles that a bound on work cut off, if any.
    pub(crate) cut_off: Option<UnfinishedBattles>,
    /// The estimates, caps and doubts behind the figures, and why any is missing.
    pub notes: Vec<String>,
    /// The keys that its script was given and never read.
    pub(crate) unread: Vec<String>,
    /// The long tables. [`Scenario::run_into`](crate::Scenario::run_into) keeps them only for the cases that its report shows.
    pub details: Option<Box<Details>>,
    /// The place of the luck's kind among all kinds, which is the same in every run.
    pub(crate) luck_kind: usize,
    /// What that kind of luck does, in a line.
    #[serde(with = "serde_pointer")]
    pub(crate) luck_about: StaticStr,
    /// How it stands with each target that it has a figure for.
    pub(crate) targets: Vec<TargetResult>,
    /// The metrics with which it has a part in a missed target.
    pub(crate) missed: Vec<Metric>,
    /// Whether charts and the report may use `details`, which are then always there.
    pub(crate) featured: bool,
    /// The name of each side of a battle whose units all have the same.
    pub(crate) side_names: PerSide<Option<String>>,
    /// The exact chance of a win if the attacker strikes first, and if the defender does.
    pub(crate) wins_by_leader: Option<PerSide<f64>>,
    /// The standard deviation of a fight's damage, as far as it is known without its distribution.
    pub(crate) damage_per_fight_sd: Figure,
    pub(crate) rows: Vec<FigureRow>,
}

/// Battles that were still going when the work allowed for them ran out. They count as draws.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct UnfinishedBattles {
    pub share: f64,
    pub round: u64,
}

/// Whether a case meets a target.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct TargetResult {
    /// As it is written: `hit_rate <= 25%`.
    pub target: String,
    pub metric: Metric,
    pub met: bool,
    pub is_exact: bool,
}

/// A case's rows of the long tables.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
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
    /// Each unit of a battle, the attacker's side first, copies counted.
    pub units: Vec<UnitRow>,
    pub(crate) measures: PerMeasure<MeasureDistribution>,
    /// Each round in which a battle was seen to end, or is likely to, with the chance of each ending in it.
    pub(crate) endings: Vec<(u64, PerEnding<Figure>)>,
    /// The opening attacks of a few fights, for featured cases that were simulated.
    pub(crate) samples: Vec<Vec<SampledAttack>>,
}

/// How often an outcome comes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct OutcomeRow {
    /// The outcome.
    pub outcome: Outcome,
    /// How often the simulation saw it.
    pub count: Option<u64>,
    /// Its share of all attacks.
    pub share: Figure,
}

/// The exact figures of one attacker.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct AttackerRow {
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// The share of its own attacks that land.
    pub hit_rate: Option<f64>,
    /// The chance that it lands nothing in a fight.
    pub shutout_chance: Option<f64>,
    /// Its chance, if a luck that it shares with the others has moved its hit rate far from that.
    pub(crate) moved_from: Option<f64>,
}

/// How one unit fares in its battles.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct UnitRow {
    /// `"attacker"` or `"defender"`.
    #[serde(with = "serde_pointer")]
    pub side: StaticStr,
    /// Its place on its side, from 1.
    pub unit: usize,
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// The chance that it is dead at the end.
    pub death_chance: Figure,
    /// Its health at the end, on average, which is 0 if it is dead.
    pub mean_health_left: Figure,
    /// The attacks that it makes in a battle, on average.
    pub mean_attacks: Figure,
    /// The health that its foes lose to it in a battle, on average.
    pub mean_damage_dealt: Figure,
    /// Of those four simulated figures, in that order.
    pub(crate) standard_errors: [Option<f64>; 4],
}

impl Details {
    /// The rows of a measure in rising order: every value that was seen or has an exact share of at least 1e-12.
    pub fn distribution(&self, measure: Measure) -> &[DistributionRow] {
        &self.measures[measure as usize].rows
    }

    /// The values of a measure that are too rare for a row, rising, each with its exact share.
    pub(crate) fn rare_values(&self, measure: Measure) -> Vec<(u64, f64)> {
        let MeasureDistribution { rows, exact: Some(exact), .. } = &self.measures[measure as usize] else {
            return Vec::new();
        };
        let all = if measure.is_of_fights() { 1.0 } else { exact.total() };
        let is_rare = |(value, share): &(u64, f64)| {
            *share > 0.0 && *value != Measure::ENDLESS && rows.binary_search_by_key(value, |row| row.value).is_err()
        };
        exact.iter().map(|(value, expected)| (value, expected / all)).filter(is_rare).collect()
    }
}

impl CaseFigures {
    /// The simulated and the exact figure of a metric.
    ///
    /// One with brackets that the scenario does not name needs [`details`](Self::details). A chance of hits, damage
    /// or kills that is not named may lack what is rarer than 1e-40, and one of an attack past the fight's end may be missing.
    /// An autocorrelation must be named.
    pub fn figure(&self, metric: Metric) -> Figure {
        if let Some(row) = self.row(metric) {
            return row.figure;
        }
        let (estimate, exact) = self.of_distribution(metric.canonical());
        Figure { simulated: estimate.map(|estimate| estimate.value), exact }
    }

    /// Whether the defender strikes back.
    pub fn is_battle(&self) -> bool {
        self.side_sizes != [0; 2]
    }

    /// Whether it is a battle of one against one.
    pub fn is_duel(&self) -> bool {
        self.side_sizes == [1; 2]
    }

    /// The attacks in a fight, unless it is a battle, which has no set number.
    pub(crate) fn attacks_per_fight(&self) -> Option<u64> {
        (!self.is_battle()).then_some(self.attacks)
    }

    /// A row for each metric of the summary that applies to it, and then for each that the scenario names.
    pub fn rows(&self) -> &[FigureRow] {
        &self.rows
    }

    /// The row of a metric, under any of its names.
    pub fn row(&self, metric: Metric) -> Option<&FigureRow> {
        let named = self.rows.iter().find(|row| row.metric == metric);
        // A metric of the summary has its own name, if it applies at all.
        if named.is_some() || metric.is_in_summary() {
            return named;
        }
        self.rows.iter().find(|row| row.metric.canonical() == metric.canonical())
    }

    /// The simulated and the exact figure of a metric in its canonical form, from its measure's distribution.
    pub(crate) fn of_distribution(&self, metric: Metric) -> (Option<Estimate>, Option<f64>) {
        let measure = metric.measure().filter(|measure| measure.is_of_fights());
        let measured = measure.zip(self.details.as_ref()).map(|(measure, details)| &details.measures[measure as usize]);
        let exact = measured.and_then(|measured| measured.exact(metric));
        (
            measured.and_then(|measured| measured.simulated(metric)),
            exact.or_else(|| self.exact_without_distribution(metric)),
        )
    }

    fn exact_without_distribution(&self, metric: Metric) -> Option<f64> {
        let attacks = (!self.is_battle()).then_some(self.attacks as f64);
        let over_fight = |metric| Some(self.figure(metric).exact? * attacks?);
        let beyond = |metric, length: u64| (length as f64 > self.figure(metric).exact?).then_some(0.0);
        match metric {
            Metric::Mean(Measure::HitsPerFight) => over_fight(Metric::HitRate),
            Metric::Mean(Measure::DamagePerFight) => over_fight(Metric::MeanDamage),
            Metric::Sd(Measure::DamagePerFight) => self.damage_per_fight_sd.exact,
            Metric::AtLeast(Measure::LongestHitStreak, length) => beyond(Metric::MaxPossibleHitStreak, length),
            Metric::AtLeast(Measure::LongestMissStreak, length) => beyond(Metric::MaxPossibleMissStreak, length),
            _ => None,
        }
    }

    /// As a table or a heatmap gives it: a wait that may never end is endless, and nothing else is filled in.
    pub(crate) fn shown_figure(&self, metric: Metric) -> Figure {
        if metric.outlasts_fight() { self.comparable(metric) } else { self.figure(metric) }
    }

    /// As [`Self::figure`], but a wait for a death that may never come is endless, and the mean of no streaks is 0.
    pub(crate) fn comparable(&self, metric: Metric) -> Figure {
        let figure = self.figure(metric);
        let missing = self.row(metric).and_then(|row| row.missing);
        let is_of_rounds = metric.measure() == Some(Measure::Rounds);
        if missing == Some(Missing::MayNeverDie) || missing == Some(Missing::MayNeverEnd) && is_of_rounds {
            return Figure { exact: Some(f64::INFINITY), ..figure };
        } else if !Metric::MEAN_STREAKS.contains(&metric) {
            return figure;
        }
        let rate = self.figure(Metric::HitRate);
        Figure {
            simulated: figure.simulated.or(rate.simulated.and(Some(0.0))),
            exact: figure.exact.or(rate.exact.and(Some(0.0))),
        }
    }

    /// Whether a metric of the summary, or one that the scenario names, applies to it.
    pub(crate) fn has_figure_for(&self, metric: Metric) -> bool {
        self.row(metric).is_some()
    }

    /// Around a metric's simulated figure, for those that have one.
    pub(crate) fn interval(&self, metric: Metric) -> Option<Interval> {
        self.row(metric)?.interval
    }

    /// About how much memory it holds, in figures.
    pub(crate) fn size(&self) -> usize {
        let of_details = |details: &Details| {
            let rows = details.measures.iter().map(MeasureDistribution::size).sum::<usize>()
                + details.endings.len()
                + details.attackers.len()
                + 2 * details.units.len();
            rows + details.derived.len() + (details.timeline.len() + 2 * details.samples.concat().len()) / 10
        };
        self.rows.len() + self.details.as_deref().map_or(0, of_details)
    }

    pub(crate) fn knows(&self, metric: Metric) -> bool {
        self.figure(metric).best().is_some()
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
