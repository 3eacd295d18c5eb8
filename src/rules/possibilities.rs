//! All that a rule can make of one attack.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Memory, Ruling};
use crate::dice::{Dice, Explorer, Halt};

/// Each ruling, with the memory that it leaves, and its chance.
pub(crate) type Possibilities = IndexMap<(Ruling, Memory), f64, FxBuildHasher>;

pub(crate) fn possibilities(
    explorer: &mut Explorer,
    memory: &Memory,
    attack: impl Fn(&mut Memory, &mut dyn Dice) -> Result<Ruling, Halt>,
) -> Result<Possibilities, Halt> {
    explorer.explore(
        |dice| {
            let mut memory = memory.clone();
            let ruling = attack(&mut memory, dice)?;
            dice.afford((memory.size() * dice.parts()) as u64 * Memory::WORK_PER_VALUE);
            Ok((ruling, memory))
        },
        |found: &mut Possibilities, result, chance| {
            *found.entry(result).or_default() += chance;
            Ok(())
        },
    )
}
