//! The distributions of attacks with many paths: each is enumerated in parallel parts, once for all the cases with it.
//!
//! A case is charged the same work whether it enumerated the attack or found it here, so no figure depends on which did.

use std::sync::{Arc, Mutex, PoisonError};

use super::runtime::stats::Stats;
use crate::common::parallel;
use crate::dice::{Enumerator, Halt};
use crate::rules::{AttackDistribution, Memory};

/// An attack that takes more work than this has many paths, since no single one can.
const WORTH_CACHING: u64 = 20_000_000;
const PARTS: usize = 8;
/// Together these bound the cache's memory.
const MOST_ENTRIES: usize = 1_000;
const MOST_VALUES: usize = 1_000;

/// All that an attack's odds can depend on, besides the stats.
#[derive(PartialEq)]
struct OddsKey {
    health_left: Option<i64>,
    memory: Memory,
    floor: f64,
}

struct CachedAttack {
    key: OddsKey,
    /// They show what it read, and it holds for any stats that agree with them on that.
    sides: [Stats; 2],
    distribution: AttackDistribution,
    /// The work of each part, and the floor that the paths took.
    work: Vec<u64>,
    floor: f64,
}

#[derive(Default)]
pub(super) struct DistributionCache(Mutex<Vec<Arc<CachedAttack>>>);

impl DistributionCache {
    /// A small attack is enumerated on the spot, and not kept.
    pub fn get(
        &self,
        health_left: Option<i64>,
        memory: &Memory,
        sides: [&Stats; 2],
        enumerator: &mut Enumerator,
        enumerate: impl Fn([&Stats; 2], &mut Enumerator) -> Result<AttackDistribution, Halt> + Sync,
    ) -> Result<AttackDistribution, Halt> {
        if !enumerator.last_was_large
            && let Some(small) = enumerator.within(WORTH_CACHING, |enumerator| enumerate(sides, enumerator))?
        {
            return Ok(small);
        }
        let key = OddsKey { health_left, memory: memory.clone(), floor: enumerator.floor };
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |cached: &&Arc<CachedAttack>| {
            cached.key == key
                && cached.work.iter().all(|work| *work <= enumerator.budget.0)
                && cached.sides.iter().zip(sides).all(|(read, own)| read.holds_for(own))
        };
        let found = entries().iter().find(fits).cloned();
        let cached = match found {
            Some(cached) => cached,
            None => {
                let sides = sides.map(Stats::unread_copy);
                let (distribution, work, floor) = in_parts(enumerator, |part| enumerate(sides.each_ref(), part))?;
                let cached = Arc::new(CachedAttack { key, sides, distribution, work, floor });
                let mut entries = entries();
                if entries.len() < MOST_ENTRIES && values(&cached.distribution) <= MOST_VALUES {
                    entries.push(cached.clone());
                }
                cached
            }
        };
        let work: u64 = cached.work.iter().sum();
        (enumerator.floor, enumerator.last_was_large) = (cached.floor, work > WORTH_CACHING);
        let charge = work / PARTS as u64 + values(&cached.distribution) as u64 * 4 * Memory::WORK_PER_VALUE;
        enumerator.budget.spend(charge).ok_or(Halt::Branches)?;
        sides.iter().zip(&cached.sides).for_each(|(own, read)| own.read_as(read));
        Ok(cached.distribution.clone())
    }
}

fn values(distribution: &AttackDistribution) -> usize {
    distribution.keys().map(|(_, memory)| 1 + memory.size()).sum()
}

fn in_parts(
    whole: &Enumerator,
    enumerate: impl Fn(&mut Enumerator) -> Result<AttackDistribution, Halt> + Sync,
) -> Result<(AttackDistribution, Vec<u64>, f64), Halt> {
    let parts = parallel::try_map_within(&Vec::from_iter(0..PARTS), |part| -> Result<_, Halt> {
        let mut enumerator = whole.of_part(*part, PARTS);
        Ok((enumerate(&mut enumerator)?, whole.budget.0 - enumerator.budget.0, enumerator.floor))
    });
    let (mut all, mut works, mut lowest) = (AttackDistribution::default(), Vec::new(), whole.floor);
    for (distribution, work, floor) in parts? {
        distribution.into_iter().for_each(|(result, chance)| *all.entry(result).or_default() += chance);
        works.push(work);
        lowest = if floor > 0.0 && (lowest == 0.0 || floor < lowest) { floor } else { lowest };
    }
    Ok((all, works, lowest))
}
