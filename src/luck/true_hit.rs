//! The formulas by which Fire Emblem games make a shown chance kinder than it reads.

use std::f64::consts::PI;

use super::{Luck, LuckKind, LuckState, PreparedCheck, ROUNDING};
use crate::common::error::Result;
use crate::dice::{Dice, Die, Halt};
use crate::input::{Fields, fields, named};

pub const KIND: LuckKind = LuckKind {
    name: "true_hit",
    about: "Fire Emblem, The Binding Blade to Awakening and Three Houses: two rolls push chances away from 50%",
    options: TrueHitOptions::FIELDS,
    build: |options| {
        let TrueHitOptions { formula } = TrueHitOptions::read(options)?;
        Ok(Box::new(TrueHit { formula, two_rolls: Die::below(100) + Die::below(100) }))
    },
};

fields! {
    struct TrueHitOptions {
        /// "hybrid" is that of Fates and Echoes, which raises only the chances above 50%.
        formula: HitFormula = "two_rolls",
    }
}

named! { enum HitFormula { TwoRolls = "two_rolls", Hybrid = "hybrid" | "fates" | "echoes" } }

struct TrueHit {
    formula: HitFormula,
    two_rolls: Die,
}

/// Hits in 10,000 = 100H, and from H = 50 on also 40/3 × H × sin((H/50 − 1) × 180°), truncated.
fn hybrid_hits_in_10_000(shown: f64) -> f64 {
    let bonus = if shown < 50.0 { 0.0 } else { 40.0 / 3.0 * shown * libm::sin((shown / 50.0 - 1.0) * PI) };
    100.0 * shown + (bonus + ROUNDING).floor()
}

impl Luck for TrueHit {
    fn check(&self, prepared: &PreparedCheck, _: &mut LuckState, dice: &mut dyn Dice) -> Result<bool, Halt> {
        // The games show a whole percent.
        let shown = (prepared.chance * 100.0 + 0.5 + ROUNDING).floor();
        Ok(match self.formula {
            HitFormula::TwoRolls => {
                dice.remark(format_args!("two rolls under {shown}"));
                !dice.at_least("two rolls", &self.two_rolls, &Die::fixed(2 * shown as i64))
            }
            HitFormula::Hybrid => {
                dice.remark(format_args!("{shown}% is shown"));
                dice.chance("true hit", hybrid_hits_in_10_000(shown) / 10_000.0)
            }
        })
    }
}
