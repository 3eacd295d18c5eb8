//! Games round their chances, so many cases of a sweep are one and the same machine. It is solved once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::case::{Case, Defenders};
use crate::dice::Die;
use crate::exact::{ExactRequest, Solution};
use crate::machine::Machine;

#[derive(Default)]
pub(crate) struct SolutionCache(Mutex<FxHashMap<SolutionKey, Arc<Solution>>>);

/// All that the exact figures depend on.
#[derive(PartialEq, Eq, Hash)]
struct SolutionKey {
    attackers: usize,
    defenders: Option<Defenders>,
    /// The attackers' times, and then their shares.
    timing: Vec<u64>,
    machine: Vec<u64>,
    blows: Vec<Die>,
    request: ExactRequest,
}

/// Together these bound the memory that solutions take.
const MOST_KEPT: usize = 256;
const MOST_MOVES: usize = 2_000;
const MOST_ATTACKS: u64 = 2_000;
const MOST_VALUES: usize = 20_000;

impl SolutionCache {
    pub fn get_or_solve(&self, case: &Case, machine: &Machine, request: &ExactRequest) -> Arc<Solution> {
        let solve = || Solution::solve(case, machine, request);
        if request.rates && request.attacks > MOST_ATTACKS
            || machine.moves.iter().map(Vec::len).sum::<usize>() > MOST_MOVES
        {
            return Arc::new(solve());
        }
        let key = SolutionKey {
            attackers: case.attackers.len(),
            defenders: case.defenders.clone(),
            timing: case.seconds.iter().chain(&case.shares).flatten().map(|number| number.to_bits()).collect(),
            machine: machine.as_words(),
            blows: machine.blows.clone(),
            request: request.clone(),
        };
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(solution) = kept().get(&key) {
            return solution.clone();
        }
        let solution = Arc::new(solve());
        let further = [&solution.to_the_death.distribution];
        if solution.measures.iter().chain(further).flatten().any(|measure| measure.per_fight.len() > MOST_VALUES) {
            return solution;
        }
        let mut kept = kept();
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, solution.clone());
        solution
    }
}
