//! Damage in the kernel: the blows of each drawn stretch are rolled, in order, until the defender dies.

use rand::Rng as _;

use super::alias;
use super::stretch::Multisets;
use super::table::DrawTable;
use crate::budget::Budget;
use crate::case::{Blow, Survival};
use crate::dice::{Distribution, RealDice, Rng};
use crate::metric::Measure;
use crate::simulate::Tally;

pub(super) struct Armoury<'a> {
    survival: &'a Survival,
    /// For each blow. Dice too large for tables are thrown.
    damages: Option<Vec<DamageTable>>,
}

/// An alias table, with each column's own damage.
type DamageTable = Vec<(alias::AliasColumn, i64)>;

impl<'a> Armoury<'a> {
    const TABLES: Budget = Budget(20_000_000);

    pub fn new(survival: &'a Survival) -> Self {
        let table = |Distribution(damages): &Distribution| {
            let columns = alias::columns(damages.iter().map(|(_, chance)| *chance), damages.len());
            columns.into_iter().zip(damages.iter().map(|(damage, _)| *damage)).collect()
        };
        Self {
            survival,
            damages: survival.damages(&mut { Self::TABLES }).map(|damages| damages.iter().map(table).collect()),
        }
    }

    #[inline(always)]
    fn roll(&self, blow: Blow, rng: &mut Rng) -> i64 {
        let Some(damages) = &self.damages else { return self.throw(blow, rng) };
        let table = &damages[usize::from(blow.0)];
        let spot = alias::scale(rng.next_u64(), table.len() as u32);
        table[table[(spot >> 32) as usize].0.choose(spot) as usize].1
    }

    #[cold]
    fn throw(&self, blow: Blow, rng: &mut Rng) -> i64 {
        let mut dice = RealDice(rng.clone());
        let damage = self.survival.roll(blow, &mut dice);
        *rng = dice.0;
        damage
    }
}

/// The defenders of `N` fights.
pub(super) struct Defenders<'a, const N: usize> {
    armoury: &'a Armoury<'a>,
    blows: &'a Multisets,
    /// The lane and the health of each one still alive.
    living: Vec<(usize, i64)>,
    attacks: u64,
}

impl<'a, const N: usize> Defenders<'a, N> {
    pub fn new(armoury: &'a Armoury<'a>, blows: &'a Multisets) -> Self {
        Self { armoury, blows, living: (0..N).map(|lane| (lane, armoury.survival.health)).collect(), attacks: 0 }
    }

    /// Deals the blows of the stretch that each fight drew.
    pub fn suffer(&mut self, table: &DrawTable, choices: &[u32; N], rng: &mut Rng, tally: &mut Tally) {
        let survival = self.armoury.survival;
        self.living.retain_mut(|(lane, health)| {
            let mut healed_to = 0;
            for packed in self.blows.items(table.stretches[choices[*lane] as usize].blows) {
                let place = packed >> 16;
                *health = survival.healed(*health, place - healed_to) - self.armoury.roll(Blow(*packed as u16), rng);
                healed_to = place;
                if *health <= 0 {
                    tally.add(Measure::AttacksToKill, self.attacks + u64::from(place) + 1, 1);
                    return false;
                }
            }
            *health = survival.healed(*health, table.width - healed_to);
            true
        });
        self.attacks += u64::from(table.width);
    }
}
