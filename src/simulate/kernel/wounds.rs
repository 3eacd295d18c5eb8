//! Damage in the kernel. A fight's blows are rolled in order for as long as they matter to it, and the rest in bulk.

use rand::Rng as _;

use super::alias::{self, AliasColumn};
use super::random::{Random, running_sums};
use super::stretch::Multisets;
use super::table::DrawTable;
use crate::budget::Budget;
use crate::case::{Case, Standing, Survival};
use crate::dice::{Die, Distribution, Rng};
use crate::machine::Machine;
use crate::metric::Measure;
use crate::simulate::Tally;

/// A blow, ready to be rolled. Dice too large for a table have none, and are thrown.
pub(in crate::simulate) struct Loaded {
    die: Die,
    /// An alias table, with each column's own damage.
    table: Vec<(AliasColumn, i64)>,
    sums: Vec<f64>,
}

impl Loaded {
    pub fn all(case: &Case, machine: &Machine) -> Vec<Self> {
        // A table for a blow may cost about as much as throwing its dice would.
        let mut budget = Budget((case.fights * case.attacks).saturating_mul(20).clamp(20_000_000, 200_000_000));
        machine.blows.iter().map(|blow| Self::new(blow, &mut budget)).collect()
    }

    fn new(die: &Die, budget: &mut Budget) -> Self {
        let damages = Distribution::of(die, budget).map_or_else(Vec::new, |Distribution(damages)| damages);
        let chances = damages.iter().map(|(_, chance)| *chance);
        let columns = alias::columns(chances.clone(), damages.len());
        let table = columns.into_iter().zip(damages.iter().map(|(damage, _)| *damage)).collect();
        Self { die: die.clone(), table, sums: running_sums(chances) }
    }

    #[inline(always)]
    pub fn roll(&self, rng: &mut Rng) -> i64 {
        if self.table.is_empty() {
            return self.die.throw(rng);
        }
        let spot = alias::scale(rng.next_u64(), self.table.len() as u32);
        self.table[self.table[(spot >> 32) as usize].0.choose(spot) as usize].1
    }

    /// The sum of so many rolls.
    #[inline(always)]
    pub(super) fn roll_many(&self, count: u64, random: &mut Random) -> u128 {
        if self.table.is_empty() {
            return (0..count).map(|_| self.die.throw(&mut random.single) as u128).sum();
        }
        let mut sum = 0;
        random.share_out(count, &self.sums, |value, count| sum += self.table[value].1 as u128 * u128::from(count));
        sum
    }
}

/// The defenders of some fights.
pub(super) struct Defenders<'a> {
    survival: Option<Survival>,
    blows: &'a [Loaded],
    sets: &'a Multisets,
    /// Those whose blows still matter: to a living defender, or to the fight's total.
    open: Vec<Fight>,
    attacks: u64,
}

struct Fight {
    lane: usize,
    standing: Standing,
    damage: u128,
}

impl<'a> Defenders<'a> {
    pub fn new(fights: usize, survival: Option<Survival>, blows: &'a [Loaded], sets: &'a Multisets) -> Self {
        let open = (0..fights).map(|lane| Fight { lane, standing: Standing::at_start(survival), damage: 0 }).collect();
        Self { survival, blows, sets, open, attacks: 0 }
    }

    /// Deals the blows of the stretch that each fight drew, and counts each in `rolled`.
    pub fn suffer(&mut self, table: &DrawTable, choices: &[u32], rng: &mut Rng, rolled: &mut [u64], tally: &mut Tally) {
        self.open.retain_mut(|Fight { lane, standing, damage }| {
            let (mut healed_to, mut living) = (0, self.survival.filter(|_| standing.is_alive()));
            for packed in self.sets.items(table.stretches[choices[*lane] as usize].blows) {
                let (place, blow) = (packed >> 16, usize::from(*packed as u16));
                let dealt = self.blows[blow].roll(rng);
                rolled[blow] += 1;
                *damage += dealt as u128;
                let Some(survival) = living else { continue };
                (*standing, healed_to) = (survival.struck(survival.healed(*standing, place - healed_to), dealt), place);
                if !standing.is_alive() {
                    tally.add(Measure::AttacksToKill, self.attacks + u64::from(place) + 1, 1);
                    living = None;
                    if !tally.totals {
                        tally.add_harm(standing.kills, *damage);
                        return false;
                    }
                }
            }
            if let Some(survival) = living {
                *standing = survival.healed(*standing, table.width - healed_to);
            }
            true
        });
        self.attacks += u64::from(table.width);
    }

    pub fn finish(self, tally: &mut Tally) {
        self.open.iter().for_each(|fight| tally.add_harm(fight.standing.kills, fight.damage));
    }
}
