//! A function's questions to the dice, as values that can be kept and asked again.

use crate::dice::{Dice, Die, Halt};

#[derive(Clone, PartialEq)]
pub(super) enum Throw {
    Roll(Die),
    Chance(f64),
    AtLeast(Die, Die),
    Pool(usize, Die),
}

/// What came of a throw: a pool's faces, or one number. True is 1.
pub(super) type ThrowResult = Vec<i64>;

pub(super) type ThrowStep = (Throw, ThrowResult);

impl Throw {
    /// It is charged whether the function is called or its answer is known, so that no figure depends on which.
    const WORK: u64 = 1_000;

    /// It fails if the dice have given this path up.
    pub fn answer(&self, dice: &mut dyn Dice) -> Result<ThrowResult, Halt> {
        let answer = match self {
            Self::Roll(die) => vec![dice.roll("roll", die)],
            Self::Chance(p) => vec![dice.chance("chance", *p).into()],
            Self::AtLeast(a, b) => vec![dice.at_least("at_least", a, b).into()],
            Self::Pool(count, die) => dice.pool(*count, die),
        };
        if dice.spend_work(Self::WORK) { Ok(answer) } else { Err(Halt::Branches) }
    }
}
