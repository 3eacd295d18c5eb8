//! What a rule can make of one attack, split into the sides between which lucks choose.

use crate::common::error::Result;
use crate::dice::Dice;
use crate::luck::{NamedLuck, PreparedCheck};
use crate::model::outcome::Outcome;
use crate::rules::{AttackResult, Memory};

/// Some of an attack's results, such as those that land.
pub(super) struct WeightedResults {
    results: Vec<(AttackResult, Memory)>,
    /// Each one's share of them all.
    shares: Vec<f64>,
    /// Their chances, added up.
    pub total: f64,
}

impl WeightedResults {
    pub fn new(found: impl IntoIterator<Item = ((AttackResult, Memory), f64)>) -> Self {
        let (results, chances): (_, Vec<f64>) = found.into_iter().unzip();
        let total = chances.iter().fold(0.0, |total, chance| total + chance);
        Self { results, shares: chances.iter().map(|chance| chance / total).collect(), total }
    }

    /// `None` if there are none.
    pub fn draw(&self, dice: &mut dyn Dice) -> Option<&(AttackResult, Memory)> {
        (!self.results.is_empty()).then(|| &self.results[dice.pick(&self.shares)])
    }

    /// The check between the others and the crits among these, unless all are of one kind.
    pub fn crit_check(&self, luck: &NamedLuck) -> Result<Option<CritCheck>> {
        let sides = [false, true].map(|is_crit| {
            let all = self.results.iter().cloned().zip(self.shares.iter().copied());
            Self::new(all.filter(|((result, _), _)| (result.outcome == Outcome::Crit) == is_crit))
        });
        if sides.iter().any(|side| side.results.is_empty()) {
            return Ok(None);
        }
        Ok(Some(CritCheck { prepared: luck.prepare(chance_of_second(&sides))?, sides }))
    }
}

pub(super) struct CritCheck {
    pub prepared: PreparedCheck,
    /// The results if it fails, and if it passes.
    pub sides: [WeightedResults; 2],
}

/// It is 1 only if the first cannot happen.
pub(super) fn chance_of_second([first, second]: &[WeightedResults; 2]) -> f64 {
    if first.total > 0.0 { (second.total / (first.total + second.total)).min(1f64.next_down()) } else { 1.0 }
}
