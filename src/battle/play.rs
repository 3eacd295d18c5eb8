//! Playing a battle step by step. A step is one attack at most, unless a script's turn runs on real dice.

use super::cache::CallCache;
use super::definition::Battle;
use super::event::{Event, Observer};
use super::scene::Call;
use super::state::{Phase, State};
use crate::common::limits;
use crate::dice::{Dice, Die, Halt};
use crate::model::battle::TurnOrder;
use crate::model::side::Side;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlayMethod {
    /// The rule runs only to work out what the cache lacks. A step halts if that has too many branches.
    Cached,
    /// The rule throws its own dice, except where luck needs its odds.
    RealDice,
}

/// All that playing a battle changes. It is used for one battle after another.
pub(crate) struct Player {
    pub method: PlayMethod,
    pub cache: CallCache,
    pub state: State,
    pub(super) first: State,
    opening: Vec<OpeningStep>,
}

#[derive(Clone, Copy)]
enum OpeningStep {
    ThrowHealth(u16),
    Call(Call, u16),
    Order,
}

/// One step's view of a [`Player`].
pub(super) struct Play<'a, O> {
    pub battle: &'a Battle,
    pub method: PlayMethod,
    pub cache: &'a mut CallCache,
    pub state: &'a mut State,
    pub observer: &'a mut O,
}

impl Player {
    pub fn new(battle: &Battle, method: PlayMethod, cache: CallCache) -> Self {
        let (lineups, traits) = (&battle.lineups, &battle.traits);
        let thrown = lineups.all().filter(|unit| !lineups.kind(*unit).health.is_fixed());
        let entering = lineups.all().filter(|_| traits.has_enter);
        let starting = lineups.all().filter(|_| traits.has_memory && traits.end_round.is_none());
        let opening = (thrown.map(OpeningStep::ThrowHealth))
            .chain(entering.map(|unit| OpeningStep::Call(Call::Enter, unit)))
            .chain(starting.map(|unit| OpeningStep::Call(Call::Start, unit)))
            .chain([OpeningStep::Order]);
        Self { method, cache, state: State::first(battle), first: State::first(battle), opening: opening.collect() }
    }

    /// Begins another battle.
    pub fn restart(&mut self) {
        self.state.copy_from(&self.first);
    }

    /// The battle must not be over.
    #[inline(always)]
    pub fn step(&mut self, battle: &Battle, dice: &mut dyn Dice, observer: &mut impl Observer) -> Result<(), Halt> {
        let Self { method, cache, state, opening, .. } = self;
        let mut play = Play { battle, method: *method, cache, state, observer };
        match play.state.clock.phase {
            Phase::Turn => {}
            Phase::RoundStart => {
                if !play.begin_next_turn() {
                    return Ok(());
                }
            }
            Phase::Opening(done) => {
                let is_last = usize::from(done) + 1 == opening.len();
                play.state.clock.phase = if is_last { Phase::RoundStart } else { Phase::Opening(done + 1) };
                return play.open(opening[usize::from(done)], dice);
            }
            Phase::Over => return Ok(()),
        }
        play.act(dice)
    }

    /// Empties the cache if it has grown past so many bytes, which it can between turns. That changes no battle.
    #[inline(always)]
    pub fn limit_memory(&mut self, battle: &Battle, bytes: usize) {
        if self.cache.bytes() > bytes && self.state.clock.is_between_turns() {
            self.cache.clear(battle, &mut self.state);
        }
    }
}

impl<O: Observer> Play<'_, O> {
    fn open(&mut self, step: OpeningStep, dice: &mut dyn Dice) -> Result<(), Halt> {
        let lineups = &self.battle.lineups;
        match step {
            OpeningStep::ThrowHealth(unit) => {
                let health = dice.roll("health", &lineups.kind(unit).health).clamp(1, limits::STAT);
                self.state.unit_mut(unit).full = health;
                self.state.set_health(self.battle, unit, health);
                self.observer.see(Event::HealthThrown(unit), self.state);
            }
            OpeningStep::Call(call, unit) => {
                let first_foe = lineups.of(lineups.side(unit).other()).start;
                self.call(call, [unit, first_foe], None, dice)?;
            }
            OpeningStep::Order => self.order(dice),
        }
        Ok(())
    }

    fn order(&mut self, dice: &mut dyn Dice) {
        let (state, values) = (&mut *self.state, &self.cache.values);
        match self.battle.order {
            TurnOrder::AttackerFirst | TurnOrder::DefenderFirst | TurnOrder::Together => return,
            TurnOrder::Speed => {
                for unit in state.order.drain(..) {
                    let own = &mut state.units[usize::from(unit)];
                    own.due = values.profile(own.profile).period.unwrap_or(own.due);
                }
                return state.reschedule(self.battle);
            }
            TurnOrder::Coin if dice.chance("the attacker wins the toss", 0.5) => {}
            TurnOrder::Coin => {
                let attackers = state.order.partition_point(|unit| self.battle.lineups.side(*unit) == Side::Attacker);
                state.order.rotate_left(attackers);
            }
            TurnOrder::Initiative => {
                const LAST: &Die = &Die::fixed(-limits::DIE_VALUE);
                let die = |unit: &u16| values.profile(state.unit(*unit).profile).initiative.as_ref().unwrap_or(LAST);
                let places = dice.rank("initiative", &Vec::from_iter(state.order.iter().map(die)));
                state.order = places.into_iter().map(|place| state.order[place]).collect();
            }
        }
        self.observer.see(Event::Ordered(&state.order), state);
    }
}
