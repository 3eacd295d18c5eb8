//! One attack of a case: whose turn it is, what luck says, and what the rule makes of that.

use std::ops::Deref;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Case;
use crate::dice::{Dice, Explorer, Halt};
use crate::error::Error;
use crate::luck::LuckState;
use crate::outcome::{Landing, Outcome, PerLanding};
use crate::rules::Memory;

/// All that the rest of a fight depends on, health aside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    turn: usize,
    memory: Memory,
    luck: LuckState,
}

/// It borrows its case, or owns it.
pub(crate) struct Referee<C> {
    pub case: C,
    /// Whether real dice are thrown, as opposed to every branch being tried.
    live: bool,
    odds: FxHashMap<(usize, Memory), Odds>,
    /// Roughly how many values `odds` holds.
    kept: usize,
    /// What luck made of each attacker's evasion check, once it was needed.
    tuned_checks: Vec<Option<f64>>,
    explorer: Explorer,
}

/// What the rule can make of one attack, if it misses and if it lands.
struct Odds {
    landings: PerLanding<f64>,
    tuned: f64,
    results: PerLanding<Vec<(Outcome, Memory)>>,
    /// Each result's share of the misses or of the hits.
    shares: PerLanding<Vec<f64>>,
}

impl<C: Deref<Target = Case>> Referee<C> {
    /// Bounds the memory of a live referee whose rule keeps remembering new things.
    const MOST_KEPT: usize = 50_000;

    /// For real dice. Under independent luck the rule throws its own.
    pub fn live(case: C) -> Self {
        Self { live: true, ..Self::exploring(case) }
    }

    /// For an [`Explorer`]. The rule's odds are worked out once, however many states of luck share them.
    pub fn exploring(case: C) -> Self {
        let tuned_checks = vec![None; case.attackers.len()];
        Self { case, live: false, odds: FxHashMap::default(), kept: 0, tuned_checks, explorer: Explorer::new() }
    }

    pub fn start(&self, dice: &mut dyn Dice) -> Result<State, Halt> {
        Ok(State { turn: 0, memory: self.case.rule.start(dice)?, luck: self.case.luck.start(dice) })
    }

    /// Plays an attack, and gives its attacker and its outcome.
    pub fn attack(&mut self, state: &mut State, dice: &mut dyn Dice) -> Result<(usize, Outcome), Halt> {
        let Case { rule, luck, shares, attackers, .. } = &*self.case;
        let attacker = shares.as_ref().map_or(state.turn, |shares| dice.pick(shares));
        if shares.is_none() {
            state.turn = if attacker + 1 == attackers.len() { 0 } else { attacker + 1 };
        }
        let outcome = if self.live && luck.is_independent() {
            rule.attack(attacker, &mut state.memory, dice)?
        } else if let Some(check) = rule.evasion_check(attacker) {
            let tuned = *self.tuned_checks[attacker].get_or_insert_with(|| luck.tune(check.chance()));
            if luck.check(tuned, &mut state.luck, dice)? { check.follow_through(dice) } else { Outcome::Evade }
        } else {
            self.attack_by_odds(attacker, state, dice)?
        };
        Ok((attacker, outcome))
    }

    fn attack_by_odds(&mut self, attacker: usize, state: &mut State, dice: &mut dyn Dice) -> Result<Outcome, Halt> {
        let key = (attacker, state.memory.clone());
        let odds = match self.odds.get(&key) {
            Some(odds) => odds,
            None => {
                let odds = self.work_out(attacker, &state.memory)?;
                self.odds.entry(key).or_insert(odds)
            }
        };
        let luck = &self.case.luck;
        // As a pair of shares, even a miss too rare to show in 1 - p keeps its chance.
        let landing = if luck.is_independent() {
            Landing::BOTH[dice.pick(&odds.landings)]
        } else {
            Landing::of(luck.check(odds.tuned, &mut state.luck, dice)?)
        };
        if odds.results[landing].is_empty() {
            return Ok(Outcome::hit_if(landing == Landing::Hit));
        }
        let (outcome, memory) = &odds.results[landing][dice.pick(&odds.shares[landing])];
        state.memory.clone_from(memory);
        Ok(*outcome)
    }

    fn work_out(&mut self, attacker: usize, memory: &Memory) -> Result<Odds, Halt> {
        if self.live {
            self.explorer = Explorer::new();
            if self.kept > Self::MOST_KEPT {
                (self.odds, self.kept) = Default::default();
            }
        }
        let rule = &self.case.rule;
        let mut found: [IndexMap<(Outcome, Memory), f64, FxBuildHasher>; 2] = Default::default();
        self.explorer.explore(
            |dice| {
                let mut memory = memory.clone();
                let outcome = rule.attack(attacker, &mut memory, dice)?;
                dice.afford(memory.size() as u64 * Memory::WORK_PER_VALUE);
                Ok((outcome, memory))
            },
            |result, chance| *found[result.0.landing()].entry(result).or_default() += chance,
        )?;
        self.kept += found.iter().flat_map(IndexMap::keys).map(|(_, memory)| 1 + memory.size()).sum::<usize>();
        let totals = found.each_ref().map(|landing| landing.values().fold(0.0, |total, chance| total + chance));
        let landings = totals.map(|total| total / (totals[Landing::Miss] + totals[Landing::Hit]));
        let p = if landings[Landing::Miss] > 0.0 { landings[Landing::Hit].min(1f64.next_down()) } else { 1.0 };
        Ok(Odds {
            landings,
            tuned: self.case.luck.tune(p),
            shares: Landing::BOTH
                .map(|landing| found[landing].values().map(|chance| chance / totals[landing]).collect()),
            results: found.map(|landing| landing.into_keys().collect()),
        })
    }

    /// Why a fight on real dice could not go on.
    pub fn refusal(&self, halt: Halt) -> Error {
        let Halt::Failed(error) = halt else {
            let Case { name, rules, .. } = &*self.case;
            return Error::input(format!("`{}` needs the odds of {rules}, which has too many branches to work them out", name.luck))
                .help("use luck = \"independent\", or throw fewer separate dice: roll(dice(\"40d6\")) is one branch for each total");
        };
        error
    }
}
