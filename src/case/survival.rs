//! Damage, health and regeneration.

use crate::budget::Budget;
use crate::dice::{Dice, Die, Distribution};
use crate::input::Multiplier;
use crate::outcome::Outcome;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Survival {
    pub health: i64,
    pub regen: i64,
    weapons: Vec<Weapon>,
    /// Each attacker's place in `weapons`, if it deals damage.
    wielded: Vec<Option<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weapon {
    pub damage: Die,
    pub crit_multiplier: Multiplier,
}

/// A weapon's hit or its crit, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Blow(pub u16);

impl Survival {
    pub fn new(health: i64, regen: i64, armed: impl IntoIterator<Item = Option<Weapon>>) -> Self {
        let mut weapons = Vec::new();
        let mut place_of = |weapon: Weapon| {
            weapons.iter().position(|known| *known == weapon).unwrap_or_else(|| {
                weapons.push(weapon);
                weapons.len() - 1
            })
        };
        let wielded = armed.into_iter().map(|weapon| weapon.map(&mut place_of)).collect();
        Self { health, regen, weapons, wielded }
    }

    pub fn weapon(&self, attacker: usize) -> Option<&Weapon> {
        self.wielded[attacker].map(|weapon| &self.weapons[weapon])
    }

    /// The blow that an attack deals, if it deals any.
    pub fn blow(&self, attacker: usize, outcome: Outcome) -> Option<Blow> {
        let weapon = self.wielded[attacker].filter(|_| outcome.lands())?;
        Some(Blow(2 * weapon as u16 + u16::from(outcome == Outcome::Crit)))
    }

    pub fn roll(&self, blow: Blow, dice: &mut dyn Dice) -> i64 {
        self.damage(blow, dice.roll("damage", &self.weapons[usize::from(blow.0 / 2)].damage))
    }

    fn damage(&self, blow: Blow, rolled: i64) -> i64 {
        let (weapon, crit) = (&self.weapons[usize::from(blow.0 / 2)], blow.0 % 2 == 1);
        if crit { weapon.crit_multiplier.times(rolled.max(0)) } else { rolled.max(0) }
    }

    /// The damage of each blow, with all that is sure to kill counted as `health`. `None` if that costs too much.
    pub fn damages(&self, budget: &mut Budget) -> Option<Vec<Distribution>> {
        let mut damages = Vec::new();
        for weapon in &self.weapons {
            let rolls = Distribution::of(&weapon.damage, budget)?;
            for blow in [0, 1].map(|crit| Blow(damages.len() as u16 + crit)) {
                let dealt =
                    rolls.0.iter().map(|&(rolled, chance)| (self.damage(blow, rolled).min(self.health), chance));
                damages.push(Distribution::gathered(dealt));
            }
        }
        Some(damages)
    }

    /// Health after so many attacks' regeneration.
    #[inline(always)]
    pub fn healed(&self, health: i64, attacks: u32) -> i64 {
        (health + self.regen * i64::from(attacks)).min(self.health)
    }
}

/// The defender's health during a fight. The dead have 0 or less, as have those with no health to lose.
pub(crate) struct Health(i64);

/// What an attack did to a living defender.
#[derive(Clone, Copy)]
pub(crate) struct Wound {
    pub damage: Option<i64>,
    pub before: i64,
    /// With the healing that follows the attack.
    pub after: i64,
}

impl Wound {
    pub fn kills(self) -> bool {
        self.after <= 0
    }
}

impl Health {
    pub fn of(survival: Option<&Survival>) -> Self {
        Self(survival.map_or(0, |survival| survival.health))
    }

    /// Throws the attack's damage, takes it off, and heals a survivor.
    pub fn suffer(
        &mut self,
        survival: Option<&Survival>,
        attacker: usize,
        outcome: Outcome,
        dice: &mut dyn Dice,
    ) -> Option<Wound> {
        let (survival, before) = (survival.filter(|_| self.0 > 0)?, self.0);
        let damage = survival.blow(attacker, outcome).map(|blow| survival.roll(blow, dice));
        let struck = before - damage.unwrap_or(0);
        self.0 = if struck > 0 { survival.healed(struck, 1) } else { struck };
        Some(Wound { damage, before, after: self.0 })
    }
}
