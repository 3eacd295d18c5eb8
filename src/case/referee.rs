//! One attack of a case: whose turn it is, what luck says, and what the rule makes of that.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Case;
use crate::dice::{Dice, Explorer, Halt};
use crate::error::Error;
use crate::luck::LuckState;
use crate::outcome::{HITS, MISSES, Outcome};
use crate::rules::Memory;

/// All that the rest of a fight depends on, health aside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    turn: usize,
    memory: Memory,
    luck: LuckState,
}

pub(crate) struct Referee<'a> {
    case: &'a Case,
    /// Whether real dice are thrown, as opposed to every branch being tried.
    live: bool,
    odds: FxHashMap<(usize, Memory), Odds>,
    /// Roughly how many values `odds` holds.
    kept: usize,
    /// What luck made of each attacker's evasion check, once it was needed.
    tuned_checks: Vec<Option<f64>>,
    explorer: Explorer,
}

/// What the rule can make of one attack, on each side of "the attack lands".
struct Odds {
    sides: [f64; 2],
    tuned: f64,
    results: [Vec<(Outcome, Memory)>; 2],
    /// Each result's share of its side.
    shares: [Vec<f64>; 2],
}

impl<'a> Referee<'a> {
    /// Bounds the memory of a live referee whose rule keeps remembering new things.
    const MOST_KEPT: usize = 50_000;

    /// For real dice. Under independent luck the rule throws its own.
    pub fn live(case: &'a Case) -> Self {
        Self { live: true, ..Self::exploring(case) }
    }

    /// For an [`Explorer`]. The rule's odds are worked out once, however many states of luck share them.
    pub fn exploring(case: &'a Case) -> Self {
        let tuned_checks = vec![None; case.attackers.len()];
        Self { case, live: false, odds: FxHashMap::default(), kept: 0, tuned_checks, explorer: Explorer::new() }
    }

    pub fn start(&self, dice: &mut dyn Dice) -> Result<State, Halt> {
        Ok(State { turn: 0, memory: self.case.rule.start(dice)?, luck: self.case.luck.start(dice) })
    }

    /// Plays an attack, and gives its attacker and its outcome.
    pub fn attack(&mut self, state: &mut State, dice: &mut dyn Dice) -> Result<(usize, Outcome), Halt> {
        let Case { rule, luck, shares, attackers, .. } = self.case;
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
        let (luck, key) = (&self.case.luck, (attacker, state.memory.clone()));
        let odds = match self.odds.get(&key) {
            Some(odds) => odds,
            None => {
                let odds = self.work_out(attacker, &state.memory)?;
                self.odds.entry(key).or_insert(odds)
            }
        };
        // As a pair of shares, even a miss too rare to show in 1 - p keeps its chance.
        let side = if luck.is_independent() {
            dice.pick(&odds.sides)
        } else {
            usize::from(luck.check(odds.tuned, &mut state.luck, dice)?)
        };
        if odds.results[side].is_empty() {
            return Ok(Outcome::hit_if(side == HITS));
        }
        let (outcome, memory) = &odds.results[side][dice.pick(&odds.shares[side])];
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
        let mut found: [IndexMap<(Outcome, Memory), f64, FxBuildHasher>; 2] = Default::default();
        self.explorer.explore(
            |dice| {
                let mut memory = memory.clone();
                let outcome = self.case.rule.attack(attacker, &mut memory, dice)?;
                dice.afford(memory.size() as u64 * Memory::WORK_PER_VALUE);
                Ok((outcome, memory))
            },
            |result, chance| *found[result.0.side()].entry(result).or_default() += chance,
        )?;
        self.kept += found.iter().flat_map(IndexMap::keys).map(|(_, memory)| 1 + memory.size()).sum::<usize>();
        let totals = found.each_ref().map(|side| side.values().fold(0.0, |total, chance| total + chance));
        let sides = totals.map(|total| total / (totals[MISSES] + totals[HITS]));
        let p = if sides[MISSES] > 0.0 { sides[HITS].min(1f64.next_down()) } else { 1.0 };
        Ok(Odds {
            sides,
            tuned: self.case.luck.tune(p),
            shares: [MISSES, HITS].map(|side| found[side].values().map(|chance| chance / totals[side]).collect()),
            results: found.map(|side| side.into_keys().collect()),
        })
    }

    /// Why a fight on real dice could not go on.
    pub fn refusal(&self, halt: Halt) -> Error {
        let Halt::Failed(error) = halt else {
            let Case { name, rules, .. } = self.case;
            return Error::input(format!("`{}` needs the odds of {rules}, which has too many branches to work them out", name.luck))
                .help("use luck = \"independent\", or throw fewer separate dice: roll(dice(\"40d6\")) is one branch for each total");
        };
        error
    }
}
