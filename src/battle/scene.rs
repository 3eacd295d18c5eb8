//! Turns what a rule asks of a scene into queries and effects, which are then either applied or recorded.

use super::definition::Battle;
use super::effect::{Effect, Roles, SceneQuery, unit_of};
use super::profile::Profile;
use super::values::Values;
use crate::common::error::Result;
use crate::dice::{Dice, Die, Halt};
use crate::model::outcome::Outcome;
use crate::model::side::Side;
use crate::rules::{AttackResult, BattleScene, Memory, Rank, Scene, Who};

pub(super) trait Backend {
    fn values(&mut self) -> &mut Values;

    fn read(&mut self, query: SceneQuery, roles: Roles) -> u64;

    fn apply(&mut self, effect: Effect, roles: Roles);

    fn strike(&mut self, by: u16, foe: Option<u16>, dice: &mut dyn Dice) -> Result<Option<Outcome>, Halt>;
}

/// A function of the rule's that is no attack.
#[derive(Clone, Copy)]
pub(super) enum Call {
    Enter,
    Start,
    Turn,
}

pub(super) struct CallScene<'a> {
    pub battle: &'a Battle,
    pub roles: Roles,
    pub backend: &'a mut dyn Backend,
}

impl CallScene<'_> {
    pub fn call(&mut self, call: Call, dice: &mut dyn Dice) -> Result<(), Halt> {
        let (rule, kinds) = (&self.battle.rule, self.kinds());
        match call {
            Call::Enter => rule.enter(kinds[0], self, dice),
            Call::Start => rule.start(kinds, self, dice).map(|memory| self.remember(Who::Attacker, memory)),
            Call::Turn => rule.turn(self.roles[0], self, dice),
        }
    }

    /// An attack up to its blow, which is not yet thrown.
    pub fn attack(&mut self, dice: &mut dyn Dice) -> Result<(Outcome, Option<Die>), Halt> {
        let traits = &self.battle.traits;
        let holder = if traits.end_round.is_some() { Who::Defender } else { Who::Attacker };
        let number = if traits.has_memory { self.read(SceneQuery::Memory(holder)) } else { 0 };
        let before = self.backend.values().memory(number as u32);
        let mut memory = before.clone();
        let result = self.battle.rule.attack(self.kinds(), &mut memory, self, dice)?;
        dice.spend_work(memory.size() as u64 * Memory::WORK_PER_VALUE);
        if memory != before {
            self.remember(holder, memory);
        }
        Ok((result.outcome, self.blow(&result)?))
    }

    /// By the two units' fields as they stand.
    pub fn blow(&mut self, result: &AttackResult) -> Result<Option<Die>> {
        if !self.battle.profiles.blows_can_change() {
            let [attacker, defender] = self.kinds().map(|kind| &self.battle.lineups.kinds[kind].profile);
            return Ok(attacker.blow(result, defender));
        }
        Ok(self.profile(Who::Attacker)?.blow(result, &self.profile(Who::Defender)?))
    }

    fn profile(&mut self, who: Who) -> Result<Profile> {
        let fields = &self.battle.profiles.fields;
        let stats = Vec::from_iter(fields.iter().map(|(slot, _)| self.read(SceneQuery::Stat(who, *slot)) as u32));
        let (kind, values, mut stats) = (self.kind_of(who), self.backend.values(), stats.into_iter());
        let number = values.number_of_profile(self.battle, kind, |_| stats.next().unwrap_or_default())?;
        Ok(values.profile(number).clone())
    }

    fn remember(&mut self, who: Who, memory: Memory) {
        let value = self.backend.values().number_of_memory(memory);
        self.backend.apply(Effect::Remember { who, value }, self.roles);
    }

    fn kinds(&self) -> [usize; 2] {
        self.roles.map(|unit| self.battle.lineups.kind_of(unit))
    }

    fn kind_of(&self, who: Who) -> usize {
        self.battle.lineups.kind_of(unit_of(who, self.roles))
    }

    fn read(&mut self, query: SceneQuery) -> u64 {
        self.backend.read(query, self.roles)
    }
}

impl Scene for CallScene<'_> {
    fn slot_of(&self, name: &str) -> Option<usize> {
        self.battle.traits.changeable.iter().position(|own| own == name)
    }

    fn stat(&mut self, who: Who, slot: usize) -> Option<Memory> {
        let number = self.read(SceneQuery::Stat(who, slot as u16));
        self.backend.values().get(number as u32).cloned()
    }

    fn set_stat(&mut self, who: Who, slot: usize, value: Option<Memory>) -> Result<(), String> {
        let (slot, value) = (slot as u16, self.backend.values().number_of(value));
        if self.battle.profiles.has_slot(slot) {
            let (kind, alone) = (self.kind_of(who), |own| if own == slot { value } else { 0 });
            let checked = self.backend.values().number_of_profile(self.battle, kind, alone);
            checked.map_err(|error| error.message_with_help())?;
        }
        self.backend.apply(Effect::SetStat { who, slot, value }, self.roles);
        Ok(())
    }

    fn health(&mut self, who: Who) -> Option<i64> {
        let health = &self.battle.lineups.kinds[self.kind_of(who)].health;
        Some(if health.is_fixed() { health.low.max(1) } else { self.read(SceneQuery::FullHealth(who)) as i64 })
    }

    fn health_left(&mut self, who: Who, cap: i64) -> Option<i64> {
        Some(self.read(SceneQuery::HealthLeft { who, cap, after: Box::default() }) as i64)
    }

    fn battle(&mut self) -> Option<&mut dyn BattleScene> {
        Some(self)
    }
}

impl BattleScene for CallScene<'_> {
    fn round(&mut self) -> u64 {
        self.read(SceneQuery::Round)
    }

    fn living(&mut self, side: Side, only_first: bool) -> Vec<u16> {
        if only_first {
            return Vec::from_iter((self.read(SceneQuery::FirstLiving(side)) as u16).checked_sub(1));
        }
        let mut living = Vec::new();
        for first in self.battle.lineups.of(side).step_by(64) {
            let bits = self.read(SceneQuery::Living(first));
            living.extend((0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| first + bit));
        }
        living
    }

    fn rank(&mut self, rank: Rank, units: &[Who]) -> Option<usize> {
        let ends_with = |side: &Side| {
            let own = self.battle.lineups.of(*side);
            let last = own.clone().skip(own.len().saturating_sub(units.len()));
            !units.is_empty() && last.map(Who::Unit).eq(units.iter().copied())
        };
        let side = Side::BOTH.into_iter().find(ends_with);
        (self.read(SceneQuery::FirstBy { rank, units: units.into(), side, after: Box::default() }) as usize)
            .checked_sub(1)
    }

    fn hurt(&mut self, who: Who, amount: i64) {
        if amount > 0 {
            self.backend.apply(Effect::Hurt(who, amount), self.roles);
        }
    }

    fn heal(&mut self, who: Who, amount: i64) {
        if amount > 0 {
            self.backend.apply(Effect::Heal(who, amount), self.roles);
        }
    }

    fn strike(&mut self, by: u16, foe: Option<u16>, dice: &mut dyn Dice) -> Result<Option<Outcome>, Halt> {
        self.backend.strike(by, foe, dice)
    }
}
