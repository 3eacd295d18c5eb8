//! The fields that attackers and defenders have in every game: names, copies, damage and health.

use std::fmt;

use crate::case::{Survival, Weapon};
use crate::dice::Die;
use crate::error::Result;
use crate::input::{Field, Fields, Multiplier, Table, fields};
use crate::limits;
use crate::number::grouped;
use crate::rules::Workings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    pub fn name(self) -> &'static str {
        match self {
            Self::Attacker => "attacker",
            Self::Defender => "defender",
        }
    }

    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn common_fields(self) -> &'static [Field] {
        match self {
            Self::Attacker => Attacker::FIELDS,
            Self::Defender => Defender::FIELDS,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fields! {
    struct Attacker {
        /// A name for tables and traces.
        name: Option<String>,
        /// So many copies in a row.
        count: i64 [1..=limits::ATTACKERS] = 1,
        /// With order = "random", how often each copy attacks, relative to the others.
        weight: f64 [0..] = 1,
        /// The damage of a hit.
        damage: Option<Die> [0..],
        /// A crit's damage is multiplied by this, and rounded down.
        crit_multiplier: Multiplier [0..] = 2,
    }
}

fields! {
    #[expect(dead_code, reason = "the name is for people and scripts")]
    struct Defender {
        /// A name for your own use.
        name: Option<String>,
        /// The defender dies at 0 or less. It needs `damage` on some attacker.
        health: Option<i64> [1..],
        /// Healed after every attack that does not kill.
        regen: i64 [0..] = 0,
    }
}

/// The attackers in their order, copies counted.
pub(super) struct Lineup<'a> {
    pub tables: Vec<&'a Table>,
    pub names: Vec<Option<String>>,
    weights: Vec<f64>,
    weapons: Vec<Option<Weapon>>,
}

impl<'a> Lineup<'a> {
    pub fn of(attackers: &'a [Table]) -> Result<Self> {
        let mut lineup = Self { tables: Vec::new(), names: Vec::new(), weights: Vec::new(), weapons: Vec::new() };
        for table in attackers {
            let Attacker { name, count, weight, damage, crit_multiplier } = Attacker::read(table)?;
            let total = lineup.tables.len() + count as usize;
            if total > limits::ATTACKERS as usize {
                let limit = grouped(limits::ATTACKERS);
                return Err(table.error("count", format!("there are more attackers than the limit of {limit}")));
            }
            lineup.tables.resize(total, table);
            lineup.names.resize(total, name);
            lineup.weights.resize(total, weight);
            lineup.weapons.resize(total, damage.map(|damage| Weapon { damage, crit_multiplier }));
        }
        Ok(lineup)
    }

    /// Each attacker's share of the attacks, if they come at random.
    pub fn shares(&self, random: bool, workings: &mut Workings) -> Result<Option<Vec<f64>>> {
        if !random {
            if self.tables.iter().any(|table| table.has("weight")) {
                workings.note("weight does not change who attacks, unless the matchup has order = \"random\".");
            }
            return Ok(None);
        }
        match self.weights.iter().sum::<f64>() {
            0.0 => Err(self.tables[0].error("weight", "every `weight` is 0, so nobody can attack")),
            total => Ok(Some(self.weights.iter().map(|weight| weight / total).collect())),
        }
    }

    pub fn survival(&self, defender: &Table, workings: &mut Workings) -> Result<Option<Survival>> {
        let Defender { health, regen, .. } = Defender::read(defender)?;
        let armed = self.weapons.iter().any(Option::is_some);
        match health {
            Some(health) if armed => Ok(Some(Survival::new(health, regen, self.weapons.iter().cloned()))),
            Some(_) => Err(defender
                .error("health", "`health` needs `damage` on some attacker")
                .help("give an attacker such as: damage = \"2d10+5\"")),
            None => {
                if armed || regen > 0 {
                    workings.note("No death is counted, because the defender has no health.");
                }
                Ok(None)
            }
        }
    }
}
