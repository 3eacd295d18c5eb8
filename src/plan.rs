//! Which method gives which figure, and the work that each may take. A unit of work is about a nanosecond.
//!
//! A choice depends on the case alone: never on the clock, the processor or the run's other cases.
//!
//! | figure | exact: the first that applies and is within its budget | simulated |
//! |---|---|---|
//! | rates, streaks, totals | dynamic programming over the fight (`exact/attacks`) | the kernel; real dice if there is no machine |
//! | the attack that kills, if nothing heals and all blows are alike | count blows (`identical_blows`), by Fourier transform at a boss's health | count down a drawn number of blows |
//! | the same, otherwise | follow each point of health (`health`) | step 64 healths side by side |
//! | the same, past the fight's end | the same two, until all are dead or it proves too slow (`stopping`) | a sample of fights to the death |
//! | its mean | `first_passage` for [`FEW_STATES`]; else the distribution's mean; else `first_passage` | that sample's mean |
//! | an autocorrelation | push the chances of the states forwards by the lag (`lags`) | fights of its own, one attack at a time |
//! | a battle | the graph of its states (`exact/battle`), unless a sample shows that they are too many | step by step from a cache of the rule's calls; real dice if that does not pay |
//! | a duel whose sides cannot touch each other's attacks | each side's attack that kills, followed further until the rest cannot matter; else as a battle | as a battle |
//!
//! `cargo bench` holds each shortcut to its gain.

use crate::common::budget::Budget;

/// For each exact figure of a fight's hits.
pub(crate) const EXACT: u64 = 400_000_000;
/// Damage multiplies the work, and its figures are those that such a case is run for. So is a figure that is named.
pub(crate) const DAMAGE_FACTOR: u64 = 4;
/// `--engine exact` has no simulation to fall back on.
pub(crate) const EXACT_ALONE_FACTOR: u64 = 10;
/// For each method that looks past the fight's end, where the scenario names none of its figures.
pub(crate) const PAST_THE_END: u64 = 200_000_000;
/// Past this, the far tails of a number of like blows are given up, and the Fourier transform counts them.
pub(crate) const POINT_BY_POINT: u64 = 2_000_000_000;
/// With no more states than this, solving for the mean to kill is cheaper than following the fights.
pub(crate) const FEW_STATES: usize = 8;
/// The turns for which each side of a duel is followed at first. Most duels are long over by then.
pub(crate) const FIRST_TURNS: u64 = 100;
/// A battle's states give all its exact figures at once, so they may take so many times the work of one.
pub(crate) const BATTLE_FACTOR: u64 = 10;
/// The least that a state takes, which sets how many are worth trying for; and the most that fit in memory.
pub(crate) const WORK_PER_BATTLE_STATE: u64 = 3_000;
pub(crate) const MOST_BATTLE_STATES: u64 = 2_500_000;
/// For filling a battle's cache before it is simulated.
pub(crate) const BATTLE_CACHE: f64 = 2e9;
/// For merging the states that have the same future, before anything is solved.
pub(crate) const LUMPING: Budget = Budget(300_000);
/// For a search through a machine that only saves work or sharpens a bound, and can be given up.
pub(crate) const SEARCH: Budget = Budget(10_000_000);

/// For a simulation whose size nobody chose: some seconds.
pub(crate) const SIMULATION: f64 = 1e10;
/// For all the cases of a rough run together: their work, and their fights unless that leaves each too few.
pub(crate) const ROUGH_SIMULATION: f64 = 2e8;
pub(crate) const ROUGH_FIGHTS: u64 = 1_000;
pub(crate) const LEAST_ROUGH_FIGHTS: u64 = 100;
/// Of an attack that is drawn from a machine by itself, and not by the kernel.
pub(crate) const ATTACK_FROM_TABLES: f64 = 10.0;
/// `--precision` asks for as many fights as it takes.
pub(crate) const PRECISION_FACTOR: f64 = 10.0;
/// A simulation says beforehand that it is slow.
pub(crate) const SLOW_SIMULATION: f64 = 3e9;

/// For the odds that `sample` works out under plain dice, only to give each attack's chance.
pub(crate) const SAMPLE_ODDS: u64 = 10_000_000_000;

/// For each of the few trial fights that show how long a fight with no set end takes.
pub(crate) const PILOT_FIGHT: f64 = 3e7;

/// Where defenders outlive the fight, a sample of fights is played to the death. It must not be what a run waits for, so
/// unless the scenario names one of its figures it has a tenth of the fights, and these attacks and this work at most.
pub(crate) const UNASKED_SAMPLE_ATTACKS: u64 = 600_000;
pub(crate) const UNASKED_SAMPLE_WORK: f64 = 1e9;
/// The attacks of one that is named, unless the number of fights was chosen too.
pub(crate) const NAMED_SAMPLE_ATTACKS: u64 = 10_000_000;

/// What a simulation may spend on tables, in proportion to the work that they save.
pub(crate) struct TableBudgets {
    /// For merging the states that have the same future.
    pub lumping: Budget,
    /// For the blows' distributions, in place of throwing their dice.
    pub dice: Budget,
    /// For the number of blows that kill, or the damage of each kind of attack.
    pub health: Budget,
}

impl TableBudgets {
    pub fn for_attacks(attacks: u64) -> Self {
        Self {
            lumping: Budget((attacks / 20).min(100_000_000)),
            dice: Budget(attacks.saturating_mul(20).clamp(20_000_000, 200_000_000)),
            health: Budget((attacks / 2).clamp(100_000, 1_000_000_000)),
        }
    }
}
