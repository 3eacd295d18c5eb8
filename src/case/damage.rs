//! The blow that an attack deals. It stays a die, not yet thrown, until an engine needs its value.

use std::borrow::Cow;

use crate::dice::{Die, Operator};
use crate::input::Multiplier;
use crate::model::outcome::Outcome;
use crate::model::side::{PerSide, Side};
use crate::rules::{AttackResult, Changes, Rule};

pub(crate) struct Damage {
    /// Each attacker's, in order.
    pub weapons: Vec<Weapon>,
    pub soak: Option<Die>,
}

/// What an attack deals, after soak, where the rule does not decide it.
#[derive(Clone, Default)]
pub(crate) struct Weapon {
    pub hit: Option<Die>,
    pub crit: Option<Die>,
    graze: Option<Die>,
    /// The `damage`, `crit_damage` and `crit_multiplier` that it was made from.
    given: Option<(Option<Die>, Option<Die>, Multiplier)>,
}

impl Weapon {
    pub fn new(damage: Option<Die>, crit_damage: Option<Die>, crit_multiplier: Multiplier, soak: Option<&Die>) -> Self {
        let given = Some((damage.clone(), crit_damage.clone(), crit_multiplier));
        let crit = crit_damage.or_else(|| Some(damage.clone()?.scaled(crit_multiplier)));
        let graze = damage.clone().map(|damage| damage / 2);
        let [hit, crit, graze] = [damage, crit, graze].map(|blow| Some(soaked(blow?, soak)));
        Self { hit, crit, graze, given }
    }
}

fn soaked(blow: Die, soak: Option<&Die>) -> Die {
    let less = |blow: Die, soak: &Die| blow.combine(Operator::Subtract, soak.clone().at_least_zero());
    soak.into_iter().fold(blow, less).at_least_zero()
}

impl Damage {
    pub fn blow<'a>(&'a self, attacker: usize, result: &AttackResult) -> Option<Cow<'a, Die>> {
        let weapon = &self.weapons[attacker];
        let blow = match (&result.dealt, result.outcome) {
            (Some(dealt), _) => return Some(Cow::Owned(soaked(dealt.clone(), self.soak.as_ref()))),
            (None, Outcome::Hit) => &weapon.hit,
            (None, Outcome::Crit) => &weapon.crit,
            (None, Outcome::Graze) => &weapon.graze,
            (None, _) => &None,
        };
        blow.as_ref().map(Cow::Borrowed)
    }

    /// The same, by the fields as they stand.
    pub(super) fn blow_as_changed(
        &self,
        attacker: usize,
        result: &AttackResult,
        stats: &PerSide<Changes>,
        rule: &dyn Rule,
    ) -> Option<Cow<'_, Die>> {
        match self.changed(attacker, stats, rule) {
            Some(changed) => changed.blow(0, result).map(|blow| Cow::Owned(blow.into_owned())),
            None => self.blow(attacker, result),
        }
    }

    /// One attacker's damage, if the rule has changed a field that goes into it.
    fn changed(&self, attacker: usize, stats: &PerSide<Changes>, rule: &dyn Rule) -> Option<Self> {
        let die = |side: Side, name| stats[side].field::<Die>(name).filter(|_| !rule.takes_over(name));
        let (damage, crit_damage) = (die(Side::Attacker, "damage"), die(Side::Attacker, "crit_damage"));
        let (multiplier, soak) = (stats[Side::Attacker].field("crit_multiplier"), die(Side::Defender, "soak"));
        if damage.is_none() && crit_damage.is_none() && multiplier.is_none() && soak.is_none() {
            return None;
        }
        let (given_damage, given_crit_damage, given_multiplier) = self.weapons[attacker].given.clone()?;
        let (damage, crit_damage) = (damage.or(given_damage), crit_damage.or(given_crit_damage));
        let soak = soak.or_else(|| self.soak.clone());
        let weapon = Weapon::new(damage, crit_damage, multiplier.unwrap_or(given_multiplier), soak.as_ref());
        Some(Self { weapons: vec![weapon], soak })
    }
}
