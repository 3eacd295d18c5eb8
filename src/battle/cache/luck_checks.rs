//! What a luck script does at each chance and in each state that it has met.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::choice::WeightedChoice;
use crate::dice::{Dice, Enumerator, Halt};
use crate::luck::{LuckState, NamedLuck, PreparedCheck};
use crate::model::side::Side;

/// The side whose luck it is, and whether it is that of its crits.
type WhichLuck = (Side, bool);

#[derive(Clone, Default)]
pub(in crate::battle) struct LuckChecks {
    /// Under the chance's bits, whether the check passes, and the state that it leaves.
    checks: FxHashMap<(WhichLuck, u64, LuckState), WeightedChoice<(bool, LuckState)>>,
    pub(super) bytes: usize,
    pub(super) work: u64,
}

impl LuckChecks {
    pub fn decide(
        &mut self,
        which: WhichLuck,
        luck: &NamedLuck,
        prepared: &PreparedCheck,
        state: &mut LuckState,
        dice: &mut dyn Dice,
    ) -> Result<bool, Halt> {
        let key = (which, prepared.chance().to_bits(), state.clone());
        let passed;
        (passed, *state) = match self.checks.get(&key) {
            Some(choice) => choice.draw(dice),
            None => {
                let choice = self.work_out(luck, prepared, state)?;
                self.checks.entry(key).or_insert(choice).draw(dice)
            }
        };
        Ok(passed)
    }

    fn work_out(
        &mut self,
        luck: &NamedLuck,
        prepared: &PreparedCheck,
        state: &LuckState,
    ) -> Result<WeightedChoice<(bool, LuckState)>, Halt> {
        let check = |dice: &mut Enumerator| {
            let mut state = state.clone();
            Ok((luck.decide(prepared, &mut state, dice)?, state))
        };
        let mut enumerator = Enumerator::new(Enumerator::WORK);
        let all = enumerator.explore(check, |all: &mut IndexMap<_, f64, FxBuildHasher>, result, chance| {
            *all.entry(result).or_default() += chance;
            Ok(())
        });
        self.work += Enumerator::WORK.0 - enumerator.budget.0;
        let all = all?;
        self.bytes += 256 + 64 * all.keys().map(|(_, state)| 1 + state.size()).sum::<usize>();
        Ok(WeightedChoice::new(all))
    }
}
