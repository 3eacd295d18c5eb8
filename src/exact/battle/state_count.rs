//! Finding out quickly that a battle has too many states, by how seldom a few battles meet the same one twice.

use rustc_hash::FxHashMap;

use crate::battle::{Battle, Player, State, StateSet};
use crate::common::budget::Budget;
use crate::dice::{Halt, RealDice};
use crate::model::side::{PerSide, Side};

const FIRST_STEPS: usize = 1_000;
const MOST_STEPS: usize = 64_000;
const WORK_PER_STEP: u64 = 200;
/// The estimate sees only the likely states, and a battle has at least so many times as many in all.
const UNLIKELY_STATES: f64 = 3.0;

pub(super) fn is_too_large(
    battle: &Battle,
    player: &mut Player,
    most_states: usize,
    budget: &mut Budget,
) -> Result<bool, Halt> {
    let mut sample = StateSample::new(battle, *budget);
    player.restart();
    for steps in (0..).map(|times| FIRST_STEPS << (2 * times)).take_while(|steps| *steps <= MOST_STEPS) {
        sample.play(player, steps, budget)?;
        let estimate = UNLIKELY_STATES * chao1(sample.visits.iter());
        if estimate > most_states as f64 {
            return Ok(true);
        } else if estimate < 5.0 * steps as f64 {
            return Ok(false);
        }
    }
    let states = sample.states_by_sides(player);
    Ok(states > most_states as f64 || states * sample.work_per_state(player)? > budget.0 as f64)
}

/// The states that some battles went through.
struct StateSample<'a> {
    battle: &'a Battle,
    dice: RealDice,
    states: StateSet,
    visits: Vec<u32>,
    steps: usize,
    /// Of the battle that is being played.
    length: usize,
}

impl<'a> StateSample<'a> {
    fn new(battle: &'a Battle, budget: Budget) -> Self {
        let (dice, states) = (RealDice(battle.streams.apart().samples()), StateSet::new(battle, usize::MAX, budget));
        Self { battle, dice, states, visits: Vec::new(), steps: 0, length: 0 }
    }

    /// Goes on until it has so many steps in all.
    fn play(&mut self, player: &mut Player, steps: usize, budget: &mut Budget) -> Result<(), Halt> {
        let units = self.battle.lineups.all().len();
        while self.steps < steps {
            let worked = player.cache.work();
            player.step(self.battle, &mut self.dice, &mut ())?;
            budget.spend(WORK_PER_STEP + 15 * units as u64 + player.cache.work() - worked).ok_or(Halt::Branches)?;
            self.count(&player.state)?;
            // A battle that goes on for long must not be the only one that is seen.
            if player.state.is_over() || self.length == 100 * units {
                player.restart();
                self.length = 0;
            }
        }
        Ok(())
    }

    fn count(&mut self, state: &State) -> Result<(), Halt> {
        let number = self.states.number_of(self.battle, state)? as usize;
        self.visits.resize(self.states.len(), 0);
        self.visits[number] += 1;
        (self.steps, self.length) = (self.steps + 1, self.length + 1);
        Ok(())
    }

    /// The visits to each list of a side's healths.
    fn visits_by_healths(&self, player: &mut Player) -> PerSide<FxHashMap<Vec<i64>, u32>> {
        let mut by_healths = PerSide::<FxHashMap<_, _>>::default();
        for (number, visits) in (0..).zip(&self.visits) {
            self.states.load(number, self.battle, player);
            for side in Side::BOTH {
                let healths = self.battle.lineups.of(side).map(|unit| player.state.health(unit)).collect();
                *by_healths[side].entry(healths).or_default() += visits;
            }
        }
        by_healths
    }

    /// Where states are many, nearly any healths of one side can meet any of the other's, at the turn of any who lives.
    /// A sample covers one side's far better than it does the pairs.
    fn states_by_sides(&self, player: &mut Player) -> f64 {
        let (lineups, visits) = (&self.battle.lineups, self.visits_by_healths(player));
        let takes_turns = |(unit, health): &(u16, &i64)| **health > 0 && lineups.kind(*unit).profile.rounds > 0;
        let mean_turns = Side::BOTH.map(|side| {
            let turns = visits[side].keys().map(|healths| lineups.of(side).zip(healths).filter(takes_turns).count());
            turns.sum::<usize>() as f64 / visits[side].len() as f64
        });
        visits.iter().map(|visits| chao1(visits.values())).product::<f64>() * mean_turns.iter().sum::<f64>()
    }

    /// Of finding a state's steps, and of moving chances along them.
    fn work_per_state(&mut self, player: &mut Player) -> Result<f64, Halt> {
        const STATES: u32 = 200;
        const WITH_FLOW: f64 = 1.3;
        let (before, known) = (self.states.budget().0, self.states.len() as u32);
        // The states that were found last are the most like those not found.
        for number in known.saturating_sub(STATES)..known {
            self.states.load(number, self.battle, player);
            self.states.steps_from_loaded::<()>(self.battle, player)?;
        }
        Ok(WITH_FLOW * (before - self.states.budget().0) as f64 / f64::from(STATES))
    }
}

/// Chao's lower bound on the number of classes, from those that were seen once and twice.
fn chao1<'a>(visits: impl ExactSizeIterator<Item = &'a u32> + Clone) -> f64 {
    let [once, twice] = [1, 2].map(|times| visits.clone().filter(|own| **own == times).count() as f64);
    visits.len() as f64 + once * (once - 1.0) / (2.0 * (twice + 1.0))
}
