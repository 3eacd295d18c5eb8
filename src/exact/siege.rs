//! The machine's state and the defenders' health, followed together from attack to attack.

use std::ops::Range;

use super::chain::STEP;
use super::drop_tiny;
use super::matrix::{add_scaled_wide, total};
use super::stakes::Stakes;
use crate::budget::{Budget, room_for};

pub(super) struct Siege<'a> {
    stakes: &'a Stakes,
    /// The states that the fights can be in.
    live: Range<usize>,
    /// The fights in which each defender is the current one.
    layers: Vec<Layer>,
    /// The first layers are left once they hold less than this.
    cut: f64,
}

/// A row for each live state, and a column for each amount of health lost. One with no fights has no columns.
#[derive(Clone, Default)]
struct Layer {
    table: Vec<f64>,
    width: usize,
}

impl<'a> Siege<'a> {
    /// `start` has the chance of each of the first states.
    pub fn new(stakes: &'a Stakes, start: &[f64], cut: f64) -> Self {
        let mut layers = vec![Layer::default(); stakes.lives];
        layers[0] = Layer { table: start.to_vec(), width: 1 };
        Self { stakes, live: 0..start.len(), layers, cut }
    }

    pub fn is_over(&self) -> bool {
        self.layers.iter().all(|layer| layer.width == 0)
    }

    /// The chance that the first, the second... defender is the current one.
    pub fn alive(&self) -> Vec<f64> {
        self.layers.iter().map(|layer| total(&layer.table)).collect()
    }

    /// Each live state's chance, with a defender still alive, in parts.
    pub fn by_state(&self) -> impl Iterator<Item = (usize, f64)> {
        self.rows().map(|(state, row)| (state, total(row)))
    }

    /// Each chance of a living defender, with its state and the health that it has lost.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let cells = self
            .rows()
            .flat_map(|(state, row)| row.iter().enumerate().map(move |(lost, chance)| (state, lost, *chance)));
        cells.filter(|(.., chance)| *chance > 0.0)
    }

    fn rows(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.layers.iter().flat_map(|layer| self.live.clone().zip(layer.table.chunks(layer.width.max(1))))
    }

    /// Makes an attack that leads into the states `to`, and gives the chance that it kills the last defender.
    pub fn attack(&mut self, to: Range<usize>, budget: &mut Budget) -> Option<f64> {
        let (mut arriving, mut cells) = (Vec::new(), 0);
        budget.spend_product([self.layers.len(), 2])?;
        for place in 0..self.layers.len() {
            let layer = std::mem::take(&mut self.layers[place]);
            if layer.width == 0 && total(&arriving) == 0.0 {
                continue;
            }
            let width = if layer.width == 0 { 1 } else { (layer.width + self.stakes.hardest).min(self.stakes.health) };
            room_for([to.len(), width]).and_then(|()| room_for([cells + to.len() * width]))?;
            budget.spend_product([to.len() + 1, width + STEP, 4])?;
            let (mut next, mut killed) = (Layer { table: vec![0.0; to.len() * width], width }, vec![0.0; to.len()]);
            self.strike(&layer, &to, &mut next, &mut killed, budget)?;
            next.table.chunks_mut(width).for_each(|row| heal(row, self.stakes.regen));
            next.table.iter_mut().step_by(width).zip(&arriving).for_each(|(fresh, chance)| *fresh += chance);
            drop_tiny(&mut next.table);
            // A later layer that holds little has only begun to fill.
            if total(&next.table) > if cells == 0 { self.cut } else { 0.0 } {
                cells += next.table.len();
                self.layers[place] = next;
            }
            arriving = killed;
        }
        self.live = to;
        Some(total(&arriving))
    }

    fn strike(
        &self,
        layer: &Layer,
        to: &Range<usize>,
        next: &mut Layer,
        killed: &mut [f64],
        budget: &mut Budget,
    ) -> Option<()> {
        let wider = next.width;
        for (state, row) in self.live.clone().zip(layer.table.chunks(layer.width.max(1))) {
            let Some(least) = row.iter().position(|chance| *chance > 0.0) else { continue };
            let row = &row[least..=row.iter().rposition(|chance| *chance > 0.0)?];
            for (route, damages) in self.stakes.routes.from(state) {
                budget.spend_product([damages.len(), row.len() / 6 + STEP / 2])?;
                let into = &mut next.table[(route.next - to.start) * wider..][..wider];
                // Damages rise, so each one kills those that the last one killed, and some more.
                let (mut living, mut dying, mut deaths) = (row.len(), 0.0, 0.0);
                for &(damage, share) in damages {
                    let survivors = self.stakes.health.saturating_sub(least + damage).min(living);
                    dying += total(&row[survivors..living]);
                    living = survivors;
                    deaths += dying * share;
                    add_scaled_wide(&mut into[(least + damage).min(wider)..], &row[..living], route.chance * share);
                }
                killed[route.next - to.start] += deaths * route.chance;
            }
        }
        Some(())
    }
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
