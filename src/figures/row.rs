//! One metric of one case: a row of the long table.

use std::fmt;

use super::Figure;
use crate::metric::Metric;
use crate::statistics::estimate::Estimate;
use crate::statistics::interval::Interval;

/// All that a run knows of one metric of one case.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct FigureRow {
    /// The metric.
    pub metric: Metric,
    /// Its simulated and its exact figure.
    pub figure: Figure,
    /// Of the simulated figure. A percentile and a longest streak seen have none.
    pub standard_error: Option<f64>,
    /// The 95% interval around the simulated figure.
    pub interval: Option<Interval>,
    /// Why the exact figure is missing or, if it is there, why the simulated one is.
    pub missing: Option<Missing>,
}

impl FigureRow {
    /// `missing` tells why the figure lacks what it lacks.
    pub(crate) fn new(
        metric: Metric,
        estimate: Option<Estimate>,
        exact: Option<f64>,
        missing: impl FnOnce(Figure) -> Option<Missing>,
    ) -> Self {
        let figure = Figure { simulated: estimate.map(|estimate| estimate.value), exact };
        Self {
            metric,
            figure,
            standard_error: estimate.and_then(|estimate| estimate.standard_error),
            interval: estimate.and_then(|estimate| estimate.interval),
            missing: missing(figure),
        }
    }
}

/// Why a figure is missing. It displays as the reason in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Missing {
    /// The engine does not simulate.
    NotSimulated,
    /// The metric has only a simulated figure.
    OnlySimulated,
    /// The metric has only an exact figure.
    OnlyExact,
    /// The exact figure would take too much work or memory.
    TooMuchWork,
    /// The measure takes more values than can be counted.
    TooManyValues,
    /// There is no streak of this kind to measure.
    NoStreak,
    /// The attacker's side makes no attack.
    NoAttack,
    /// No two attacks of a fight lie so far apart.
    TooFewAttacks,
    /// The attacks that would be correlated all land, or all fail to.
    NeverVaries,
    /// Death is not certain, however long the attackers keep going.
    MayNeverDie,
    /// A battle may go on for ever.
    MayNeverEnd,
    /// The fights would take too long to play to their end.
    TooLongToPlay,
    /// The figure is of unopposed attacks, and the case is a battle.
    InBattle,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotSimulated => "the exact engine does not simulate",
            Self::OnlySimulated => "it has no exact form",
            Self::OnlyExact => "no simulation can show it",
            Self::TooMuchWork => "the exact figure would take too much work",
            Self::TooManyValues => "the simulation met too many values to count",
            Self::NoStreak => "there is no such streak",
            Self::NoAttack => "the attacker's side makes no attack",
            Self::TooFewAttacks => "no two attacks of a fight lie so far apart",
            Self::NeverVaries => "the attacks all land, or all fail to",
            Self::MayNeverDie => "death is not certain",
            Self::MayNeverEnd => "the battle may never end",
            Self::TooLongToPlay => "the fights would take too long to play to their end",
            Self::InBattle => "the defender strikes back; battle = false asks about unopposed attacks",
        })
    }
}
