//! Playing battles, in fixed blocks.

mod pilot;
mod tally;

use std::sync::{Mutex, PoisonError};

pub(crate) use pilot::{BattlePlan, PilotRequest};
use tally::Counter;
pub(crate) use tally::{BattleTally, TallyRequest, UnitSums};

use super::Callbacks;
use crate::battle::{Battle, Observer, PlayMethod, Player};
use crate::common::budget::Budget;
use crate::common::error::Result;
use crate::common::parallel;
use crate::dice::{Dice, Halt, RealDice};
use crate::model::side::Side;

/// How a simulated battle stopped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Ended,
    /// Nobody can die any more.
    Stalemate,
    /// The work allowed for it ran out.
    CutOff,
}

const WORK_PER_BLOCK: f64 = 1e7;
/// For the caches of all threads together, and for any one.
const CACHE_BYTES: usize = 400 << 20;
const MOST_CACHE_BYTES: usize = 100 << 20;

/// Plays again on real dice if the cache meets a call with too many branches, which any block meets on any thread or none.
pub(crate) fn battles(
    battle: &Battle,
    plan: &BattlePlan,
    request: &TallyRequest,
    callbacks: Callbacks<'_>,
) -> Result<BattleTally> {
    let played = match in_blocks(battle, plan, plan.method, request, callbacks) {
        Err(Halt::Branches) if plan.method == PlayMethod::Cached => {
            in_blocks(battle, plan, PlayMethod::RealDice, request, callbacks)
        }
        played => played,
    };
    played.map_err(|halt| battle.refusal(halt))
}

fn in_blocks(
    battle: &Battle,
    plan: &BattlePlan,
    method: PlayMethod,
    request: &TallyRequest,
    callbacks: Callbacks<'_>,
) -> Result<BattleTally, Halt> {
    let size = (WORK_PER_BLOCK / plan.work).ceil() as u64;
    let limits = Limits { steps: plan.most_steps, bytes: MOST_CACHE_BYTES.min(CACHE_BYTES / parallel::threads()) };
    // A player is kept for the next block, for the sake of its cache.
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let block = |block: u64| {
        callbacks.check_cancelled()?;
        let kept = idle().pop();
        let mut player = kept.unwrap_or_else(|| Player::new(battle, method, plan.cache.clone()));
        let (mut dice, mut counter) = (RealDice(battle.streams.block(block)), Counter::new(battle, request));
        let fights = size.min(battle.fights - block * size);
        for _ in 0..fights {
            let (stop, _) = play(battle, &mut player, limits, &mut dice, &mut counter, callbacks)?;
            counter.end_battle(&player.state, stop);
        }
        idle().push(player);
        (callbacks.played)(fights * Battle::NOMINAL_ATTACKS);
        Ok::<_, Halt>(counter.into_tally())
    };
    let tally = parallel::try_merge(0..battle.fights.div_ceil(size), block, BattleTally::merged)?;
    Ok(tally.unwrap_or_else(|| Counter::new(battle, request).into_tally()))
}

/// Plays one battle for an observer, as far as the plan allows.
pub(crate) fn watch_battle(
    battle: &Battle,
    plan: &BattlePlan,
    player: &mut Player,
    dice: &mut RealDice,
    observer: &mut impl Observer,
    callbacks: Callbacks<'_>,
) -> Result<(), Halt> {
    play(battle, player, Limits { steps: plan.most_steps, bytes: MOST_CACHE_BYTES }, dice, observer, callbacks)
        .map(drop)
}

#[derive(Clone, Copy)]
struct Limits {
    /// Of one battle.
    steps: u64,
    /// Of the cache.
    bytes: usize,
}

/// Plays one battle, and gives its number of steps too.
#[inline(always)]
fn play(
    battle: &Battle,
    player: &mut Player,
    limits: Limits,
    dice: &mut dyn Dice,
    observer: &mut impl Observer,
    callbacks: Callbacks<'_>,
) -> Result<(Stop, u64), Halt> {
    /// About twice the work of a step, so that looking for a stalemate never takes much longer than playing.
    const SEARCH_PER_STEP: u64 = 60;
    player.restart();
    let (mut steps, mut earlier_health) = (0, u64::MAX);
    let mut pause = 16 * u64::from(battle.lineups.all().end);
    loop {
        while steps < pause.min(limits.steps) {
            player.step(battle, dice, observer)?;
            player.limit_memory(battle, limits.bytes);
            steps += 1;
            if player.state.is_over() {
                return Ok((Stop::Ended, steps));
            }
        }
        callbacks.check_cancelled()?;
        let health = Side::BOTH.map(|side| player.state.health_of(side)).iter().sum();
        let is_stuck = battle.last_round.is_none() && (health >= earlier_health || steps == limits.steps);
        if is_stuck && player.is_stalemate(battle, Budget(SEARCH_PER_STEP * steps)) {
            return Ok((Stop::Stalemate, steps));
        } else if steps == limits.steps {
            return Ok((Stop::CutOff, steps));
        }
        (pause, earlier_health) = (pause + pause.min(1 << 20), health);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::{BuiltCase, CallCache};
    use crate::input::MemoryLoader;
    use crate::scenario::{Overrides, Scenario};

    #[test]
    fn what_the_cache_holds_changes_no_battle() {
        let script = r#"
            fn enter(unit) { unit.rage = roll(d(2)); }
            fn start() { 0 }
            fn turn(unit, allies, foes) {
                if chance(0.3) { heal(weakest(allies), d(2)); }
                if strike() == "crit" { unit.strikes = 2; strike(strongest(foes) ?? foes[0]); }
            }
            fn attack(a, b) {
                this = min(this + 1, 2);
                if chance(0.3) { b.rage = min(b.rage + 1, 3); return "miss"; }
                deal(d(3) + a.rage + this);
                if chance(0.2) { "crit" } else { "hit" }
            }"#;
        let text =
            "[[matchup]]\nrules = 'r.rhai'\nbattle = 'coin'\nluck = 'prd'\nboth = { count = 2, health = 'd4+9' }";
        let files = MemoryLoader::default().with("s.toml", text).with("r.rhai", script);
        let scenario = Scenario::load_from(&files, "s.toml", &Overrides::default()).unwrap();
        let Ok(BuiltCase::Battle(battle)) = scenario.case(0) else { panic!("it is no battle") };
        let ends = |bytes: usize| {
            let mut player = Player::new(&battle, PlayMethod::Cached, CallCache::new(&battle));
            let (mut dice, limits) = (RealDice(battle.streams.block(0)), Limits { steps: 1_000, bytes });
            let one_battle = |_| {
                let (_, steps) = play(&battle, &mut player, limits, &mut dice, &mut (), Callbacks::NONE).unwrap();
                (steps, Vec::from_iter(battle.lineups.all().map(|unit| player.state.health(unit))))
            };
            Vec::from_iter((0..20).map(one_battle))
        };
        let kept = parallel::with_deep_stack(|| ends(usize::MAX));
        assert!(kept.iter().any(|end| *end != kept[0]));
        assert_eq!(parallel::with_deep_stack(|| ends(0)), kept);
    }
}
