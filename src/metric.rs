//! The names of what a run measures.

use std::fmt;

use crate::outcome::PerLanding;

/// One number about a case. It displays as its name in tables, conditions and charts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Landed attacks over attacks.
    HitRate,
    /// Crits over attacks.
    CritRate,
    /// The standard deviation of the hits in a fight.
    HitsSd,
    /// The mean length of all hit streaks.
    MeanHitStreak,
    /// The mean length of all miss streaks.
    MeanMissStreak,
    /// A fight's longest hit streak, averaged over fights.
    MeanLongestHitStreak,
    /// A fight's longest miss streak, averaged over fights.
    MeanLongestMissStreak,
    /// The longest hit streak seen. It has no exact figure.
    MaxHitStreak,
    /// The longest miss streak seen. It has no exact figure.
    MaxMissStreak,
    /// The longest hit streak that can happen. It has only an exact figure.
    MaxPossibleHitStreak,
    /// The longest miss streak that can happen. It has only an exact figure.
    MaxPossibleMissStreak,
    /// The share of fights in which the defender dies.
    DeathChance,
    /// The first attack by which half the defenders are dead.
    MedianAttacksToKill,
    /// The chance that a fight holds this many hits in a row, or more.
    HitStreakChance(u64),
    /// The chance that a fight holds this many misses in a row, or more.
    MissStreakChance(u64),
}

impl Metric {
    /// The metrics of the summary table, in its order.
    pub(crate) const SUMMARY: [Self; 13] = [
        Self::HitRate,
        Self::CritRate,
        Self::HitsSd,
        Self::MeanHitStreak,
        Self::MeanMissStreak,
        Self::MeanLongestHitStreak,
        Self::MeanLongestMissStreak,
        Self::MaxHitStreak,
        Self::MaxMissStreak,
        Self::MaxPossibleHitStreak,
        Self::MaxPossibleMissStreak,
        Self::DeathChance,
        Self::MedianAttacksToKill,
    ];

    pub(crate) const MEAN_STREAKS: PerLanding<Self> = [Self::MeanMissStreak, Self::MeanHitStreak];

    /// Whether it lies in 0..=1 and reads best as a percent.
    pub(crate) fn is_chance(self) -> bool {
        matches!(
            self,
            Self::HitRate | Self::CritRate | Self::DeathChance | Self::HitStreakChance(_) | Self::MissStreakChance(_)
        )
    }

    /// Whether it is a whole number of attacks.
    pub(crate) fn is_whole(self) -> bool {
        matches!(
            self,
            Self::MaxHitStreak
                | Self::MaxMissStreak
                | Self::MaxPossibleHitStreak
                | Self::MaxPossibleMissStreak
                | Self::MedianAttacksToKill
        )
    }

    pub(crate) fn needs_health(self) -> bool {
        self.measure() == Some(Measure::AttacksToKill)
    }

    /// The distribution that its exact figure comes from, if it needs one.
    pub(crate) fn measure(self) -> Option<Measure> {
        match self {
            Self::HitsSd => Some(Measure::HitsPerFight),
            Self::MeanLongestHitStreak | Self::HitStreakChance(_) => Some(Measure::LongestHitStreak),
            Self::MeanLongestMissStreak | Self::MissStreakChance(_) => Some(Measure::LongestMissStreak),
            Self::DeathChance | Self::MedianAttacksToKill => Some(Measure::AttacksToKill),
            _ => None,
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HitRate => "hit_rate",
            Self::CritRate => "crit_rate",
            Self::HitsSd => "hits_sd",
            Self::MeanHitStreak => "mean_hit_streak",
            Self::MeanMissStreak => "mean_miss_streak",
            Self::MeanLongestHitStreak => "mean_longest_hit_streak",
            Self::MeanLongestMissStreak => "mean_longest_miss_streak",
            Self::MaxHitStreak => "max_hit_streak",
            Self::MaxMissStreak => "max_miss_streak",
            Self::MaxPossibleHitStreak => "max_possible_hit_streak",
            Self::MaxPossibleMissStreak => "max_possible_miss_streak",
            Self::DeathChance => "death_chance",
            Self::MedianAttacksToKill => "median_attacks_to_kill",
            Self::HitStreakChance(length) => return write!(f, "hit_streak_chance({length})"),
            Self::MissStreakChance(length) => return write!(f, "miss_streak_chance({length})"),
        })
    }
}

/// A quantity whose whole distribution is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The length of a hit streak, over all hit streaks.
    HitStreak,
    /// The length of a miss streak, over all miss streaks.
    MissStreak,
    /// A fight's longest hit streak, over all fights.
    LongestHitStreak,
    /// A fight's longest miss streak, over all fights.
    LongestMissStreak,
    /// The hits in a fight, over all fights.
    HitsPerFight,
    /// The attack that kills, over all fights, so that the shares add up to the chance of death.
    AttacksToKill,
}

impl Measure {
    pub(crate) const ALL: [Self; 6] = [
        Self::HitStreak,
        Self::MissStreak,
        Self::LongestHitStreak,
        Self::LongestMissStreak,
        Self::HitsPerFight,
        Self::AttacksToKill,
    ];

    pub(crate) const STREAKS: PerLanding<Self> = [Self::MissStreak, Self::HitStreak];
    pub(crate) const LONGEST: PerLanding<Self> = [Self::LongestMissStreak, Self::LongestHitStreak];

    /// The name that tables and charts use, such as `"hit_streak"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HitStreak => "hit_streak",
            Self::MissStreak => "miss_streak",
            Self::LongestHitStreak => "longest_hit_streak",
            Self::LongestMissStreak => "longest_miss_streak",
            Self::HitsPerFight => "hits_per_fight",
            Self::AttacksToKill => "attacks_to_kill",
        }
    }
}

/// A stat that the rule worked out for one attacker.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DerivedRow {
    /// The attacker's place in the order, from 1.
    pub attacker: usize,
    /// The stat's name, such as `check_chance`.
    pub stat: &'static str,
    /// Its value.
    pub value: f64,
}
