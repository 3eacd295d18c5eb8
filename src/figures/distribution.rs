//! A measure's distribution, and the metrics that follow from it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::common::number::RAREST;
use crate::common::serde_pointer;
use crate::exact::ExactDistribution;
use crate::metric::{Measure, Metric};
use crate::statistics::estimate::{Counts, Estimate};
use crate::statistics::moments::{mean, variance};

/// A simulated figure and the exact one beside it. Either is `None` where it is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// From the random draws.
    pub simulated: Option<f64>,
    /// From the solver. A chance is 0 only for what cannot happen, and 1 only for what must.
    pub exact: Option<f64>,
}

impl Figure {
    /// The exact figure where there is one, else the simulated one.
    pub fn best(self) -> Option<f64> {
        self.exact.or(self.simulated)
    }
}

/// How often a measure takes one value.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct DistributionRow {
    /// The measure's value, such as a streak's length or the attack that kills.
    pub value: u64,
    /// How often the simulation saw it.
    pub count: Option<u64>,
    /// Its share of all streaks or of all fights.
    pub share: Figure,
    /// The sum of the shares from this value up.
    pub at_least: Figure,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct MeasureDistribution {
    /// They hold every value that was seen.
    pub rows: Vec<DistributionRow>,
    /// How many fights were counted, if it was simulated.
    pub fights: Option<u64>,
    /// The fights that have no value here have none up to this.
    pub horizon: u64,
    /// It goes far beyond the last row.
    #[serde(with = "serde_pointer")]
    pub exact: Option<Arc<ExactDistribution>>,
    /// The same measure, followed further than the rows go. Each answers what those before it cannot.
    pub further: Vec<MeasureDistribution>,
}

const ALL: u32 = 100 * Metric::PERCENT;
/// A chance this close to a share has reached it.
const ROUNDING: f64 = 1e-10;

impl MeasureDistribution {
    fn all(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.further)
    }

    /// Each value that was seen, rising, with its count.
    pub fn counts(&self) -> impl Counts {
        self.rows.iter().filter_map(|row| Some((row.value, row.count? as f64)))
    }

    /// The first in which every simulated fight has a value.
    pub fn fully_simulated(&self) -> Option<&Self> {
        self.all().find(|own| own.fights == Some(own.rows.iter().filter_map(|row| row.count).sum()))
    }

    /// The first that leaves out no exact chance that matters.
    pub fn fully_solved(&self) -> Option<&ExactDistribution> {
        self.all().filter_map(|own| own.exact.as_deref()).find(|exact| exact.is_complete())
    }

    /// Of a metric of this measure, in its canonical form.
    pub fn simulated(&self, metric: Metric) -> Option<Estimate> {
        let at_most = |own: &Self, value: u64| {
            let is_known = value <= own.horizon || own.fully_simulated().is_some_and(|full| std::ptr::eq(full, own));
            let count = own.counts().take_while(|(seen, _)| *seen <= value).map(|(_, count)| count as u64).sum::<u64>();
            is_known.then_some(count).zip(own.fights)
        };
        let share = |(count, fights)| Estimate::share(count, fights);
        match metric {
            Metric::DeathChance => at_most(self, self.horizon).map(share),
            Metric::AtMost(_, value) => self.all().find_map(|own| at_most(own, value)).map(share),
            Metric::AtLeast(_, 0) => self.fights.map(|fights| share((fights, fights))),
            Metric::AtLeast(_, value) => self
                .all()
                .find_map(|own| at_most(own, value - 1))
                .map(|(below, fights)| share((fights - below, fights))),
            Metric::Percentile(_, share) => {
                self.all().find_map(|own| Estimate::percentile(own.counts(), own.fights?, share, ALL))
            }
            Metric::Sd(_) => Estimate::standard_deviation(self.fully_simulated()?.counts()),
            _ => Estimate::mean(self.fully_simulated()?.counts()),
        }
    }

    pub fn exact(&self, metric: Metric) -> Option<f64> {
        let mut all = self.all().filter_map(|own| own.exact.as_deref());
        let chance = |values: RangeInclusive<u64>| all.clone().find_map(|exact| exact.known_chance(values.clone()));
        match metric {
            Metric::DeathChance => {
                self.exact.as_ref().map(|exact| exact.chance(0..=exact.horizon.min(Measure::ENDLESS - 1)))
            }
            Metric::AtLeast(_, value) => chance(value..=Measure::ENDLESS),
            Metric::AtMost(_, value) => chance(0..=value),
            Metric::Percentile(_, ALL..) => {
                all.map(|exact| *exact.possible.end()).find(|most| *most < i64::MAX as u64).map(|most| most as f64)
            }
            Metric::Percentile(_, share) => all.find_map(|exact| percentile(exact, share)),
            Metric::Sd(_) => Some(variance(self.fully_solved().filter(|exact| exact.never == 0.0)?.iter())?.sqrt()),
            _ => {
                let exact = self.fully_solved().filter(|exact| exact.never == 0.0)?;
                mean(exact.iter()).map(|mean| if *exact.possible.end() > 0 { mean.max(RAREST) } else { mean })
            }
        }
    }

    /// Whether the metric is known to be endless, because too many fights never have a value.
    pub fn is_endless(&self, metric: Metric) -> bool {
        let allowed = match metric {
            Metric::Percentile(_, ALL..) | Metric::Mean(_) | Metric::Sd(_) => 0.0,
            Metric::Percentile(_, share) => 1.0 - f64::from(share) / f64::from(ALL) + ROUNDING,
            _ => return false,
        };
        self.all().filter_map(|own| own.exact.as_deref()).any(|exact| exact.never > allowed)
    }

    /// In figures.
    pub fn size(&self) -> usize {
        self.all().map(|own| own.rows.len() + own.exact.as_ref().map_or(0, |exact| exact.per_fight.len() / 10)).sum()
    }
}

fn percentile(exact: &ExactDistribution, share: u32) -> Option<f64> {
    let (needed, mut so_far) = (f64::from(share) / f64::from(ALL) - ROUNDING, 0.0);
    exact.iter().find_map(|(value, chance)| {
        so_far += chance;
        (so_far >= needed.max(RAREST)).then_some(value as f64)
    })
}
