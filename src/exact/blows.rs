//! A shortcut to the attack that kills.
//!
//! If nothing heals and all blows are dealt alike, how many blows it takes does not depend on when they land. So
//! health is followed over blows alone, and the machine only has to count them.

use super::chain::{Chain, STEP};
use super::drop_tiny;
use super::matrix::{Matrix, add_scaled, dot};
use crate::budget::{Budget, room_for};
use crate::case::Survival;
use crate::machine::{Machine, Move, merged};

/// A machine of one state whose every attack is a blow, if the shortcut applies.
pub(super) fn alike(machine: &Machine, survival: Survival) -> Option<Machine> {
    const ROUNDING: f64 = 1e-13;
    if survival.regen > 0 || survival.lives() > 1 || machine.healths.is_some() {
        return None;
    }
    let mut mixes = machine.moves.iter().flat_map(|moves| {
        let blows = moves.iter().copied().filter(|step| step.blow.is_some()).collect();
        let blows = merged(blows, |step| ((step.next, step.blow), &mut step.chance));
        let as_shares = |mix: &[Move]| {
            let all: f64 = mix.iter().map(|step| step.chance).sum();
            mix.iter().map(|step| Move { chance: step.chance / all, next: 0, ..*step }).collect::<Vec<_>>()
        };
        blows.chunk_by(|a, b| a.next == b.next).map(as_shares).collect::<Vec<_>>()
    });
    let first = mixes.next()?;
    let is_same = |(a, b): (&Move, &Move)| a.blow == b.blow && (a.chance / b.chance - 1.0).abs() < ROUNDING;
    let all_same = mixes.all(|mix| mix.len() == first.len() && mix.iter().zip(&first).all(is_same));
    all_same.then(|| Machine {
        start: vec![1.0],
        moves: vec![first],
        depths: vec![0],
        blows: machine.blows.clone(),
        healths: None,
    })
}

/// The chance that each attack kills, and that none does, from the same chances for the first, the second... blow.
pub(super) fn attacks_to_kill(
    chain: &Chain<'_>,
    killing: &[f64],
    none_kills: f64,
    cut: f64,
    budget: &mut Budget,
) -> Option<(Vec<f64>, f64)> {
    let mut surviving = [killing, &[none_kills]].concat();
    (1..surviving.len()).rev().for_each(|blows| surviving[blows - 1] += surviving[blows]);
    let moves = [false, true].map(|blow| Matrix::of(chain.machine, |step| step.blow.is_some() == blow));
    // A row for each live state, and a column for each number of blows from `fewest` up. Only `kept` hold any fights.
    let (mut table, mut next) = (chain.start[chain.live(0)].to_vec(), Vec::new());
    let (mut fewest, mut width, mut kept) = (0, 1, 0..1);
    let (mut deaths, mut alive) = (Vec::new(), 1.0);
    while deaths.len() < chain.attacks && alive > cut {
        let (from, to) = (chain.live(deaths.len()), chain.live(deaths.len() + 1));
        fewest += kept.start;
        let wider = (kept.len() + 1).min(surviving.len() - fewest);
        room_for([to.len(), wider]).and(room_for([deaths.len(), 2]))?;
        budget.spend_product([chain.all.rows(&from).len() + 2 * to.len() + 1, wider + STEP])?;
        next.clear();
        next.resize(to.len() * wider, 0.0);
        let mut struck = vec![0.0; kept.len()];
        for (blows, matrix) in moves.iter().enumerate() {
            for cell in matrix.rows(&from) {
                let row = &table[(cell.from as usize - from.start) * width..][kept.clone()];
                add_scaled(&mut next[(cell.to as usize - to.start) * wider..][blows..wider], row, cell.chance);
                add_scaled(&mut struck[..kept.len() * blows], row, cell.chance);
            }
        }
        deaths.push(dot(&struck, &killing[fewest..]));
        drop_tiny(&mut next);
        std::mem::swap(&mut table, &mut next);
        let mut counts = vec![0.0; wider];
        table.chunks(wider).for_each(|row| add_scaled(&mut counts, row, 1.0));
        alive = dot(&counts, &surviving[fewest..]);
        let ends = [counts.iter().position(|count| *count > 0.0), counts.iter().rposition(|count| *count > 0.0)];
        (width, kept) = (wider, ends[0].unwrap_or(0)..ends[1].map_or(0, |last| last + 1));
    }
    Some((deaths, alive))
}
