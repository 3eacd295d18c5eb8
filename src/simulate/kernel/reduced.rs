//! The machine as the kernel sees it: only what changes a streak or the health tells two moves apart.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::common::budget::Budget;
use crate::machine::{Blow, Machine, Move, merged};
use crate::model::outcome::{Landing, Outcome};

pub(super) struct ReducedMachine {
    pub start: Vec<(u32, f64)>,
    pub from: Vec<Vec<Step>>,
    pub mixes: Vec<OutcomeMix>,
    /// The first deals nothing.
    pub strikes: Vec<StrikeKind>,
}

/// The outcomes and blows that a step may stand for, each with its weight.
pub(super) type OutcomeMix = Vec<((Outcome, Option<Blow>), u64)>;

/// What a step does to the defender.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct StrikeKind {
    /// The blows that it may deal, each with its weight.
    pub blows: Vec<(Option<Blow>, u64)>,
    /// As [`Move::kills`].
    pub kills: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub chance: f64,
    pub landing: Landing,
    /// Its place in [`ReducedMachine::strikes`].
    pub strike: u32,
    pub mix: u32,
    pub next: u32,
}

/// Chances that differ only by the rounding of floats count as one.
fn on_grid(chance: f64) -> u64 {
    (chance * (1u64 << 44) as f64).round() as u64
}

fn weights<T: Copy + Ord>(shares: impl Iterator<Item = (T, f64)>) -> Vec<(T, u64)> {
    let shares = merged(shares.collect(), |(kind, share)| (*kind, share));
    shares.into_iter().map(|(kind, share)| (kind, on_grid(share))).filter(|(_, weight)| *weight > 0).collect()
}

impl ReducedMachine {
    /// The bits that hold the kind of one attack's strike.
    pub fn strike_bits(&self) -> u32 {
        self.strikes.len().next_power_of_two().ilog2()
    }

    /// Strikes have blows only if each fight's own damage is `followed`.
    pub fn of(machine: &Machine, followed: bool) -> Self {
        let mut mixes = IndexSet::<OutcomeMix, FxBuildHasher>::default();
        let no_blows = || vec![(None, 1)];
        let mut strikes = IndexSet::<_, FxBuildHasher>::from_iter([StrikeKind { blows: no_blows(), kills: false }]);
        let key = |step: &Move| (step.outcome.landing(), step.next);
        let steps = machine.moves.iter().map(|moves| {
            let mut moves = moves.clone();
            moves.sort_by_key(key);
            let steps = moves.chunk_by(|a, b| key(a) == key(b)).map(|alike| {
                let chance = alike.iter().map(|step| step.chance).sum();
                let shares = alike.iter().map(|step| ((step.outcome, step.blow), step.chance / chance));
                let blows = shares.clone().map(|((_, blow), share)| (blow, share));
                let hurts = followed && alike.iter().any(|step| step.blow.is_some());
                let (kills, blows) = (alike[0].kills, || if hurts { weights(blows) } else { no_blows() });
                let strike =
                    if hurts || kills { strikes.insert_full(StrikeKind { blows: blows(), kills }).0 as u32 } else { 0 };
                let (landing, next) = key(&alike[0]);
                Step { chance, landing, strike, next, mix: mixes.insert_full(weights(shares)).0 as u32 }
            });
            steps.collect()
        });
        let from = steps.collect();
        Self {
            start: (0..).zip(machine.start.iter().copied()).collect(),
            from,
            mixes: mixes.into_iter().collect(),
            strikes: strikes.into_iter().collect(),
        }
    }

    /// Makes one state of all that have the same future, which keeps tables in the cache. Starting from a single class,
    /// each round splits those whose steps differ. If that outlasts the budget, all stay.
    pub fn lumped(self, mut budget: Budget) -> Self {
        let work = self.from.iter().map(|steps| 100 * (steps.len() + 1)).sum::<usize>() as u64;
        let (mut classes, mut count) = (vec![0; self.from.len()], 1);
        while budget.spend(work).is_some() {
            let between_classes = |steps: &Vec<Step>| {
                let steps = steps.iter().map(|step| Step { next: classes[step.next as usize], ..*step });
                merged(steps.collect(), |step| ((step.landing, step.strike, step.mix, step.next), &mut step.chance))
            };
            let (mut futures, mut from) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
            let split = self.from.iter().map(between_classes).zip(&classes).map(|(steps, class)| {
                let future: Vec<_> = steps
                    .iter()
                    .map(|step| (step.landing, step.strike, step.mix, step.next, on_grid(step.chance)))
                    .collect();
                let (class, is_new) = futures.insert_full((*class, future));
                from.extend(is_new.then_some(steps));
                class as u32
            });
            classes = split.collect();
            if from.len() == count {
                let start = self.start.iter().map(|&(state, chance)| (classes[state as usize], chance)).collect();
                return Self {
                    start: merged(start, |(state, chance)| (*state, chance)),
                    from,
                    mixes: self.mixes,
                    strikes: self.strikes,
                };
            }
            count = from.len();
        }
        self
    }
}
