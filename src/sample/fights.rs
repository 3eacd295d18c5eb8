//! The attacks of one-way fights.

use super::batch::AttackRow;
use super::recorder::SampleRecorder;
use crate::case::{AttackResolver, Case, Check, FightState, ResolvedAttack};
use crate::common::error::Result;
use crate::dice::{Halt, RealDice};
use crate::model::side::Side;
use crate::plan;
use crate::simulate::Callbacks;

const ATTACKS_BETWEEN_CHECKS: u64 = 1 << 8;

pub(super) fn record(
    case: &Case,
    fights: u64,
    recorder: &mut SampleRecorder<'_>,
    callbacks: Callbacks<'_>,
) -> Result<()> {
    let (mut dice, mut resolver) = (RealDice(case.streams.samples()), AttackResolver::live(case));
    resolver.skips_odds = false;
    let refusal = |resolver: &AttackResolver<&Case>, halt| resolver.refusal(halt).note(format!("in {}", case.name));
    for fight in 1..=fights {
        let mut state = resolver.start(&mut dice).map_err(|halt| refusal(&resolver, halt))?;
        for number in 1..=case.attacks {
            if number % ATTACKS_BETWEEN_CHECKS == 1 {
                callbacks.check_cancelled()?;
            }
            let (attack, check) =
                resolve(&mut resolver, &mut state, &mut dice).map_err(|halt| refusal(&resolver, halt))?;
            let (before, outcome, defenders) = (state.defender, attack.result.outcome, case.defenders.as_ref());
            let damage = case.strike(&attack, &mut state.defender, &mut dice);
            let health_left = if state.defender.kills > before.kills { 0 } else { state.defender.health_left() };
            recorder.push(AttackRow {
                fight,
                round: None,
                side: Side::Attacker,
                attack: number,
                attacker: attack.attacker,
                target: defenders.map_or(0, |all| before.kills.min(all.count() - 1) as usize),
                chance: check.map(|check| check.chance),
                passed: check.map_or(outcome.lands(), |check| check.passed),
                outcome,
                damage: case.damage.as_ref().map(|_| damage.unwrap_or(0)),
                health_left: defenders.map(|_| health_left),
                luck_state: check.and_then(|check| check.luck_state),
            })?;
        }
    }
    Ok(())
}

/// Plain dice need the rule's odds only for the `chance` column, which is given up where they cost too much.
fn resolve(
    resolver: &mut AttackResolver<&Case>,
    state: &mut FightState,
    dice: &mut RealDice,
) -> Result<(ResolvedAttack, Option<Check>), Halt> {
    resolver.skips_odds |= resolver.work > plan::SAMPLE_ODDS;
    let before = (!resolver.skips_odds && resolver.case.luck.is_independent()).then(|| state.clone());
    match (resolver.checked_attack(state, dice), before) {
        (Err(Halt::Branches | Halt::States | Halt::Moves), Some(before)) => {
            (resolver.skips_odds, *state) = (true, before);
            resolver.checked_attack(state, dice)
        }
        (played, _) => played,
    }
}
