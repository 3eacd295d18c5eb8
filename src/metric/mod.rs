//! What a run measures. A metric is declared here, and computed in `run/metrics.rs` and `run/battle/metrics.rs`; parsing, help, columns, targets and
//! `diff` follow from the declaration.

mod condition;
mod declaration;
mod measure;
mod need;
mod parse;

use std::fmt;

pub(crate) use condition::{Bound, Condition, Grouping};
use declaration::{Declaration, metrics};
pub(crate) use declaration::{Engines, Unit};
pub use measure::Measure;
pub(crate) use measure::PerMeasure;
pub(crate) use need::Need;
pub(crate) use parse::FUNCTIONS;

use self::Unit::{Chance, Correlation, Mean, Whole};
use crate::common::number::{decimals_for, fixed, grouped, mean_text, percent};
use crate::common::serde_pointer::{self, StaticStr};
use crate::model::outcome::PerLanding;

// In the order of the summary's columns.
metrics! {
    OF_HITS {
        /// Landed attacks over attacks.
        HitRate = ("hit_rate", "Hit rate", Chance).interval_in_summary(),
        /// Crits over attacks.
        CritRate = ("crit_rate", "Crit rate", Chance),
        /// The standard deviation of the hits in a fight.
        HitsSd = ("hits_sd", "SD of hits", Mean).same_as(Metric::Sd(Measure::HitsPerFight)),
        /// The mean length of all hit streaks.
        MeanHitStreak = ("mean_hit_streak", "Mean hit streak", Mean),
        /// The mean length of all miss streaks.
        MeanMissStreak = ("mean_miss_streak", "Mean miss streak", Mean),
        /// A fight's longest hit streak, averaged over fights.
        MeanLongestHitStreak = ("mean_longest_hit_streak", "Mean longest hit streak", Mean)
            .same_as(Metric::Mean(Measure::LongestHitStreak)),
        /// A fight's longest miss streak, averaged over fights.
        MeanLongestMissStreak = ("mean_longest_miss_streak", "Mean longest miss streak", Mean)
            .same_as(Metric::Mean(Measure::LongestMissStreak)),
        /// The longest hit streak seen. It has no exact figure.
        MaxHitStreak = ("max_hit_streak", "Longest hit streak seen", Whole).only(Engines::Simulated),
        /// The longest miss streak seen. It has no exact figure.
        MaxMissStreak = ("max_miss_streak", "Longest miss streak seen", Whole).only(Engines::Simulated),
        /// The longest hit streak that can happen. It has only an exact figure.
        MaxPossibleHitStreak = ("max_possible_hit_streak", "Longest possible hit streak", Whole).only(Engines::Exact),
        /// The longest miss streak that can happen. It has only an exact figure.
        MaxPossibleMissStreak = ("max_possible_miss_streak", "Longest possible miss streak", Whole).only(Engines::Exact),
    }
    OF_DEATHS {
        /// The share of fights or battles in which every defender dies.
        DeathChance = ("death_chance", "Chance of death", Chance)
            .from(Measure::AttacksToKill)
            .interval_in_summary(),
        /// The first attack by which half the defenders are dead, if the attackers keep going.
        MedianAttacksToKill = ("median_attacks_to_kill", "Median attacks to kill", Whole)
            .same_as(Metric::Percentile(Measure::AttacksToKill, 50 * Metric::PERCENT)),
    }
    OF_DAMAGE {
        /// What an attack deals, averaged over all the attacks of a fight.
        MeanDamage = ("mean_damage", "Mean damage", Mean).mean_of(Measure::DamagePerFight).needs(&[Need::Damage]),
        /// The standard deviation of what one attack deals, misses included. It has only an exact figure.
        DamageSd = ("damage_sd", "SD of damage", Mean).needs(&[Need::Damage]).only(Engines::Exact),
        /// The attacks that it takes on average to kill, if the attackers keep going.
        MeanAttacksToKill = ("mean_attacks_to_kill", "Mean attacks to kill", Mean)
            .mean_of(Measure::AttacksToKill)
            .needs(&[Need::Health]),
        /// The mean damage over the mean seconds of an attack.
        Dps = ("dps", "Damage per second", Mean).mean_of(Measure::DamagePerFight).needs(&[Need::Damage, Need::Seconds]),
        /// The time that it takes on average to kill, if the attackers keep going.
        MeanSecondsToKill = ("mean_seconds_to_kill", "Mean seconds to kill", Mean)
            .mean_of(Measure::AttacksToKill)
            .needs(&[Need::Health, Need::Seconds]),
        /// The defenders dead at a fight's end, on average.
        MeanKills = ("mean_kills", "Mean kills", Mean).same_as(Metric::Mean(Measure::Kills)),
    }
    OF_BATTLES {
        /// The chance that a battle ends with only the attacker's side alive.
        WinChance = ("win_chance", "Win chance", Chance).needs(&[Need::Battle]).interval_in_summary(),
        /// The chance that a battle ends with only the defender's side alive.
        LossChance = ("loss_chance", "Loss chance", Chance).needs(&[Need::Battle]),
        /// The chance that a battle ends with both sides dead, or neither.
        DrawChance = ("draw_chance", "Draw chance", Chance).needs(&[Need::Battle]),
        /// The round in which a battle ends, on average.
        MeanRounds = ("mean_rounds", "Mean rounds", Mean).same_as(Metric::Mean(Measure::Rounds)),
        /// The time that a battle by speed takes, on average.
        MeanSeconds = ("mean_seconds", "Mean seconds", Mean).needs(&[Need::Battle, Need::Speed]),
    };

    // Each of these is also read in `parse.rs`.
    /// The chance that a fight holds this many hits in a row, or more.
    HitStreakChance(u64),
    /// The chance that a fight holds this many misses in a row, or more.
    MissStreakChance(u64),
    /// The chance that a measure of a fight is this or more.
    AtLeast(Measure, u64),
    /// The chance that a measure of a fight is this or less.
    AtMost(Measure, u64),
    /// The mean of a measure of a fight.
    Mean(Measure),
    /// The smallest value of a measure that so many fights do not exceed, in millionths of a percent.
    Percentile(Measure, u32),
    /// The standard deviation of a measure over fights.
    Sd(Measure),
    /// Pearson's correlation between whether an attack lands and whether the one so many later does.
    Autocorrelation(u64),
}

impl Metric {
    /// A percent, in the unit of [`Self::Percentile`].
    pub const PERCENT: u32 = 1_000_000;

    pub(crate) const MEAN_STREAKS: PerLanding<Self> = [Self::MeanMissStreak, Self::MeanHitStreak];

    pub(crate) fn declaration(self) -> Declaration {
        let function = |name, unit| Declaration::new(name, "", unit);
        match self {
            Self::HitStreakChance(length) => {
                function("hit_streak_chance", Chance).same_as(Self::AtLeast(Measure::LongestHitStreak, length))
            }
            Self::MissStreakChance(length) => {
                function("miss_streak_chance", Chance).same_as(Self::AtLeast(Measure::LongestMissStreak, length))
            }
            Self::AtLeast(measure, _) => function("at_least", Chance).from(measure),
            Self::AtMost(measure, _) => function("at_most", Chance).from(measure),
            Self::Mean(Measure::AttacksToKill) => function("mean", Mean).same_as(Self::MeanAttacksToKill),
            Self::Mean(measure) => function("mean", Mean).from(measure).mean_of(measure),
            Self::Percentile(measure, _) => function("percentile", Whole).from(measure),
            Self::Sd(measure) => function("sd", Mean).from(measure),
            Self::Autocorrelation(_) => function("autocorrelation", Correlation),
            _ => self.declared().unwrap_or(function("", Mean)),
        }
    }

    pub(crate) fn is_in_summary(self) -> bool {
        self.declared().is_some()
    }

    pub(crate) fn is_chance(self) -> bool {
        self.declaration().unit == Chance
    }

    pub(crate) fn is_whole(self) -> bool {
        self.declaration().unit == Whole
    }

    pub(crate) fn lag(self) -> Option<u64> {
        if let Self::Autocorrelation(lag) = self { Some(lag) } else { None }
    }

    /// The one form of a figure that has several names.
    pub(crate) fn canonical(self) -> Self {
        self.declaration().same_as.unwrap_or(self)
    }

    /// The distribution that its figures come from, if one does.
    pub(crate) fn measure(self) -> Option<Measure> {
        self.canonical().declaration().measure
    }

    /// The measure whose mean it is, or is in proportion to.
    pub(crate) fn mean_of(self) -> Option<Measure> {
        self.canonical().declaration().mean_of
    }

    /// Whether it is a mean of the attacks or the time to kill.
    pub(crate) fn outlasts_fight(self) -> bool {
        self.mean_of() == Some(Measure::AttacksToKill)
    }

    /// Whether it is about the attack that kills, however long after the fight's end that comes.
    pub(crate) fn is_to_the_death(self) -> bool {
        self.outlasts_fight() || self != Self::DeathChance && self.measure() == Some(Measure::AttacksToKill)
    }

    pub(crate) fn needs(self) -> &'static [Need] {
        self.measure().map_or(self.canonical().declaration().needs, Measure::needs)
    }

    /// The heading of an axis or a column.
    pub(crate) fn title(self) -> String {
        match self {
            Self::HitStreakChance(length) => format!("Chance of {}+ hits in a row", grouped(length)),
            Self::MissStreakChance(length) => format!("Chance of {}+ misses in a row", grouped(length)),
            Self::AtLeast(measure, value) => format!("Chance of at least {}", measure.amount(value)),
            Self::AtMost(measure, value) => format!("Chance of at most {}", measure.amount(value)),
            Self::Mean(measure) => format!("Mean {}", measure.name().replace('_', " ")),
            Self::Percentile(measure, share) => {
                format!("Percentile {} of {}", in_percent(share), measure.name().replace('_', " "))
            }
            Self::Sd(measure) => format!("SD of {}", measure.name().replace('_', " ")),
            Self::Autocorrelation(lag) => format!("Autocorrelation at lag {}", grouped(lag)),
            _ => self.declaration().title.to_owned(),
        }
    }

    /// A figure with so many decimals, or with enough for so many significant digits.
    pub(crate) fn text(self, figure: f64, decimals: usize, digits: usize) -> String {
        match self.declaration().unit {
            _ if figure == f64::INFINITY => "never".to_owned(),
            Chance => percent(figure, decimals.max(decimals_for(100.0 * figure, digits))),
            Whole => grouped(figure),
            Mean => mean_text(figure, decimals.max(decimals_for(figure, digits))),
            Correlation => fixed(figure, decimals.max(digits).max(3)),
        }
    }
}

fn in_percent(share: u32) -> f64 {
    f64::from(share) / f64::from(Metric::PERCENT)
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.declaration().name)?;
        match *self {
            Self::HitStreakChance(length) | Self::MissStreakChance(length) => write!(f, "({length})"),
            Self::Autocorrelation(lag) => write!(f, "({lag})"),
            Self::AtLeast(measure, value) | Self::AtMost(measure, value) => write!(f, "({}, {value})", measure.name()),
            Self::Mean(measure) | Self::Sd(measure) => write!(f, "({})", measure.name()),
            Self::Percentile(measure, share) => write!(f, "({}, {})", measure.name(), in_percent(share)),
            _ => Ok(()),
        }
    }
}

/// A stat that the rule worked out for one attacker.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct DerivedRow {
    /// The attacker's place in the order, from 1.
    pub attacker: usize,
    /// The stat's name, such as `check_chance`.
    #[serde(with = "serde_pointer")]
    pub stat: StaticStr,
    /// Its value.
    pub value: f64,
}
