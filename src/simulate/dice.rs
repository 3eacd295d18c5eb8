//! Fights on real dice, one attack at a time: the check on the kernel, and the fallback when a machine is too large.

use super::{Callbacks, Tally};
use crate::case::{AttackResolver, Case};
use crate::common::error::Result;
use crate::dice::{Halt, RealDice, Rng};
use crate::metric::Measure;
use crate::model::outcome::{Landing, Outcome, SampledAttack};

pub(super) const ATTACKS_PER_BLOCK: u64 = 1 << 15;

pub(super) fn play(case: &Case, fights: u64, totals: bool, rng: Rng, callbacks: Callbacks<'_>) -> Result<Tally> {
    let (mut resolver, mut dice, mut tally) =
        (AttackResolver::live(case), RealDice(rng), Tally::new(case.attacks, totals));
    match (0..fights).try_for_each(|_| fight(case, &mut resolver, &mut dice, &mut tally, callbacks)) {
        Ok(()) => Ok(tally),
        Err(halt) => Err(resolver.refusal(halt)),
    }
}

fn fight(
    case: &Case,
    resolver: &mut AttackResolver<&Case>,
    dice: &mut RealDice,
    tally: &mut Tally,
    callbacks: Callbacks<'_>,
) -> Result<(), Halt> {
    let mut state = resolver.start(dice)?;
    let (mut damage, mut crits) = (0, 0);
    let (mut landing, mut streak, mut longest, mut hits) = (Landing::Miss, 0, [0; 2], 0);
    for number in 1..=case.attacks {
        if number % ATTACKS_PER_BLOCK == 0 {
            callbacks.check_cancelled()?;
        }
        let (was_alive, attack) = (state.defender.is_alive(), resolver.attack(&mut state, dice)?);
        let outcome = attack.result.outcome;
        tally.outcomes[outcome as usize] += 1;
        crits += u128::from(outcome == Outcome::Crit);
        hits += u64::from(outcome.lands());
        if outcome.landing() != landing {
            tally.add_streaks(landing, streak, 1);
            (landing, streak) = (outcome.landing(), 0);
        }
        streak += 1;
        longest[landing] = longest[landing].max(streak);

        damage += case.strike(&attack, &mut state.defender, dice).unwrap_or(0) as u128;
        if was_alive && !state.defender.is_alive() {
            tally.add(Measure::AttacksToKill, number, 1);
        }
    }
    tally.add_streaks(landing, streak, 1);
    tally.add(Measure::LongestHitStreak, longest[Landing::Hit], 1);
    tally.add(Measure::LongestMissStreak, longest[Landing::Miss], 1);
    tally.add(Measure::HitsPerFight, hits, 1);
    tally.add_kills_and_damage(state.defender.kills, damage);
    tally.add_squares([crits, damage].map(|total| total.saturating_mul(total)));
    Ok(())
}

/// The opening attacks of a few fights, to be shown one by one.
pub(crate) fn sample_fights(case: &Case) -> Result<Vec<Vec<SampledAttack>>> {
    openings(case, 8, 100)
}

/// Plays a few attacks, to see that the case can be played at all.
pub(crate) fn dry_run(case: &Case) -> Result<()> {
    let played = openings(case, 1, 10 + case.attackers.len() as u64);
    played.map(drop).map_err(|error| error.note(format!("in {}", case.name)))
}

fn openings(case: &Case, fights: u64, attacks: u64) -> Result<Vec<Vec<SampledAttack>>> {
    let (mut resolver, mut dice) = (AttackResolver::live(case), RealDice(case.streams.samples()));
    let fights = (0..fights.min(case.fights)).map(|_| {
        let mut state = resolver.start(&mut dice)?;
        (0..attacks.min(case.attacks)).map(|_| resolver.sample(&mut state, &mut dice)).collect()
    });
    fights.collect::<Result<_, Halt>>().map_err(|halt| resolver.refusal(halt))
}
