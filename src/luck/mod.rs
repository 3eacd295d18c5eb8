//! Luck mechanisms: each decides whether a check with chance p passes.

mod bag;
mod entropy;
mod independent;
mod named;
mod pity;
mod prd;
mod script;
mod streakbreaker;
mod true_hit;

pub(crate) use named::{Mechanism, NamedLuck};
pub(crate) use script::STARTER as LUCK_STARTER;

use crate::common::error::Result;
use crate::dice::{Dice, Halt};
use crate::input::{Field, Table};
use crate::model::battle::LuckHolder;
use crate::rules::Memory;

/// A kind's place gives it its colour in charts, so a new one goes last.
pub(crate) const KINDS: &[LuckKind] =
    &[independent::KIND, entropy::KIND, prd::KIND, bag::KIND, streakbreaker::KIND, pity::KIND, true_hit::KIND];

/// What luck remembers during a fight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LuckState {
    /// Such as the entropy value. Each built-in mechanism gives them its own meaning.
    numbers: [u64; 3],
    /// A script's `this`.
    memory: Memory,
}

impl From<[u64; 3]> for LuckState {
    fn from(numbers: [u64; 3]) -> Self {
        Self { numbers, memory: Memory::Nothing }
    }
}

impl LuckState {
    /// Roughly how many values it holds.
    pub fn size(&self) -> usize {
        1 + self.memory.size()
    }
}

/// A check's chance, with what a luck works out only once for each chance.
#[derive(Clone, Default)]
pub(crate) struct PreparedCheck {
    chance: f64,
    /// What each try adds to the chance.
    step: f64,
    /// The chance of each number of failures with which a fight starts.
    spread: Vec<f64>,
}

impl PreparedCheck {
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Roughly how many values it holds.
    pub fn size(&self) -> usize {
        4 + self.spread.len()
    }
}

/// Counts and chances this close to a whole number are that number, so that rounding cannot change what is possible.
const ROUNDING: f64 = 1e-9;

#[derive(Debug)]
pub(crate) struct LuckKind {
    pub name: &'static str,
    pub about: &'static str,
    pub options: &'static [Field],
    pub build: fn(&Table) -> Result<Box<dyn Luck>>,
}

pub(crate) trait Luck: Send + Sync {
    /// The state at the start of a fight.
    fn start(&self, _dice: &mut dyn Dice) -> Result<LuckState, Halt> {
        Ok([0; 3].into())
    }

    /// Gets ready for checks of this chance, or refuses it.
    fn prepare(&self, p: f64) -> Result<PreparedCheck> {
        Ok(PreparedCheck { chance: p, ..PreparedCheck::default() })
    }

    fn check(&self, prepared: &PreparedCheck, state: &mut LuckState, dice: &mut dyn Dice) -> Result<bool, Halt>;

    /// Whether it has just been made to forget the fight so far.
    fn is_reset(&self, _state: &LuckState) -> bool {
        false
    }

    /// Its state, where that is one number.
    fn number(&self, _state: &LuckState) -> Option<f64> {
        None
    }

    /// Whether it leaves the rule's own dice alone.
    fn is_independent(&self) -> bool {
        false
    }

    /// Who keeps its state in a battle, unless the matchup says.
    fn usual_holder(&self) -> LuckHolder {
        LuckHolder::Attacker
    }

    /// What can be done about a case with too many states.
    fn state_advice(&self) -> Option<&'static str> {
        Some("A luck with a smaller state, such as a smaller bag or fewer steps, makes fewer.")
    }

    /// The options that it was given and has not read so far.
    fn unread(&self) -> Vec<String> {
        Vec::new()
    }

    /// The notes that only playing it can show.
    fn runtime_notes(&self) -> Vec<String> {
        Vec::new()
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

/// A check whose chance rises with each failure in a row, until it is certain, at try `cap` at the latest.
fn rising_check(chance: f64, cap: Option<i64>, failures: &mut u64, dice: &mut dyn Dice) -> bool {
    let is_capped = cap.is_some_and(|cap| *failures + 1 >= cap as u64);
    let chance = if is_capped || chance >= 1.0 - ROUNDING { 1.0 } else { chance };
    dice.remark(format_args!("try {}{}", *failures + 1, if chance == 1.0 { " (100%)" } else { "" }));
    let passed = dice.chance("check", chance);
    *failures = if passed { 0 } else { *failures + 1 };
    passed
}
