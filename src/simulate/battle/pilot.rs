//! A few trial battles, which show how long the others take and whether the cache pays.

use super::{Limits, MOST_CACHE_BYTES, Stop, play};
use crate::battle::{Battle, CallCache, PlayMethod, Player};
use crate::common::error::Result;
use crate::dice::{Halt, RealDice};
use crate::plan;
use crate::simulate::Callbacks;
use crate::simulate::cost::CostedDice;

/// How a case's battles are to be played.
pub(crate) struct BattlePlan {
    pub method: PlayMethod,
    /// As the trial battles left it.
    pub cache: CallCache,
    /// The steps after which a battle is given up.
    pub most_steps: u64,
    /// Of one battle.
    pub work: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct PilotRequest<'a> {
    /// The method to use, unless real dice turn out quicker.
    pub method: PlayMethod,
    /// Whether neither side is known ever to kill.
    pub cannot_end: bool,
    pub callbacks: Callbacks<'a>,
}

/// What the trials have taken.
#[derive(Clone, Copy, Default)]
struct Cost {
    work: u64,
    steps: u64,
}

impl Cost {
    fn of_a_step(self) -> f64 {
        self.work as f64 / self.steps.max(1) as f64
    }
}

const WORK_PER_STEP: u64 = 25;
/// Longer battles are not played to their end, whatever their `rounds`.
const MOST_STEPS: f64 = 1e9;

struct BattlePilot<'a> {
    battle: &'a Battle,
    player: Player,
    dice: CostedDice,
    callbacks: Callbacks<'a>,
}

impl BattlePlan {
    pub fn new(battle: &Battle, request: PilotRequest<'_>) -> Result<Self> {
        Self::by_trials(battle, request).map_err(|halt| battle.refusal(halt))
    }

    /// Plays the opening of a battle, to see that it can be played at all.
    pub fn dry_run(battle: &Battle) -> Result<()> {
        BattlePilot::new(battle, Callbacks::NONE).opening_on_real_dice().map(drop).map_err(|halt| battle.refusal(halt))
    }

    fn by_trials(
        battle: &Battle,
        PilotRequest { method, cannot_end, callbacks }: PilotRequest<'_>,
    ) -> Result<Self, Halt> {
        let mut pilot = BattlePilot::new(battle, callbacks);
        let on_real_dice = pilot.opening_on_real_dice()?.of_a_step();
        let cached = match method {
            PlayMethod::Cached => pilot.fill_cache(on_real_dice)?,
            PlayMethod::RealDice => None,
        };
        let method = if cached.is_some() { PlayMethod::Cached } else { PlayMethod::RealDice };
        pilot.player.method = method;
        let lengths = match pilot.lengths(cached.unwrap_or(on_real_dice), cannot_end) {
            Err(Halt::Branches) if method == PlayMethod::Cached => {
                return Self::by_trials(battle, PilotRequest { method: PlayMethod::RealDice, cannot_end, callbacks });
            }
            lengths => lengths?,
        };
        let [most_steps, mean_steps] = lengths;
        let work = mean_steps * cached.unwrap_or(on_real_dice);
        Ok(Self { method, cache: pilot.player.cache, most_steps: most_steps as u64, work })
    }
}

impl<'a> BattlePilot<'a> {
    fn new(battle: &'a Battle, callbacks: Callbacks<'a>) -> Self {
        let player = Player::new(battle, PlayMethod::RealDice, CallCache::new(battle));
        Self { battle, player, dice: CostedDice::new(RealDice(battle.streams.samples())), callbacks }
    }

    /// The steps of so many rounds in which each unit makes one.
    fn steps_of(&self, rounds: u64) -> u64 {
        rounds * u64::from(self.battle.lineups.all().end)
    }

    /// The cache's work is left out of the cost.
    fn play(&mut self, most_steps: u64) -> Result<(Stop, Cost), Halt> {
        let (limits, before) = (Limits { steps: most_steps, bytes: MOST_CACHE_BYTES }, self.dice.work);
        let (stop, steps) = play(self.battle, &mut self.player, limits, &mut self.dice, &mut (), self.callbacks)?;
        Ok((stop, Cost { work: self.dice.work - before + WORK_PER_STEP * steps, steps }))
    }

    fn opening_on_real_dice(&mut self) -> Result<Cost, Halt> {
        Ok(self.play(self.steps_of(6))?.1)
    }

    /// Plays on, in ever larger batches, until the cache hardly grows. Gives the work of a step from then on, unless real
    /// dice take less.
    fn fill_cache(&mut self, on_real_dice: f64) -> Result<Option<f64>, Halt> {
        const SETTLED: f64 = 100.0;
        const LEAST_BUDGET: f64 = 2e7;
        self.player.method = PlayMethod::Cached;
        let (mut all, mut battles, mut batch) = (Cost::default(), 0, 200);
        loop {
            // Filling it may take half of what real dice would take in all.
            let mut latest = Cost::default();
            let is_affordable = |all: Cost, battles: u64| {
                let steps = all.steps as f64 / battles.max(1) as f64 * self.battle.fights as f64;
                all.work as f64 <= (steps * on_real_dice / 2.0).clamp(LEAST_BUDGET, plan::BATTLE_CACHE)
            };
            let (most_steps, mut goes_on) = (self.steps_of(100), true);
            while goes_on && latest.steps < batch {
                let before = self.player.cache.work();
                let limits = Limits { steps: most_steps, bytes: MOST_CACHE_BYTES };
                let steps =
                    match play(self.battle, &mut self.player, limits, &mut self.dice.real, &mut (), self.callbacks) {
                        Ok((_, steps)) => steps,
                        Err(Halt::Branches) => return Ok(None),
                        Err(halt) => return Err(halt),
                    };
                let work = self.player.cache.work() - before + WORK_PER_STEP * steps;
                for cost in [&mut all, &mut latest] {
                    (cost.work, cost.steps) = (cost.work + work, cost.steps + steps);
                }
                battles += 1;
                goes_on = is_affordable(all, battles);
            }
            if !goes_on || latest.of_a_step() <= SETTLED {
                return Ok(Some(latest.of_a_step()).filter(|cached| *cached <= on_real_dice.max(SETTLED)));
            }
            batch *= 2;
        }
    }

    /// The most steps that a battle is allowed, and their mean.
    fn lengths(&mut self, work_of_a_step: f64, cannot_end: bool) -> Result<[f64; 2], Halt> {
        const BATTLES: usize = 8;
        const MOST_CUT_OFF: usize = 2;
        if cannot_end {
            return Ok([self.steps_of(4) as f64; 2]);
        }
        let least = self.steps_of(100).max(1_000);
        let most = least.max((plan::PILOT_FIGHT / work_of_a_step) as u64);
        let (mut lengths, mut cut_off) = (Vec::new(), 0);
        for _ in 0..BATTLES {
            let (stop, Cost { steps, .. }) = self.play(most)?;
            let by_rounds = self.battle.last_round.map(|last| last as f64 / self.player.state.round() as f64);
            lengths.extend(if stop == Stop::CutOff { by_rounds } else { Some(1.0) }.map(|times| times * steps as f64));
            cut_off += usize::from(stop == Stop::CutOff);
            if cut_off == MOST_CUT_OFF {
                break;
            }
        }
        // Even a geometric wait is a hundred times the longest of eight about once in 10¹¹ battles.
        let limit = lengths.iter().fold(least as f64, |limit, length| limit.max(100.0 * length)).min(MOST_STEPS);
        let unknown = if self.battle.last_round.is_some() { 0.0 } else { cut_off as f64 };
        let mean = (lengths.iter().sum::<f64>() + unknown * limit) / (lengths.len() as f64 + unknown);
        // One with a last round is never given up before it, however unlike the trials it is.
        Ok([if self.battle.last_round.is_some() { MOST_STEPS } else { limit }, mean.min(MOST_STEPS)])
    }
}
