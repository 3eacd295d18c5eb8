//! Health in the kernel, stepped attack by attack for many fights side by side, without a branch.
//!
//! Twelve random bits choose a slot, and most slots hold a damage outright. The chances that fill no whole slot share
//! the slots that are left, and a fight that meets one of those draws again among them.

use rand::Rng as _;

use super::die_sampler::DieSampler;
use super::random::BlockRng;
use super::reduced::StrikeKind;
use crate::case::Defenders;
use crate::common::budget::Budget;
use crate::dice::alias::{self, AliasColumn};
use crate::dice::{Distribution, Rng};
use crate::machine::Blow;
use crate::metric::Measure;
use crate::simulate::Tally;

/// The damage of each kind of strike.
pub(super) struct DamageTable {
    /// A row of `1 << slot_bits` for each kind.
    slots: Vec<i32>,
    slot_bits: u32,
    remainders: Vec<(Vec<AliasColumn>, Vec<Remainder>)>,
    /// Whether each kind kills, if the machine knows.
    kills: Option<Vec<bool>>,
}

/// What a second draw can give.
#[derive(Clone, Copy)]
enum Remainder {
    Damage(i64),
    /// A blow that has no part in the slots.
    Roll(Blow),
}

const DRAW_AGAIN: i32 = -1;
const BITS_A_DRAW: u32 = 12;

/// Each damage of a strike with its chance, and the blows that could not be listed with theirs.
pub(super) fn damages(
    strike: &StrikeKind,
    blows: &[DieSampler],
    budget: &mut Budget,
) -> (Distribution, Vec<(Blow, f64)>) {
    let total = strike.blows.iter().map(|(_, weight)| *weight as f64).sum::<f64>();
    let (mut listed, mut unlisted) = (Vec::new(), Vec::new());
    for &(blow, weight) in &strike.blows {
        let share = weight as f64 / total;
        match blow.map(|blow| (blow, &blows[blow.index()].damages)) {
            None => listed.push((0, share)),
            Some((blow, damages)) if damages.is_empty() || budget.spend_product([damages.len(), 50]).is_none() => {
                unlisted.push((blow, share))
            }
            Some((_, damages)) => listed.extend(damages.iter().map(|&(damage, chance)| (damage, chance * share))),
        }
    }
    (Distribution::gathered(listed.into_iter()), unlisted)
}

impl DamageTable {
    const MOST_SLOT_BITS: u32 = 16;

    pub fn new(strikes: &[StrikeKind], blows: &[DieSampler], knows_kills: bool, mut budget: Budget) -> Self {
        let kinds = strikes.len().next_power_of_two();
        let slot_bits = Self::MOST_SLOT_BITS.saturating_sub(kinds.ilog2()).min(BITS_A_DRAW);
        let (row, mut slots, mut remainders) = (1 << slot_bits, Vec::new(), Vec::new());
        for strike in strikes {
            let ((Distribution(listed), unlisted), end) = (damages(strike, blows, &mut budget), slots.len() + row);
            let mut rest =
                Vec::from_iter(unlisted.into_iter().map(|(blow, share)| (Remainder::Roll(blow), share * row as f64)));
            for (damage, chance) in listed {
                let whole = i32::try_from(damage).map_or(0, |_| (chance * row as f64) as usize);
                slots.extend(std::iter::repeat_n(damage as i32, whole));
                rest.push((Remainder::Damage(damage), (chance * row as f64 - whole as f64).max(f64::MIN_POSITIVE)));
            }
            slots.resize(end, DRAW_AGAIN);
            remainders.push((
                alias::columns(rest.iter().map(|(_, weight)| *weight), rest.len()),
                rest.into_iter().map(|(rest, _)| rest).collect(),
            ));
        }
        slots.resize(kinds * row, 0);
        let kills = knows_kills.then(|| strikes.iter().map(|strike| strike.kills).collect());
        Self { slots, slot_bits, remainders, kills }
    }

    #[cold]
    fn draw_again(&self, slot: u32, blows: &[DieSampler], rng: &mut Rng) -> i64 {
        let (columns, remainders) = &self.remainders[(slot >> self.slot_bits) as usize];
        match remainders[alias::draw(columns, rng.next_u64())] {
            Remainder::Damage(damage) => damage,
            Remainder::Roll(blow) => blows[blow.index()].roll(rng),
        }
    }
}

/// The defenders, with their health ready to be thrown.
pub(super) struct DefenderSampler {
    regen: i32,
    lives: u32,
    health: HealthSampler,
}

enum HealthSampler {
    Fixed(i32),
    Thrown(DieSampler),
}

impl DefenderSampler {
    pub fn new(defenders: &Defenders, mut budget: Budget) -> Self {
        let health = match defenders.health_bounds() {
            [least, most] if least == most => HealthSampler::Fixed(least as i32),
            _ => HealthSampler::Thrown(DieSampler::new(&defenders.health, &mut budget)),
        };
        Self { regen: defenders.regen as i32, lives: defenders.count(), health }
    }

    fn fixed_health(&self) -> Option<i32> {
        if let HealthSampler::Fixed(health) = self.health { Some(health) } else { None }
    }

    #[inline(always)]
    fn throw_health(&self, rng: &mut Rng) -> i32 {
        match &self.health {
            HealthSampler::Fixed(health) => *health,
            HealthSampler::Thrown(die) => Defenders::health_of(die.roll(rng)) as i32,
        }
    }
}

/// The defenders of `N` fights.
pub(super) struct HealthLanes<'a, const N: usize> {
    damage_table: &'a DamageTable,
    blows: &'a [DieSampler],
    defenders: Option<&'a DefenderSampler>,
    health: [i32; N],
    full: [i32; N],
    kills: [u32; N],
    /// The attacks that were made on a living defender.
    lived: [u32; N],
    totals: Option<[u64; N]>,
}

impl<'a, const N: usize> HealthLanes<'a, N> {
    #[inline(always)]
    pub fn new(
        damage_table: &'a DamageTable,
        blows: &'a [DieSampler],
        defenders: Option<&'a DefenderSampler>,
        totals: bool,
        rng: &mut Rng,
    ) -> Self {
        let full = defenders.map_or([0; N], |defenders| std::array::from_fn(|_| defenders.throw_health(rng)));
        Self {
            damage_table,
            blows,
            defenders,
            health: full,
            full,
            kills: [0; N],
            lived: [0; N],
            totals: totals.then_some([0; N]),
        }
    }

    /// `strikes` has the kind of each of `width` attacks, in `bits` bits each from the lowest up.
    #[inline(always)]
    pub fn take_attacks(&mut self, mut strikes: [u64; N], width: u32, bits: u32, random: &mut BlockRng) {
        if self.totals.is_none() && self.health.iter().fold(0, |any, health| any | health) == 0 {
            return;
        }
        let DamageTable { slots, slot_bits, kills, .. } = self.damage_table;
        let (mask, mut words) = (slots.len() - 1, [0; N]);
        let slots = &slots[..=mask];
        // Where the machine knows its kills, each is a blow of 1 on a health of 1.
        let fixed_health =
            if kills.is_some() { Some(1) } else { self.defenders.and_then(DefenderSampler::fixed_health) };
        for place in 0..width {
            if place % (u64::BITS / BITS_A_DRAW) == 0 {
                words = random.words();
            }
            let (mut chosen, mut dealt) = ([0; N], [0; N]);
            for lane in 0..N {
                chosen[lane] =
                    ((strikes[lane] as u32) << slot_bits | words[lane] as u32 & ((1 << slot_bits) - 1)) & mask as u32;
                strikes[lane] >>= bits;
                words[lane] >>= BITS_A_DRAW;
            }
            for lane in 0..N {
                dealt[lane] = slots[chosen[lane] as usize & mask];
            }
            if let Some(totals) = &mut self.totals {
                (0..N).for_each(|lane| totals[lane] += dealt[lane].max(0) as u64);
            }
            if dealt.iter().fold(0, |any, dealt| any | dealt) < 0 {
                let mut again = (0..N).fold(0u64, |again, lane| again | u64::from(dealt[lane] < 0) << lane);
                while again != 0 {
                    let lane = again.trailing_zeros() as usize;
                    let damage = self.damage_table.draw_again(chosen[lane], self.blows, &mut random.single);
                    self.totals.iter_mut().for_each(|totals| totals[lane] += damage as u64);
                    (dealt[lane], again) = (damage.min(i32::MAX.into()) as i32, again & (again - 1));
                }
            }
            let Some(defenders) = self.defenders else { continue };
            if let Some(kills) = kills {
                (0..N).for_each(|lane| dealt[lane] = kills[(chosen[lane] >> slot_bits) as usize].into());
            }
            match fixed_health {
                Some(full) => self.step(defenders, &dealt, |_| full),
                None => self.step_and_throw(defenders, dealt, &mut random.single),
            }
        }
    }

    /// [`Defenders::attacked`], for every lane at once, until the last is dead. `full` gives a lane's full health.
    #[inline(always)]
    fn step(
        &mut self,
        &DefenderSampler { regen, lives, .. }: &DefenderSampler,
        dealt: &[i32; N],
        full: impl Fn(usize) -> i32,
    ) {
        for (lane, dealt) in dealt.iter().enumerate() {
            let (is_alive, left, full) = (self.health[lane] > 0, self.health[lane] - dealt, full(lane));
            self.lived[lane] += u32::from(is_alive);
            self.kills[lane] += u32::from(is_alive & (left <= 0));
            let next = if self.kills[lane] < lives { full } else { 0 };
            self.health[lane] = if left > 0 { (left + regen).min(full) } else { next };
        }
    }

    /// The same, where each next defender throws a health of its own.
    #[inline(never)]
    fn step_and_throw(&mut self, defenders: &DefenderSampler, dealt: [i32; N], rng: &mut Rng) {
        let (before, full) = (self.kills, self.full);
        self.step(defenders, &dealt, |lane| full[lane]);
        for (lane, before) in before.into_iter().enumerate().filter(|_| defenders.lives > 1) {
            if self.kills[lane] > before && self.kills[lane] < defenders.lives {
                self.full[lane] = defenders.throw_health(rng);
                self.health[lane] = self.full[lane];
            }
        }
    }

    #[inline(always)]
    pub fn finish(&self, tally: &mut Tally) {
        for lane in 0..N {
            if self.defenders.is_some() && self.health[lane] == 0 {
                tally.add(Measure::AttacksToKill, self.lived[lane].into(), 1);
            }
            tally.add_kills_and_damage(self.kills[lane], self.totals.as_ref().map_or(0, |totals| totals[lane].into()));
        }
    }
}
