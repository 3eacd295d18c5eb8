//! A case as a finite Markov machine. The fast simulator and the exact solver run on it, and know no game.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::case::{Case, Referee, State};
use crate::dice::{Explorer, Halt};
use crate::outcome::Outcome;

/// States are numbered in the order in which a fight can first reach them.
pub(crate) struct Machine {
    /// The chance of starting in each of the first states.
    pub start: Vec<f64>,
    /// The moves out of each state. A state that only the last attack of a fight can reach has none.
    pub moves: Vec<Vec<Move>>,
    /// The fewest attacks that reach each state.
    pub depths: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub chance: f64,
    pub next: u32,
    pub attacker: u16,
    pub outcome: Outcome,
}

impl Machine {
    pub const MOST_STATES: usize = 250_000;
    pub const MOST_MOVES: usize = 2_000_000;

    pub fn of(case: &Case) -> Result<Self, Halt> {
        let (mut referee, mut explorer) = (Referee::exploring(case), Explorer::new());
        let mut states = IndexSet::<State, FxBuildHasher>::default();
        let mut start = Vec::new();
        explorer.explore(
            |dice| number(&mut states, referee.start(dice)?),
            |state, chance| {
                start.resize(start.len().max(state + 1), 0.0);
                start[state] += chance;
            },
        )?;

        let mut machine = Self { depths: vec![0; start.len()], start, moves: Vec::new() };
        let mut count = 0;
        while let Some(from) = states.get_index(machine.moves.len()).cloned() {
            let (depth, mut moves) = (machine.depths[machine.moves.len()], Vec::new());
            if depth < case.attacks {
                let explored = explorer.explore(
                    |dice| {
                        let mut state = from.clone();
                        let (attacker, outcome) = referee.attack(&mut state, dice)?;
                        Ok((attacker as u16, outcome, number(&mut states, state)? as u32))
                    },
                    |(attacker, outcome, next), chance| moves.push(Move { chance, next, attacker, outcome }),
                );
                match explored {
                    // Each attacker's branches were few enough once, so it is their states that used up the budget.
                    Err(Halt::Branches) if machine.moves.len() > case.attackers.len() => return Err(Halt::States),
                    other => other?,
                }
            }
            count += moves.len();
            if count > Self::MOST_MOVES {
                return Err(Halt::States);
            }
            machine.depths.resize(states.len(), depth + 1);
            machine.moves.push(merged(moves, |step| ((step.attacker, step.outcome, step.next), &mut step.chance)));
        }
        Ok(machine)
    }

    pub fn states(&self) -> usize {
        self.moves.len()
    }

    /// The machine in a form that is equal only for equal machines.
    pub fn as_words(&self) -> Vec<u64> {
        let mut words = vec![self.start.len() as u64];
        words.extend(self.start.iter().map(|chance| chance.to_bits()));
        for moves in &self.moves {
            words.push(moves.len() as u64);
            for Move { chance, next, attacker, outcome } in moves {
                words.extend([chance.to_bits(), u64::from(*next) << 32 | u64::from(*attacker) << 8 | *outcome as u64]);
            }
        }
        words
    }

    /// Whether some attack of a fight can end this way.
    pub fn can_give(&self, outcome: Outcome) -> bool {
        self.moves.iter().flatten().any(|step| step.outcome == outcome)
    }
}

fn number(states: &mut IndexSet<State, FxBuildHasher>, state: State) -> Result<usize, Halt> {
    Some(states.insert_full(state).0).filter(|number| *number < Machine::MOST_STATES).ok_or(Halt::States)
}

/// Sorts items by their key, and adds up the chances of those that share one.
pub(crate) fn merged<T: Copy, K: Ord>(mut items: Vec<T>, parts: impl Fn(&mut T) -> (K, &mut f64)) -> Vec<T> {
    items.sort_by_key(|item| parts(&mut item.clone()).0);
    items.dedup_by(|later, earlier| {
        let ((later_key, later), (earlier_key, earlier)) = (parts(later), parts(earlier));
        if later_key == earlier_key {
            *earlier += *later;
        }
        later_key == earlier_key
    });
    items
}
