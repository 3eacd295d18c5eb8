//! Calling the rule's `enter`, `start` and `turn`, and applying what any call does.

use super::cache::{EffectSpan, Strike};
use super::effect::{Effect, Roles, SceneQuery, unit_of};
use super::event::{Event, Observer};
use super::play::{Play, PlayMethod};
use super::scene::{Backend, Call, CallScene};
use super::state::State;
use super::values::Values;
use crate::dice::{Dice, Halt};
use crate::model::outcome::Outcome;

impl<O: Observer> Play<'_, O> {
    /// From the cache, it goes up to the next strike and gives that; `resumed` is the one before, and how that ended. On
    /// real dice, it makes its strikes itself.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        call: Call,
        roles: Roles,
        resumed: Option<(u32, Option<Outcome>)>,
        dice: &mut dyn Dice,
    ) -> Result<Option<Strike>, Halt> {
        if self.method == PlayMethod::RealDice {
            return CallScene { battle: self.battle, roles, backend: self }.call(call, dice).map(|()| None);
        }
        let segment = self.cache.find_segment(self.battle, self.state, call, roles, resumed)?.draw(dice);
        self.apply_all(segment.effects, roles);
        Ok(segment.strike)
    }

    #[inline(always)]
    pub(super) fn apply_all(&mut self, effects: EffectSpan, roles: Roles) {
        for place in effects.places() {
            self.apply(self.cache.effects[place], roles);
        }
    }
}

impl<O: Observer> Backend for Play<'_, O> {
    fn values(&mut self) -> &mut Values {
        &mut self.cache.values
    }

    fn read(&mut self, query: SceneQuery, roles: Roles) -> u64 {
        query.answer(self.battle, self.state, roles)
    }

    #[inline]
    fn apply(&mut self, effect: Effect, roles: Roles) {
        let (battle, state, values) = (self.battle, &mut *self.state, &mut self.cache.values);
        match effect {
            Effect::SetStat { who, slot, value } => {
                let unit = unit_of(who, roles);
                let before = std::mem::replace(&mut state.stats[State::place_of_stat(battle, unit, slot)], value);
                if battle.profiles.has_slot(slot) {
                    state.read_profile(battle, values, unit);
                }
                let (before, after) = (values.get(before), values.get(value));
                self.observer.see(Event::Changed { unit, slot, before, after }, state);
            }
            Effect::Remember { who, value } => state.unit_mut(unit_of(who, roles)).memory = value,
            Effect::Hurt(who, _) | Effect::Heal(who, _) => {
                let unit = unit_of(who, roles);
                let before = state.health(unit);
                if before > 0 {
                    state.set_health(battle, unit, effect.health_after(before, state.unit(unit).full));
                    let event = match effect {
                        Effect::Hurt(..) => Event::Hurt { by: roles[0], unit, before },
                        _ => Event::Healed { unit, before },
                    };
                    self.observer.see(event, state);
                }
            }
        }
    }

    fn strike(&mut self, by: u16, foe: Option<u16>, dice: &mut dyn Dice) -> Result<Option<Outcome>, Halt> {
        let mut outcome = Play::strike(self, by, foe, dice)?;
        while let Some((by, foe)) = self.state.clock.volley {
            outcome = Play::strike(self, by, Some(foe), dice)?;
        }
        Ok(outcome)
    }
}
