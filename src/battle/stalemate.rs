//! Finding out that a battle can never end.

use super::definition::Battle;
use super::play::{PlayMethod, Player};
use super::state::State;
use super::state_set::StateSet;
use crate::common::budget::Budget;
use crate::dice::Halt;

impl Player {
    /// Whether so much work shows that nobody can die from here on. The battle is left as it stands.
    pub fn is_stalemate(&mut self, battle: &Battle, budget: Budget) -> bool {
        let (method, mut now) = (std::mem::replace(&mut self.method, PlayMethod::Cached), State::default());
        now.copy_from(&self.state);
        let has_death = self.can_reach_a_death(battle, budget);
        (self.method, self.state) = (method, now);
        matches!(has_death, Ok(false))
    }

    fn can_reach_a_death(&mut self, battle: &Battle, budget: Budget) -> Result<bool, Halt> {
        let (mut states, survivors) = (StateSet::new(battle, usize::MAX, budget), self.state.survivors());
        let mut next = states.number_of(battle, &self.state)?;
        while (next as usize) < states.len() {
            states.load(next, battle, self);
            if self.state.is_over() || self.state.survivors() != survivors {
                return Ok(true);
            }
            states.steps_from_loaded::<()>(battle, self)?;
            next += 1;
        }
        Ok(false)
    }
}
