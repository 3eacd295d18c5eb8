//! The attacks of both sides of battles.

use std::sync::OnceLock;

use super::batch::AttackRow;
use super::recorder::SampleRecorder;
use crate::battle::{Battle, Event, MadeAttack, Observer, PlayMethod, Player, State};
use crate::common::error::{Error, Result};
use crate::dice::{Halt, RealDice};
use crate::simulate::{BattlePlan, Callbacks, PilotRequest, watch_battle};

/// The plan is made for so many, so that it does not depend on how many are asked for.
const PLANNED_BATTLES: u64 = 100_000;

pub(super) fn record(
    mut battle: Battle,
    fights: u64,
    recorder: &mut SampleRecorder<'_>,
    callbacks: Callbacks<'_>,
) -> Result<()> {
    battle.fights = PLANNED_BATTLES;
    let (battle, failure) = (&battle, &OnceLock::new());
    let callbacks = Callbacks { cancelled: &|| failure.get().is_some() || (callbacks.cancelled)(), ..callbacks };
    let plan = BattlePlan::new(battle, PilotRequest { method: PlayMethod::Cached, cannot_end: false, callbacks })?;
    let (mut player, mut dice) =
        (Player::new(battle, plan.method, plan.cache.clone()), RealDice(battle.streams.samples()));
    let mut fight = 1;
    while fight <= fights {
        callbacks.check_cancelled()?;
        let mut log = AttackLog { battle, recorder, failure, fight, attacks: 0, luck_state: None };
        let (played, attacks) = (watch_battle(battle, &plan, &mut player, &mut dice, &mut log, callbacks), log.attacks);
        failure.get().cloned().map_or(Ok(()), Err)?;
        match played {
            Ok(()) => fight += 1,
            Err(Halt::Branches) if player.method == PlayMethod::Cached && recorder.take_back(attacks) => {
                player.method = PlayMethod::RealDice
            }
            Err(halt) => return Err(battle.refusal(halt)),
        }
    }
    Ok(())
}

struct AttackLog<'a, 'r> {
    battle: &'a Battle,
    recorder: &'a mut SampleRecorder<'r>,
    /// An observer cannot fail, so this cancels the battle.
    failure: &'a OnceLock<Error>,
    fight: u64,
    attacks: u64,
    /// Before the attack that is under way.
    luck_state: Option<f64>,
}

impl Observer for AttackLog<'_, '_> {
    fn see(&mut self, event: Event<'_>, state: &State) {
        let lineups = &self.battle.lineups;
        match event {
            Event::Aimed { by, foe } => {
                let held = self.battle.lucks[lineups.side(by)][0].as_ref().zip(state.luck(self.battle, by, foe));
                self.luck_state = held.and_then(|(held, state)| held.luck.number(state));
            }
            Event::Attacked(&MadeAttack { by, foe, chance, passed, outcome, damage, .. })
                if self.failure.get().is_none() =>
            {
                self.attacks += 1;
                let recorded = self.recorder.push(AttackRow {
                    fight: self.fight,
                    round: Some(state.round()),
                    side: lineups.side(by),
                    attack: self.attacks,
                    attacker: lineups.number(by) - 1,
                    target: lineups.number(foe) - 1,
                    chance,
                    passed,
                    outcome,
                    damage: Some(damage),
                    health_left: Some(state.health(foe)),
                    luck_state: self.luck_state,
                });
                if let Err(error) = recorded {
                    self.failure.get_or_init(|| error);
                }
            }
            _ => {}
        }
    }
}
