//! The distribution of the attack that kills.

use super::chain::{Chain, STEP};
use super::matrix::{add_scaled_wide, total};
use super::{Expected, NEGLIGIBLE, blows, keep_possible};
use crate::budget::Budget;
use crate::case::{Blow, Survival};
use crate::machine::merged;

pub(super) fn attacks_to_kill(chain: &Chain<'_>, survival: &Survival, budget: &mut Budget) -> Option<Expected> {
    let Some(only_blows) = blows::alike(chain.machine, survival) else { return by_health(chain, survival, budget) };
    let killing = by_health(&Chain::new(&only_blows, chain.attacks as u64), survival, budget)?;
    blows::attacks_to_kill(chain, survival, &killing.per_fight, budget)
}

/// Follows the machine's state and the health lost together.
fn by_health(chain: &Chain<'_>, survival: &Survival, budget: &mut Budget) -> Option<Expected> {
    let stakes = Stakes::of(survival, budget)?;
    let moves: Vec<Vec<(Option<Blow>, u32, f64)>> = (chain.machine.moves.iter())
        .map(|moves| {
            moves.iter().map(|step| (survival.blow(step.attacker.into(), step.outcome), step.next, step.chance))
        })
        .map(|moves| merged(moves.collect(), |(blow, next, chance)| ((*blow, *next), chance)))
        .collect();
    if moves.iter().flatten().all(|(blow, ..)| blow.is_none()) {
        return Some(Expected { first: 1, per_fight: Vec::new() });
    }

    // A row for each live state, and a column for each amount of health lost.
    let (mut table, mut width, mut deaths) = (chain.start[chain.live(0)].to_vec(), 1, Vec::new());
    while deaths.len() < chain.attacks && total(&table) > NEGLIGIBLE {
        let (from, to) = (chain.live(deaths.len()), chain.live(deaths.len() + 1));
        let wider = (width + stakes.hardest).min(stakes.health);
        budget.spend_product([to.len() + 1, wider + STEP, 4])?;
        let (mut next, mut dying) = (vec![0.0; to.len() * wider], 0.0);
        for (row, moves) in table.chunks(width).zip(&moves[from]) {
            let Some(least) = row.iter().position(|chance| *chance > 0.0) else { continue };
            let row = &row[least..=row.iter().rposition(|chance| *chance > 0.0)?];
            for &(blow, state, chance) in moves {
                let damages = blow.map_or(&[(0, 1.0)][..], |blow| &stakes.damages[usize::from(blow.0)]);
                budget.spend_product([damages.len(), row.len() / 6 + STEP / 2])?;
                let into = &mut next[(state as usize - to.start) * wider..][..wider];
                // Damages rise, so each one kills those that the last one killed, and some more.
                let (mut living, mut killed) = (row.len(), 0.0);
                for &(damage, share) in damages {
                    let survivors = stakes.health.saturating_sub(least + damage).min(living);
                    killed += total(&row[survivors..living]);
                    living = survivors;
                    dying += killed * chance * share;
                    add_scaled_wide(&mut into[(least + damage).min(wider)..], &row[..living], chance * share);
                }
            }
        }
        next.chunks_mut(wider).for_each(|row| heal(row, stakes.regen));
        keep_possible(&mut next);
        (table, width) = (next, wider);
        deaths.push(dying);
    }
    Some(Expected { first: 1, per_fight: deaths })
}

fn heal(row: &mut [f64], regen: usize) {
    let healed = regen.min(row.len() - 1);
    if healed > 0 {
        let (whole, width) = (total(&row[..=healed]), row.len());
        row.copy_within(healed.., 0);
        row[0] = whole;
        row[width - healed..].fill(0.0);
    }
}

/// Health, regeneration and each blow's damage, in the largest unit that measures them all.
struct Stakes {
    health: usize,
    regen: usize,
    damages: Vec<Vec<(usize, f64)>>,
    hardest: usize,
}

impl Stakes {
    fn of(survival: &Survival, budget: &mut Budget) -> Option<Self> {
        let damages = survival.damages(budget)?;
        let wounds = damages
            .iter()
            .flat_map(|damage| &damage.0)
            .map(|(damage, _)| *damage)
            .filter(|damage| *damage < survival.health);
        let unit = match wounds.clone().fold(survival.regen, greatest_common_divisor) {
            0 => survival.health as usize,
            unit => unit as usize,
        };
        let units = |amount: i64| (amount as usize).div_ceil(unit);
        Some(Self {
            health: units(survival.health),
            regen: units(survival.regen),
            hardest: wounds.max().map_or(0, units),
            damages: damages
                .iter()
                .map(|damage| damage.0.iter().map(|&(damage, share)| (units(damage), share)).collect())
                .collect(),
        })
    }
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
