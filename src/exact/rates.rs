//! Means over a fight: outcomes, streak lengths, each attacker's share, and the chance attack by attack.

use super::TINY;
use super::chain::{Chain, STEP, Walk};
use super::matrix::{Matrix, dot, total};
use crate::budget::Budget;
use crate::outcome::{Landing, Outcome, PerOutcome};

const TIMELINE_ATTACKS: usize = 1_000;

pub(crate) struct Rates {
    /// Each outcome's share of all attacks.
    pub outcomes: PerOutcome<f64>,
    /// For misses and for hits, unless it never comes.
    pub mean_streaks: [Option<f64>; 2],
    /// Of each attacker's own attacks, unless it makes none.
    pub attacker_hit_rates: Vec<Option<f64>>,
}

pub(super) fn rates(chain: &Chain<'_>, attackers: usize, budget: &mut Budget) -> Option<Rates> {
    let mut walk = Walk::to(chain, chain.attacks - 1, budget)?;
    // A streak begins with the fight, or after an attack of the other kind.
    let streaks = Landing::BOTH.map(|landing| {
        let begins = chain.landings[landing].totals();
        dot(&chain.start, &begins) + dot(&chain.landings[landing.other()].pushed(&walk.visits), &begins)
    });
    walk.step();

    let (mut outcomes, mut by_attacker) = ([0.0; Outcome::ALL.len()], vec![[0.0; 2]; attackers]);
    for (moves, visits) in chain.machine.moves.iter().zip(&walk.visits) {
        for step in moves {
            let expected = (visits * step.chance).max(TINY);
            outcomes[step.outcome as usize] += expected;
            by_attacker[usize::from(step.attacker)][step.outcome.landing()] += expected;
        }
    }
    let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
    Some(Rates {
        outcomes: outcomes.map(|expected| expected / total(&outcomes)),
        mean_streaks: Landing::BOTH
            .map(|landing| ratio(by_attacker.iter().map(|made| made[landing]).sum(), streaks[landing])),
        attacker_hit_rates: by_attacker.iter().map(|made| ratio(made[Landing::Hit], total(made))).collect(),
    })
}

pub(super) fn timeline(chain: &Chain<'_>, budget: &mut Budget) -> Option<Vec<f64>> {
    let attacks = chain.attacks.min(TIMELINE_ATTACKS);
    budget.spend_times(chain.work(attacks), [2])?;
    let (mut walk, lands) = (Walk::start(chain), chain.landings[Landing::Hit].totals());
    let chances = (0..attacks).map(|attack| {
        let live = chain.live(attack);
        let chance = dot(&walk.now[live.clone()], &lands[live]);
        walk.step();
        chance
    });
    Some(chances.collect())
}

/// For each attacker, the chance that it lands nothing in a fight.
pub(super) fn shutouts(chain: &Chain<'_>, attackers: usize, budget: &mut Budget) -> Option<Vec<f64>> {
    budget.spend_product([attackers, chain.all.len() + chain.start.len(), STEP])?;
    let shutout = |attacker: usize| {
        let others = Matrix::of(chain.machine, |step| usize::from(step.attacker) != attacker || !step.outcome.lands());
        if !chain
            .machine
            .moves
            .iter()
            .flatten()
            .any(|step| usize::from(step.attacker) == attacker && step.outcome.lands())
        {
            return Some(1.0);
        }
        let (mut chances, mut spare, mut left) = (chain.start.clone(), chain.zeros(), 1.0);
        for attack in 0..chain.attacks {
            budget.spend_product([STEP + others.rows(&chain.live(attack)).len(), 3])?;
            chain.advance(&others, attack, &mut chances, &mut spare);
            left = total(&chances[chain.live(attack + 1)]);
            if left < TINY {
                return Some(0.0);
            }
        }
        Some(left)
    };
    (0..attackers).map(shutout).collect()
}
