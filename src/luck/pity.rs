//! A bonus that grows with each failure in a row.

use super::{Luck, LuckKind, LuckState, rising_check};
use crate::dice::Dice;
use crate::error::Result;
use crate::input::{Chance, Fields, fields};

pub const KIND: LuckKind = LuckKind {
    name: "pity",
    about: "each miss in a row adds to the next chance",
    options: Pity::FIELDS,
    build: |options| Ok(Box::new(Pity::read(options)?)),
};

fields! {
    struct Pity {
        /// What each failure in a row adds to the chance.
        bonus: Chance = "10%",
    }
}

impl Luck for Pity {
    fn check(&self, p: f64, state: &mut LuckState, dice: &mut dyn Dice) -> Result<bool> {
        Ok(rising_check(p + self.bonus.0 * state[0] as f64, state, dice))
    }
}
