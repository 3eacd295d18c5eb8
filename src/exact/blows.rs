//! A shortcut to the attack that kills.
//!
//! If nothing heals and all blows are dealt alike, how many blows it takes does not depend on when they land. So
//! health is followed over blows alone, and the machine only has to count them.

use super::chain::{Chain, STEP};
use super::matrix::{Matrix, add_scaled, total};
use super::{Expected, NEGLIGIBLE, TINY, keep_possible};
use crate::budget::Budget;
use crate::case::Survival;
use crate::machine::{Machine, Move, merged};

/// A machine of one state whose every attack is a blow, if the shortcut applies.
pub(super) fn alike(machine: &Machine, survival: &Survival) -> Option<Machine> {
    const ROUNDING: f64 = 1e-13;
    let blow = |step: &Move| survival.blow(step.attacker.into(), step.outcome);
    let mut mixes = machine.moves.iter().flat_map(|moves| {
        let blows = moves.iter().copied().filter(|step| blow(step).is_some()).collect();
        let blows = merged(blows, |step| ((step.next, blow(step)), &mut step.chance));
        let as_shares = |mix: &[Move]| {
            let all: f64 = mix.iter().map(|step| step.chance).sum();
            mix.iter().map(|step| Move { chance: step.chance / all, next: 0, ..*step }).collect::<Vec<_>>()
        };
        blows.chunk_by(|a, b| a.next == b.next).map(as_shares).collect::<Vec<_>>()
    });
    let first = mixes.next().filter(|_| survival.regen == 0)?;
    let is_same = |(a, b): (&Move, &Move)| blow(a) == blow(b) && (a.chance / b.chance - 1.0).abs() < ROUNDING;
    let all_same = mixes.all(|mix| mix.len() == first.len() && mix.iter().zip(&first).all(is_same));
    all_same.then(|| Machine { start: vec![1.0], moves: vec![first], depths: vec![0] })
}

/// `killing` is the chance that the first, the second, the third... blow is the one that kills.
pub(super) fn attacks_to_kill(
    chain: &Chain<'_>,
    survival: &Survival,
    killing: &[f64],
    budget: &mut Budget,
) -> Option<Expected> {
    let deals_blow = |step: &Move| survival.blow(step.attacker.into(), step.outcome).is_some();
    let moves = [false, true].map(|blow| Matrix::of(chain.machine, |step| deals_blow(step) == blow));
    // A row for each live state, and a column for each number of blows so far.
    let (mut table, mut width, mut deaths) = (chain.start[chain.live(0)].to_vec(), 1, Vec::new());
    while deaths.len() < chain.attacks && total(&table) > NEGLIGIBLE {
        let (from, to) = (chain.live(deaths.len()), chain.live(deaths.len() + 1));
        let wider = (width + 1).min(killing.len());
        budget.spend_product([chain.all.rows(&from).len() + 2 * to.len() + 1, wider + STEP])?;
        let (mut next, mut struck) = (vec![0.0; to.len() * wider], vec![0.0; width]);
        for (blows, matrix) in moves.iter().enumerate() {
            for cell in matrix.rows(&from) {
                let row = &table[(cell.from as usize - from.start) * width..][..width];
                add_scaled(&mut next[(cell.to as usize - to.start) * wider..][blows..wider], row, cell.chance);
                add_scaled(&mut struck[..width * blows], row, cell.chance);
            }
        }
        let fatal = struck.iter().zip(killing).filter(|(struck, killing)| **struck > 0.0 && **killing > 0.0);
        deaths.push(fatal.fold(0.0, |sum, (struck, killing)| sum + (struck * killing).max(TINY)));
        keep_possible(&mut next);
        (table, width) = (next, wider);
    }
    Some(Expected { first: 1, per_fight: deaths })
}
