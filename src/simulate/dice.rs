//! The slow, obvious engine: the check on the kernel, and the fallback when a machine is too large.

use super::Tally;
use crate::case::{Case, Referee};
use crate::dice::{Halt, RealDice, Rng};
use crate::error::Result;
use crate::figures::Measure;
use crate::outcome::{HITS, MISSES, Outcome};

pub(super) const ATTACKS_A_BLOCK: u64 = 1 << 15;

pub(super) fn play(case: &Case, fights: u64, rng: Rng) -> Result<Tally> {
    let (mut referee, mut dice, mut tally) = (Referee::live(case), RealDice(rng), Tally::new(case.attacks));
    match (0..fights).try_for_each(|_| fight(case, &mut referee, &mut dice, &mut tally)) {
        Ok(()) => Ok(tally),
        Err(halt) => Err(referee.refusal(halt)),
    }
}

fn fight(case: &Case, referee: &mut Referee<'_>, dice: &mut RealDice, tally: &mut Tally) -> Result<(), Halt> {
    let mut state = referee.start(dice)?;
    let mut health = case.survival.as_ref().map_or(0, |survival| survival.health);
    let (mut side, mut streak, mut longest, mut hits) = (MISSES, 0, [0; 2], 0);
    for attack in 1..=case.attacks {
        let (attacker, outcome) = referee.attack(&mut state, dice)?;
        tally.outcomes[outcome as usize] += 1;
        hits += u64::from(outcome.lands());
        if outcome.side() != side {
            tally.add_streaks(side, streak, 1);
            (side, streak) = (outcome.side(), 0);
        }
        streak += 1;
        longest[side] = longest[side].max(streak);

        if let Some(survival) = case.survival.as_ref().filter(|_| health > 0) {
            let damage = survival.blow(attacker, outcome).map_or(0, |blow| survival.roll(blow, dice));
            health = survival.after(health, damage);
            if health <= 0 {
                tally.add(Measure::AttacksToKill, attack, 1);
            }
        }
    }
    tally.add_streaks(side, streak, 1);
    tally.add(Measure::LongestHitStreak, longest[HITS], 1);
    tally.add(Measure::LongestMissStreak, longest[MISSES], 1);
    tally.add(Measure::HitsPerFight, hits, 1);
    Ok(())
}

/// The opening attacks of a few fights, to be shown one by one.
pub(crate) fn sample_fights(case: &Case) -> Result<Vec<Vec<Outcome>>> {
    openings(case, 8, 100)
}

/// Plays a few attacks, to see that the case can be played at all.
pub(crate) fn rehearse(case: &Case) -> Result<()> {
    openings(case, 1, 10 + case.attackers.len() as u64)
        .map(drop)
        .map_err(|error| error.note(format!("in {}", case.name)))
}

fn openings(case: &Case, fights: u64, attacks: u64) -> Result<Vec<Vec<Outcome>>> {
    let (mut referee, mut dice) = (Referee::live(case), RealDice(case.streams.samples()));
    let fights = (0..fights.min(case.fights)).map(|_| {
        let mut state = referee.start(&mut dice)?;
        (0..attacks.min(case.attacks)).map(|_| Ok(referee.attack(&mut state, &mut dice)?.1)).collect()
    });
    fights.collect::<Result<_, Halt>>().map_err(|halt| referee.refusal(halt))
}
