//! Plain dice.

use super::{Luck, LuckKind, LuckState};
use crate::dice::Dice;
use crate::error::Result;

pub const KIND: LuckKind = LuckKind {
    name: "independent",
    about: "plain dice: every attack is rolled afresh",
    options: &[],
    build: |_| Ok(Box::new(Independent)),
};

struct Independent;

impl Luck for Independent {
    fn check(&self, p: f64, _: &mut LuckState, dice: &mut dyn Dice) -> Result<bool> {
        Ok(dice.chance("check", p))
    }

    fn is_independent(&self) -> bool {
        true
    }
}
