//! A one-way case, ready to be played: a rule, a luck, the attackers and the defenders.

mod damage;
mod defenders;
mod odds;
mod resolver;
mod state;
mod streams;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

pub(crate) use damage::{Damage, Weapon};
pub(crate) use defenders::{DefenderState, Defenders};
pub(crate) use resolver::{AttackResolver, Check, ResolvedAttack};
pub(crate) use state::FightState;
pub(crate) use streams::Streams;

use crate::dice::{Dice, Die};
use crate::luck::NamedLuck;
use crate::metric::Need;
use crate::model::battle::LuckHolder;
use crate::model::label::Label;
use crate::model::side::Side;
use crate::rules::{Derivation, Fighter, Rule};

pub(crate) struct Case {
    pub name: CaseName,
    /// The ruleset's name or the script's file.
    pub rules: Arc<str>,
    pub edition: Option<&'static str>,
    pub rule: Box<dyn Rule>,
    pub luck: NamedLuck,
    /// It decides which of the attacks that land are crits.
    pub crit_luck: Option<NamedLuck>,
    /// Who keeps the state of both lucks.
    pub luck_holder: LuckHolder,
    /// Each attacker's name, if it has one, in order, copies counted.
    pub attackers: Vec<Option<String>>,
    /// Each attacker's share of the attacks, if they come at random and not in turn.
    pub shares: Option<Vec<f64>>,
    /// It is there if any attack may deal damage, or the defender has health.
    pub damage: Option<Damage>,
    pub defenders: Option<Defenders>,
    pub defender_name: Option<String>,
    /// How long each attacker's attack takes, if every one says.
    pub seconds: Option<Vec<f64>>,
    pub fights: u64,
    /// Whether `fights` was asked for, and is not merely the default.
    pub fights_are_given: bool,
    pub attacks: u64,
    pub streams: Streams,
    pub derivation: Derivation,
}

/// What tells a case from the others.
#[derive(Clone, Debug)]
pub(crate) struct CaseName {
    pub number: usize,
    pub matchup: Arc<str>,
    /// The column and value of each key that its matchup sweeps.
    pub point: Vec<(Arc<str>, Label)>,
    pub luck: Arc<str>,
}

impl CaseName {
    /// Its value in a sweep column, if its matchup has that column.
    pub fn label(&self, column: &str) -> Option<&Label> {
        self.point.iter().find(|(key, _)| **key == *column).map(|(_, label)| label)
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {} ({}", self.number, self.matchup)?;
        self.point.iter().try_for_each(|(key, label)| write!(f, ", {key} = {label}"))?;
        write!(f, ", {})", self.luck)
    }
}

impl Case {
    pub fn has(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Damage => self.damage.is_some(),
            Need::Health => self.defenders.is_some(),
            Need::Battle | Need::Speed => false,
            Need::Seconds => self.seconds.is_some(),
            Need::Defenders => self.defenders.as_ref().is_some_and(|defenders| defenders.in_a_row.is_some()),
        })
    }

    /// Whether a defender may get health back.
    pub fn heals(&self) -> bool {
        self.defenders.as_ref().is_some_and(|defenders| defenders.regen > 0)
            || self.rule.changing_stats().is_some_and(|rule| rule.may_change("regen"))
    }

    /// How many states a fight keeps of each luck.
    pub fn luck_states(&self) -> usize {
        let are_own = self.luck_holder == LuckHolder::Attacker && self.lucks().any(|luck| !luck.is_independent());
        if are_own { self.attackers.len() } else { 1 }
    }

    pub fn lucks(&self) -> impl Iterator<Item = &NamedLuck> {
        [&self.luck].into_iter().chain(&self.crit_luck)
    }

    /// The keys that its scripts were given and have not read so far.
    pub fn unread(&self) -> Vec<String> {
        let options = self.luck.unread().into_iter().map(|option| format!("luck.{option}"));
        self.rule.reads().unread().into_iter().chain(options).collect()
    }

    /// The notes that only playing it can show.
    pub fn runtime_notes(&self) -> Vec<String> {
        self.rule
            .runtime_notes(&self.rule.reads().unread())
            .into_iter()
            .chain(self.lucks().flat_map(|luck| luck.runtime_notes()))
            .collect()
    }

    #[inline(always)]
    pub fn blow(&self, attack: &ResolvedAttack) -> Option<Cow<'_, Die>> {
        let damage = self.damage.as_ref()?;
        match &attack.stats {
            Some(stats) => damage.blow_as_changed(attack.attacker, &attack.result, &stats.after, &*self.rule),
            None => damage.blow(attack.attacker, &attack.result),
        }
    }

    /// Each stat that an attack changed, in words.
    pub fn changes(&self, attack: &ResolvedAttack) -> Vec<String> {
        let Some((rule, stats)) = self.rule.changing_stats().zip(attack.stats.as_ref()) else { return Vec::new() };
        let of_unit = |unit: Fighter| rule.differences(unit, &stats.before[unit.side()], &stats.after[unit.side()]);
        [Fighter::Attacker(attack.attacker), Fighter::Defender(None)].into_iter().flat_map(of_unit).collect()
    }

    /// Throws an attack's blow, if it has one, and lets the defenders suffer the attack.
    #[inline(always)]
    pub fn strike(&self, attack: &ResolvedAttack, defender: &mut DefenderState, dice: &mut dyn Dice) -> Option<i64> {
        let damage = self.blow(attack).map(|blow| dice.roll("damage", &blow));
        if let Some(defenders) = &self.defenders {
            let regen = attack.stats.as_ref().and_then(|stats| stats.after[Side::Defender].field("regen"));
            let health = defender.health_after(damage.unwrap_or(0), regen.unwrap_or(defenders.regen));
            *defender = defenders.left_with(*defender, health);
        }
        damage
    }

    /// The time that the first so many attacks take; in random order, its mean.
    pub fn time_of(&self, attacks: u64) -> Option<f64> {
        let seconds = self.seconds.as_ref()?;
        let (turns, rest) = (attacks / seconds.len() as u64, (attacks % seconds.len() as u64) as usize);
        Some(match &self.shares {
            Some(shares) => {
                attacks as f64 * shares.iter().zip(seconds).map(|(share, seconds)| share * seconds).sum::<f64>()
            }
            None => turns as f64 * seconds.iter().sum::<f64>() + seconds[..rest].iter().sum::<f64>(),
        })
    }

    /// An attacker's place in the order, and its name if it has one.
    pub fn attacker_name(&self, attacker: usize) -> String {
        let name = self.attackers[attacker].as_ref().map(|name| format!(" ({name})"));
        format!("attacker {}{}", attacker + 1, name.unwrap_or_default())
    }
}
