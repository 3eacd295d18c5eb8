//! The exact figures, by dynamic programming over the machine.
//!
//! Each figure has its own budget. One that would cost more is `None`, and the others are unharmed.

mod blows;
mod chain;
mod death;
mod hits;
mod longest;
mod matrix;
mod rates;
mod streaks;
#[cfg(test)]
mod tests;

use chain::Chain;
pub(crate) use rates::Rates;
use streaks::Streaks;

use crate::budget::Budget;
use crate::case::Case;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::outcome::{Landing, Outcome, PerOutcome};

/// A chance that shows in no digit of any sum, so that following it further is not worth the work.
const NEGLIGIBLE: f64 = 1e-40;
/// Far below any chance that matters, and far above those on which a processor slows down.
const TINY: f64 = 1e-200;

/// Keeps what can happen from fading to 0.
fn keep_possible(chances: &mut [f64]) {
    chances.iter_mut().for_each(|chance| *chance = if *chance > 0.0 { chance.max(TINY) } else { 0.0 });
}

#[derive(Default)]
pub(crate) struct Exact {
    /// Which outcomes can occur.
    pub possible: PerOutcome<bool>,
    pub rates: Option<Rates>,
    pub longest_possible: [Option<u64>; 2],
    pub measures: [Option<Expected>; Measure::ALL.len()],
    pub timeline: Option<Vec<f64>>,
    pub shutouts: Option<Vec<f64>>,
}

/// How often each value of a measure comes in a fight, on average. For a measure of whole fights that is its chance.
pub(crate) struct Expected {
    /// The value that `per_fight` starts at.
    pub first: u64,
    pub per_fight: Vec<f64>,
}

impl Expected {
    pub fn iter(&self) -> impl Iterator<Item = (u64, f64)> + Clone {
        (self.first..).zip(self.per_fight.iter().copied())
    }

    /// The sums from each value up. Adding from the top keeps the far tail's precision.
    pub fn at_least(&self) -> Vec<f64> {
        let mut sums = self.per_fight.clone();
        (1..sums.len()).rev().for_each(|value| sums[value - 1] += sums[value]);
        sums
    }

    pub fn total(&self) -> f64 {
        matrix::total(&self.per_fight)
    }
}

impl Exact {
    /// Works out everything, or only what one metric needs.
    pub fn solve(case: &Case, machine: &Machine, budget: Budget, only: Option<Metric>) -> Self {
        let chain = Chain::new(machine, case.attacks);
        let budget = || Budget(budget.0);
        let wanted = |measure: Measure| only.is_none_or(|metric| metric.measure() == Some(measure));
        let mut exact = Self { rates: rates::rates(&chain, case.attackers.len(), &mut budget()), ..Self::default() };
        exact.possible = Outcome::ALL.map(|outcome| machine.can_give(outcome));

        for landing in Landing::BOTH {
            let possible = streaks::longest_possible(&chain, landing);
            exact.longest_possible[landing] = Some(possible);
            if wanted(Measure::LONGEST[landing])
                && let Some(streaks) = Streaks::of(&chain, landing, possible, &mut budget())
            {
                let from_zero = |per_fight| Expected { first: 0, per_fight };
                exact.measures[Measure::LONGEST[landing] as usize] =
                    longest::longest_streak(&chain, landing, &streaks, &mut budget()).map(from_zero);
                exact.measures[Measure::STREAKS[landing] as usize] = Some(from_zero(streaks.expected));
            }
        }
        if wanted(Measure::HitsPerFight) {
            exact.measures[Measure::HitsPerFight as usize] = hits::hits_per_fight(&chain, &mut budget());
        }
        if wanted(Measure::AttacksToKill)
            && let Some(survival) = &case.survival
        {
            // Health multiplies the states, and the chance of death is the figure that such a case is run for.
            exact.measures[Measure::AttacksToKill as usize] =
                death::attacks_to_kill(&chain, survival, &mut Budget(4 * budget().0));
        }
        if only.is_none() {
            exact.timeline = rates::timeline(&chain, &mut budget());
            exact.shutouts = rates::shutouts(&chain, case.attackers.len(), &mut budget());
        }
        exact
    }

    pub fn measure(&self, measure: Measure) -> Option<&Expected> {
        self.measures[measure as usize].as_ref()
    }
}
