//! Games round their chances, so many cases of a sweep are one and the same machine. It is solved once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::case::{Case, Survival};
use crate::exact::Exact;
use crate::machine::Machine;

#[derive(Default)]
pub(crate) struct Solutions(Mutex<FxHashMap<Problem, Arc<Exact>>>);

/// All that the exact figures depend on.
#[derive(PartialEq, Eq, Hash)]
struct Problem {
    attacks: u64,
    attackers: usize,
    survival: Option<Survival>,
    machine: Vec<u64>,
}

/// Together these bound the memory that solutions take.
const MOST_KEPT: usize = 256;
const MOST_MOVES: usize = 2_000;
const MOST_ATTACKS: u64 = 2_000;

impl Solutions {
    pub fn get_or_solve(&self, case: &Case, machine: &Machine, solve: impl FnOnce() -> Exact) -> Arc<Exact> {
        if case.attacks > MOST_ATTACKS || machine.moves.iter().map(Vec::len).sum::<usize>() > MOST_MOVES {
            return Arc::new(solve());
        }
        let (attacks, attackers, survival) = (case.attacks, case.attackers.len(), case.survival.clone());
        let problem = Problem { attacks, attackers, survival, machine: machine.as_words() };
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(solution) = kept().get(&problem) {
            return solution.clone();
        }
        let solution = Arc::new(solve());
        let mut kept = kept();
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert(problem, solution.clone());
        solution
    }
}
