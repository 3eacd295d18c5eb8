//! Dice that try every branch: the same code is played again and again, like an odometer through its choices.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dice, Die, Distribution};
use crate::budget::Budget;
use crate::error::Error;

/// Why exploring stopped.
#[derive(Debug)]
pub(crate) enum Halt {
    /// There are too many branches to try them all.
    Branches,
    /// There are too many states to keep them all.
    States,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Explorer {
    /// The choices of the current path; those past `depth` are still to be replayed.
    forks: Vec<Fork>,
    depth: usize,
    chance: f64,
    budget: Budget,
    overrun: bool,
    distributions: FxHashMap<Die, Arc<Distribution>>,
    comparisons: FxHashMap<(Die, Die), [f64; 2]>,
}

struct Fork {
    branches: Arc<Distribution>,
    taken: usize,
}

impl Explorer {
    const WORK: Budget = Budget(1_000_000_000);
    const WORK_PER_FORK: u64 = 50;
    const MOST_FORKS: usize = 1_000;

    pub fn new() -> Self {
        Self {
            forks: Vec::new(),
            depth: 0,
            chance: 1.0,
            budget: Self::WORK,
            overrun: false,
            distributions: FxHashMap::default(),
            comparisons: FxHashMap::default(),
        }
    }

    /// Plays every path, and hands each one's result and chance to `visit`.
    pub fn explore<T>(
        &mut self,
        mut play: impl FnMut(&mut Self) -> Result<T, Halt>,
        mut visit: impl FnMut(T, f64),
    ) -> Result<(), Halt> {
        self.forks.clear();
        loop {
            (self.depth, self.chance) = (0, 1.0);
            let result = play(self);
            if self.overrun {
                return Err(Halt::Branches);
            }
            // What can happen keeps a chance above 0.
            visit(result?, self.chance.max(f64::MIN_POSITIVE));
            while self.forks.pop_if(|fork| fork.taken + 1 == fork.branches.0.len()).is_some() {}
            match self.forks.last_mut() {
                Some(fork) => fork.taken += 1,
                None => return Ok(()),
            }
        }
    }

    /// Takes this path's branch at the next fork. After an overrun the answer no longer matters.
    fn fork(&mut self, branches: impl FnOnce(&mut Self) -> Option<Arc<Distribution>>) -> Option<i64> {
        if self.depth == self.forks.len() {
            match branches(self).filter(|_| self.depth < Self::MOST_FORKS) {
                Some(branches) => self.forks.push(Fork { branches, taken: 0 }),
                None => self.overrun = true,
            }
        }
        self.afford(Self::WORK_PER_FORK).then(|| {
            let fork = &self.forks[self.depth];
            let (value, chance) = fork.branches.0[fork.taken];
            self.depth += 1;
            self.chance *= chance;
            value
        })
    }
}

fn branches(shares: &[f64]) -> Option<Arc<Distribution>> {
    Some(Arc::new(Distribution((0..).zip(shares.iter().copied()).filter(|(_, share)| *share > 0.0).collect())))
}

impl Dice for Explorer {
    fn chance(&mut self, _: &str, p: f64) -> bool {
        if p <= 0.0 || p >= 1.0 { p >= 1.0 } else { self.pick(&[1.0 - p, p]) == 1 }
    }

    fn roll(&mut self, _: &str, die: &Die) -> i64 {
        let rolled = self.fork(|this| {
            if !this.distributions.contains_key(die) {
                this.distributions.insert(die.clone(), Arc::new(Distribution::of(die, &mut this.budget)?));
            }
            this.distributions.get(die).cloned()
        });
        rolled.unwrap_or(die.low)
    }

    fn at_least(&mut self, _: &str, a: &Die, b: &Die) -> bool {
        let reached = self.fork(|this| {
            let pair = (a.clone(), b.clone());
            if !this.comparisons.contains_key(&pair) {
                this.comparisons.insert(pair.clone(), Distribution::compare(a, b, &mut this.budget)?);
            }
            branches(&this.comparisons[&pair])
        });
        reached == Some(1)
    }

    fn pick(&mut self, shares: &[f64]) -> usize {
        if shares.len() == 1 { 0 } else { self.fork(|_| branches(shares)).unwrap_or(0) as usize }
    }

    fn afford(&mut self, work: u64) -> bool {
        self.overrun |= self.budget.spend(work).is_none();
        !self.overrun
    }

    fn is_far_fetched(&self) -> bool {
        self.chance < 1e-12
    }
}
