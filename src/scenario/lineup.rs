//! A case's attackers in their order, with their damage and their time, and the defender's health.

use super::sides::{
    AttackTime, Attacker, CritDamage, CritMultiplier, DamageFields, Defender, Health, Seconds, Soak, check_crit_damage,
};
use crate::case::{Damage, Defenders, Weapon};
use crate::common::error::Result;
use crate::input::{Fields, Table};
use crate::rules::{Deals, Derivation, Rule};

/// The attackers in their order, copies counted.
pub(super) struct Lineup<'a> {
    pub tables: Vec<&'a Table>,
    pub names: Vec<Option<String>>,
    weights: Vec<f64>,
}

impl<'a> Lineup<'a> {
    pub fn of(attackers: &'a [Table]) -> Result<Self> {
        let mut lineup = Self { tables: Vec::new(), names: Vec::new(), weights: Vec::new() };
        for table in attackers {
            let Attacker { name, count, weight } = Attacker::read(table)?;
            let total = lineup.tables.len() + count as usize;
            lineup.tables.resize(total, table);
            lineup.names.resize(total, name);
            lineup.weights.resize(total, weight);
        }
        Ok(lineup)
    }

    /// Each attacker's share of the attacks, if they come at random.
    pub fn shares(&self, random: bool, derivation: &mut Derivation) -> Result<Option<Vec<f64>>> {
        if !random {
            if self.tables.iter().any(|table| table.has("weight")) {
                derivation.note("weight does not change who attacks, unless the matchup has order = \"random\".");
            }
            return Ok(None);
        }
        match self.weights.iter().sum::<f64>() {
            0.0 => Err(self.tables[0].error("weight", "every `weight` is 0, so nobody can attack")),
            total => Ok(Some(self.weights.iter().map(|weight| weight / total).collect())),
        }
    }

    /// Reads each attacker's table, and that of copies once.
    fn each<T: Clone>(&self, mut read: impl FnMut(usize, &Table) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        for copies in self.tables.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            all.resize(all.len() + copies.len(), read(all.len(), copies[0])?);
        }
        Ok(all)
    }

    pub fn damage(
        &self,
        rule: &dyn Rule,
        is_script: bool,
        defender: &Table,
        derivation: &mut Derivation,
    ) -> Result<Option<Damage>> {
        let soak = if rule.takes_over("soak") { None } else { Soak::read(defender)?.soak };
        let weapons = self.each(|attacker, table| {
            if rule.deals(attacker) == Deals::Always {
                return Ok(Weapon::default());
            }
            let DamageFields { damage, crit_multiplier: CritMultiplier(crit_multiplier) } = DamageFields::read(table)?;
            let crit_damage = if rule.takes_over("crit_damage") { None } else { CritDamage::read(table)?.crit_damage };
            check_crit_damage(crit_damage.as_ref(), table)?;
            if crit_damage.is_some() && damage.is_none() && rule.deals(attacker) == Deals::Never {
                derivation.note("An attacker has crit_damage and no damage, so only its crits hurt.");
            }
            Ok(Weapon::new(damage, crit_damage, crit_multiplier, soak.as_ref()))
        })?;
        let is_armed =
            |(attacker, weapon): (usize, &Weapon)| weapon.crit.is_some() || rule.deals(attacker) != Deals::Never;
        if weapons.iter().enumerate().any(is_armed) || is_script && defender.has("health") {
            return Ok(Some(Damage { weapons, soak }));
        } else if defender.has("health") {
            let error = defender.error("health", "`health` needs `damage` on some attacker");
            return Err(error.help("give an attacker such as: damage = \"2d10+5\""));
        } else if soak.is_some() {
            derivation.note("soak changes nothing, because no attacker has damage.");
        }
        Ok(None)
    }

    pub fn seconds(&self, derivation: &mut Derivation) -> Result<Option<Vec<f64>>> {
        let seconds = self.each(|_, table| Ok(AttackTime::read(table)?.seconds.map(|Seconds(seconds)| seconds)))?;
        if seconds.contains(&None) && seconds.iter().any(Option::is_some) {
            derivation.note("There is no dps or time to kill, because not every attacker has seconds.");
        }
        Ok(seconds.into_iter().collect())
    }
}

/// `keys` is where the matchup's `defenders` would stand.
pub(super) fn defenders(
    defender: &Table,
    defenders: Option<i64>,
    keys: &Table,
    derivation: &mut Derivation,
) -> Result<Option<Defenders>> {
    let Defender { health, regen, .. } = Defender::read(defender)?;
    if health.is_none() && defenders.is_some() {
        return Err(keys
            .error("defenders", "`defenders` needs `health`")
            .help("give the defender such as: health = 10"));
    } else if health.is_none() && regen > 0 {
        derivation.note("No death is counted, because the defender has no health.");
    }
    Ok(health.map(|Health(health)| Defenders { health, regen, in_a_row: defenders.map(|defenders| defenders as u32) }))
}
