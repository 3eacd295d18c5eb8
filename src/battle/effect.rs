//! What a rule can ask of a battle's state, and what it can do to it.

use super::definition::Battle;
use super::state::{State, rank_key};
use crate::model::side::Side;
use crate::rules::{Rank, Who};

/// The units that a call knows as the attacker and as the defender. In a turn, both are the unit whose turn it is.
pub(super) type Roles = [u16; 2];

#[inline(always)]
pub(super) fn unit_of(who: Who, roles: Roles) -> u16 {
    match who {
        Who::Attacker => roles[0],
        Who::Defender => roles[1],
        Who::Unit(unit) => unit,
    }
}

/// Values are given by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    SetStat { who: Who, slot: u16, value: u32 },
    Remember { who: Who, value: u32 },
    Hurt(Who, i64),
    Heal(Who, i64),
}

/// A question with a number for its answer. `after` holds effects to reckon with, which have not been applied yet.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum SceneQuery {
    Stat(Who, u16),
    Memory(Who),
    FullHealth(Who),
    HealthLeft {
        who: Who,
        cap: i64,
        after: Box<[Effect]>,
    },
    /// The place of the one that ranks first, from 1. `side` is there if they are the last units of that side.
    FirstBy {
        rank: Rank,
        units: Box<[Who]>,
        side: Option<Side>,
        after: Box<[Effect]>,
    },
    /// Its number plus 1.
    FirstLiving(Side),
    /// A bit for each of 64 units from this one on.
    Living(u16),
    Round,
}

impl SceneQuery {
    #[inline(always)]
    pub fn answer(&self, battle: &Battle, state: &State, roles: Roles) -> u64 {
        let unit = |who: &Who| unit_of(*who, roles);
        match self {
            Self::Stat(who, slot) => state.stats[State::place_of_stat(battle, unit(who), *slot)].into(),
            Self::Memory(who) => state.unit(unit(who)).memory.into(),
            Self::FullHealth(who) => state.unit(unit(who)).full as u64,
            Self::HealthLeft { who, cap, after } => health_after(*who, after, state, roles).min(*cap) as u64,
            Self::FirstBy { rank, units, side: Some(side), after }
                if after.is_empty() && state.living[*side].first().is_some_and(|first| *first >= unit(&units[0])) =>
            {
                state.first_by(*rank, *side).map_or(0, |first| u64::from(first - unit(&units[0])) + 1)
            }
            Self::FirstBy { rank, units, after, .. } => {
                let keys = units.iter().map(|who| rank_key(*rank, 0, health_after(*who, after, state, roles)));
                keys.zip(1..).min().filter(|(key, _)| *key != u64::MAX).map_or(0, |(_, place)| place)
            }
            Self::FirstLiving(side) => state.living[*side].first().map_or(0, |first| u64::from(*first) + 1),
            Self::Living(first) => {
                let units = (*first..battle.lineups.of(battle.lineups.side(*first)).end).take(64);
                units.filter(|unit| state.health(*unit) > 0).map(|unit| 1 << (unit - first)).sum()
            }
            Self::Round => state.round(),
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::HealthLeft { after, .. } => 64 + 16 * after.len(),
            Self::FirstBy { units, after, .. } => 64 + 4 * units.len() + 16 * after.len(),
            _ => 64,
        }
    }
}

impl Effect {
    /// A unit's health after it. The dead stay dead.
    #[inline(always)]
    pub fn health_after(self, health: i64, full: i64) -> i64 {
        match self {
            Self::Hurt(_, amount) => (health - amount).max(0),
            Self::Heal(_, amount) if health > 0 => (health + amount).min(full),
            _ => health,
        }
    }

    /// Whose health it changes, if anyone's.
    #[inline(always)]
    pub fn whose_health(self) -> Option<Who> {
        if let Self::Hurt(who, _) | Self::Heal(who, _) = self { Some(who) } else { None }
    }
}

#[inline(always)]
fn health_after(who: Who, effects: &[Effect], state: &State, roles: Roles) -> i64 {
    let own = state.unit(unit_of(who, roles));
    let on_it = effects.iter().filter(|effect| effect.whose_health() == Some(who));
    on_it.fold(own.health, |health, effect| effect.health_after(health, own.full))
}
