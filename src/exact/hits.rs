//! The distribution of the hits in a fight.

use super::chain::{Chain, STEP};
use super::matrix::add_scaled_wide;
use super::{Expected, NEGLIGIBLE};
use crate::budget::Budget;

pub(super) fn hits_per_fight(chain: &Chain<'_>, budget: &mut Budget) -> Option<Expected> {
    budget.spend_times(chain.work(chain.attacks), [4])?;
    // A row for each live state, and a column for each number of hits from `fewest` up. Only `kept` matter.
    let (mut table, mut next) = (chain.start[chain.live(0)].to_vec(), Vec::new());
    let (mut fewest, mut width, mut kept) = (0, 1, 0..1);
    for attack in 0..chain.attacks {
        let (from, to, wider) = (chain.live(attack), chain.live(attack + 1), kept.len() + 1);
        budget.spend((chain.all.rows(&from).len() + to.len()) as u64 * wider as u64 / 2 + STEP as u64)?;
        next.clear();
        next.resize(to.len() * wider, 0.0);
        for (hit, matrix) in chain.landings.iter().enumerate() {
            for cell in matrix.rows(&from) {
                let row = &table[(cell.from as usize - from.start) * width..][kept.clone()];
                add_scaled_wide(&mut next[(cell.to as usize - to.start) * wider + hit..], row, cell.chance);
            }
        }
        std::mem::swap(&mut table, &mut next);
        (fewest, width) = (fewest + kept.start, wider);
        // Dropping the rarest counts from both ends keeps long fights narrow.
        let matters = |column: &usize| table[*column..].iter().step_by(width).any(|chance| *chance > NEGLIGIBLE);
        kept = (0..width).find(matters)?..(0..width).rfind(matters)? + 1;
    }
    let mut chances = vec![0.0; width];
    table.chunks(width).for_each(|row| add_scaled_wide(&mut chances, row, 1.0));
    Some(Expected { first: fewest as u64, per_fight: chances })
}
