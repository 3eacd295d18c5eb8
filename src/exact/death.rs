//! The distributions of the attack that kills the last defender, and of how many die.

use std::cmp::Reverse;

use super::chain::{Chain, STEP};
use super::matrix::total;
use super::siege::Siege;
use super::stakes::Stakes;
use super::{Expected, blows, spectrum};
use crate::budget::{Budget, room_for};
use crate::case::{Standing, Survival};
use crate::metric::Measure;

/// Gives the attacks to kill, and the kills. Fights that are rarer than `cut` in all are followed no further.
pub(super) fn deaths(
    chain: &Chain<'_>,
    survival: Survival,
    cut: f64,
    budget: &mut Budget,
) -> Option<(Expected, Expected)> {
    let hardest = chain.machine.blows.iter().map(|blow| if blow.has_no_top() { i64::MAX } else { blow.high }).max();
    if hardest.unwrap_or(0).saturating_mul(chain.attacks as i64) < survival.health {
        let never = Expected { endless: 1.0, ..Expected::new(1, Vec::new(), Measure::ENDLESS..=Measure::ENDLESS) };
        return Some((never, Expected::new(0, vec![1.0], 0..=0)));
    }
    let (stakes, mut is_coarse) = (Stakes::of(chain.machine, survival, budget)?, false);
    let (deaths, mut kills) = match blows::alike(chain.machine, survival) {
        _ if stakes.are_harmless() => (Vec::new(), vec![1.0]),
        Some(only_blows) => {
            let of_blows = Stakes::of(&only_blows, survival, &mut Budget(u64::MAX))?;
            let damages = of_blows.routes.mixed(0);
            let followed = is_worth_following(&damages, of_blows.health, chain.attacks)
                .then(|| {
                    by_health(&Chain::new(&only_blows, chain.attacks as u64), &of_blows, cut, &mut Budget(budget.0))
                })
                .flatten();
            is_coarse = followed.is_none();
            let followed = followed.map(|(killing, alive)| (killing, total(&alive)));
            let (killing, alive) =
                followed.or_else(|| spectrum::killing(&damages, of_blows.health, chain.attacks, budget))?;
            let (deaths, alive) = blows::attacks_to_kill(chain, &killing, alive, cut, budget)?;
            (deaths, vec![alive])
        }
        None => by_health(chain, &stakes, cut, budget)?,
    };
    let endless = total(&kills);
    kills.resize(stakes.lives, 0.0);
    kills.push(total(&deaths));

    let [(last, fewest), (first, most)] = extremes(chain, &stakes, deaths.len());
    Some((
        Expected { endless, is_coarse, ..Expected::new(1, deaths, first..=last) },
        Expected::new(0, kills, fewest..=most),
    ))
}

/// Whether following each point of health over the blows would take no more than seconds.
fn is_worth_following(damages: &[(usize, f64)], health: usize, attacks: usize) -> bool {
    const MOST_WORK: f64 = 2e9;
    let mean: f64 = damages.iter().map(|&(damage, chance)| damage as f64 * chance).sum();
    let span = damages.last().zip(damages.first()).map_or(0, |(most, least)| most.0 - least.0) as f64;
    let blows = (health as f64 / mean).min(attacks as f64);
    // About half the health is in play at a time, and never more than the tails that a float can hold.
    let window = (span * blows / 2.0).min(health as f64 / 2.0).min(12.0 * span * blows.sqrt());
    blows * window * damages.len() as f64 / 6.0 <= MOST_WORK
}

/// The chance that each attack kills the last defender, and that each defender is the current one at the end.
fn by_health(chain: &Chain<'_>, stakes: &Stakes, cut: f64, budget: &mut Budget) -> Option<(Vec<f64>, Vec<f64>)> {
    let (mut siege, mut deaths) = (Siege::new(stakes, &chain.machine.start, cut), Vec::new());
    while deaths.len() < chain.attacks && !siege.is_over() {
        room_for([deaths.len(), 2])?;
        deaths.push(siege.attack(chain.live(deaths.len() + 1), budget)?);
    }
    Some((deaths, siege.alive()))
}

/// The attack that kills the last defender, and the kills, in their luckiest fight and in their unluckiest.
///
/// A defender who can still be alive long after the attacks that were `followed` is taken to be able to survive.
fn extremes(chain: &Chain<'_>, stakes: &Stakes, followed: usize) -> [(u64, u64); 2] {
    const WORK: usize = 10_000_000;
    let (Stakes { routes, survival, .. }, mut most_attacks) = (stakes, followed);
    most_attacks += WORK / (STEP + chain.all.len());
    // The order of these is that of the harm done.
    let harm = |standing: Standing| (standing.kills, -standing.health);
    let attacked = |(kills, health): (u32, i64), damage: u64| {
        harm(survival.attacked(Standing { kills, health: -health }, damage as i64))
    };
    let start = harm(Standing::at_start(Some(*survival)));
    let end = |harms: &mut dyn Iterator<Item = (u32, i64)>| {
        let mut kills = 0;
        let attack = harms.take(most_attacks).position(|harm| {
            kills = harm.0;
            kills == survival.lives()
        });
        (attack.map_or(Measure::ENDLESS, |attack| attack as u64 + 1), u64::from(kills))
    };
    let luckiest = routes.greatest(chain, Reverse(start), |harm, [least, _]| Reverse(attacked(harm.0, least)));
    let mut unluckiest = routes.greatest(chain, start, |harm, [_, most]| attacked(harm, most));
    [end(&mut luckiest.map(|harm| harm.0)), end(&mut unluckiest)]
}
