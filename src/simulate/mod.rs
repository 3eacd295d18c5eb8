//! Playing fights, in fixed blocks. Each block has its own random stream, so threads cannot change a count.

mod dice;
mod kernel;
mod tally;

use rayon::prelude::*;

pub(crate) use dice::{rehearse, sample_fights};
pub(crate) use tally::{Histogram, Tally};

use crate::case::Case;
use crate::dice::Rng;
use crate::error::Result;
use crate::machine::Machine;

/// Is told how many more attacks have been played.
pub(crate) type Played<'a> = &'a (dyn Fn(u64) + Sync);

/// Throws every die, one attack at a time.
pub(crate) fn on_dice(case: &Case, played: Played<'_>) -> Result<Tally> {
    in_blocks(case, dice::ATTACKS_A_BLOCK.div_ceil(case.attacks), played, |fights, rng| dice::play(case, fights, rng))
}

/// Draws many attacks at once from the machine.
pub(crate) fn on_machine(case: &Case, machine: &Machine, played: Played<'_>) -> Result<Tally> {
    let Some(kernel) = kernel::Kernel::new(case, machine) else { return on_dice(case, played) };
    in_blocks(case, kernel.fights_a_block(), played, |fights, rng| Ok(kernel.play(fights, rng)))
}

fn in_blocks(
    case: &Case,
    size: u64,
    played: Played<'_>,
    play: impl Fn(u64, Rng) -> Result<Tally> + Sync,
) -> Result<Tally> {
    // One task a block, so that no thread is left with a long run of them at the end.
    let blocks = (0..case.fights.div_ceil(size) as usize).into_par_iter().with_max_len(1).map(|block| {
        let block = block as u64;
        let fights = size.min(case.fights - block * size);
        let tally = play(fights, case.streams.block(block))?;
        played(fights * case.attacks);
        Ok(tally)
    });
    blocks.try_reduce_with(|a, b| Ok(a.merged(b))).unwrap_or_else(|| Ok(Tally::new(case.attacks)))
}
