//! Luck mechanisms: each decides whether a check with chance p passes.

mod bag;
mod entropy;
mod independent;
mod pity;
mod prd;
mod streakbreaker;
mod true_hit;

use crate::dice::Dice;
use crate::error::Result;
use crate::input::{Field, Table};

/// A kind's place gives it its colour in charts, so a new one goes last.
pub(crate) const KINDS: &[LuckKind] =
    &[independent::KIND, entropy::KIND, prd::KIND, bag::KIND, streakbreaker::KIND, pity::KIND, true_hit::KIND];

/// What luck remembers during a fight, such as the entropy value. Each mechanism gives the numbers its own meaning.
pub(crate) type LuckState = [u64; 3];

/// Counts and chances this close to a whole number are that number, so that rounding cannot change what is possible.
const ROUNDING: f64 = 1e-9;

#[derive(Debug)]
pub(crate) struct LuckKind {
    pub name: &'static str,
    pub about: &'static str,
    pub options: &'static [Field],
    pub build: fn(&Table) -> Result<Box<dyn Luck>>,
}

impl LuckKind {
    /// Its place in [`KINDS`].
    pub fn place(&self) -> usize {
        KINDS.iter().take_while(|kind| kind.name != self.name).count()
    }
}

pub(crate) trait Luck: Send + Sync {
    /// The state at the start of a fight.
    fn start(&self, _dice: &mut dyn Dice) -> LuckState {
        LuckState::default()
    }

    /// Works out, once for each chance, the figure that [`Self::check`] is given in its place.
    fn tune(&self, p: f64) -> f64 {
        p
    }

    fn check(&self, tuned: f64, state: &mut LuckState, dice: &mut dyn Dice) -> Result<bool>;

    /// Whether it has just been made to forget the fight so far.
    fn is_reset(&self, _state: &LuckState) -> bool {
        false
    }

    /// Whether it leaves the rule's own dice alone.
    fn is_independent(&self) -> bool {
        false
    }
}

/// Rounds up with the chance of the fraction, so that the mean stays.
fn round_at_random(count: f64, dice: &mut dyn Dice) -> u64 {
    if (count - count.round()).abs() <= ROUNDING {
        count.round() as u64
    } else {
        count as u64 + u64::from(dice.chance("round up", count.fract()))
    }
}

/// A check whose chance rises with each failure in a row, until it is certain.
fn rising_check(chance: f64, [failures, ..]: &mut LuckState, dice: &mut dyn Dice) -> bool {
    let chance = if chance >= 1.0 - ROUNDING { 1.0 } else { chance };
    dice.remark(format_args!("try {}{}", *failures + 1, if chance == 1.0 { " is sure" } else { "" }));
    let passed = dice.chance("check", chance);
    *failures = if passed { 0 } else { *failures + 1 };
    passed
}
