//! A rule function with a case's stats. To the engines it is one more [`Rule`].

use std::sync::{PoisonError, RwLock};

use indexmap::IndexMap;

use super::call::{call, inconsistent};
use super::definition::RuleFunction;
use super::paths::{CallSituation, End, PathLookup, Paths};
use super::stats::FunctionStats;
use super::throw::ThrowStep;
use crate::common::error::Result;
use crate::dice::{Dice, Halt};
use crate::rules::{AttackResult, DAMAGE_FIELDS, Deals, Derivation, Memory, Rule, Setup, StatReads};

const WORK_PER_ATTACK: u64 = 3_000;
/// Every path is played again as a check, and a case's first this often: a rule with no dice has no other.
const FIRST_CHECKS: usize = 32;

pub(crate) struct FunctionRule {
    function: RuleFunction,
    /// By the place of the first of each run of copies.
    attackers: IndexMap<usize, FunctionStats>,
    first_alike: Vec<usize>,
    defender: FunctionStats,
    paths: RwLock<Paths>,
}

impl FunctionRule {
    /// `own_fields` are the attacker's and the defender's that tohit reads itself.
    pub fn build(
        function: &RuleFunction,
        setup: &Setup<'_>,
        mut own_fields: [Vec<&'static str>; 2],
        derivation: &mut Derivation,
    ) -> Result<Box<dyn Rule>> {
        own_fields[0].retain(|field| !(function.uses("deal") && DAMAGE_FIELDS.contains(field)));
        let defender = FunctionStats::new(setup.side.other(), setup.defender, &own_fields[1])?;
        defender.described().for_each(|stat| derivation.step(stat));
        let (mut attackers, mut first_alike) = (IndexMap::new(), Vec::new());
        for copies in setup.attackers.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            let (stats, first) = (FunctionStats::new(setup.side, copies[0], &own_fields[0])?, first_alike.len());
            for _ in copies {
                derivation.next_attacker();
                stats.described().for_each(|stat| derivation.step(stat));
                first_alike.push(first);
            }
            attackers.insert(first, stats);
        }
        Ok(Box::new(Self { function: function.clone(), attackers, first_alike, defender, paths: RwLock::default() }))
    }

    /// Has the function finish a path, checks that it does the same again, and keeps the path.
    fn explore(&self, situation: CallSituation, mut steps: Vec<ThrowStep>, dice: &mut dyn Dice) -> Result<End, Halt> {
        let (function, sides) = (&self.function, [&self.attackers[&situation.0], &self.defender]);
        let end = call(function, sides, &situation, &mut steps, Some(dice))?;
        let is_first = self.paths.read().unwrap_or_else(PoisonError::into_inner).is_empty();
        for _ in 0..if is_first { FIRST_CHECKS } else { 1 } {
            if call(function, sides, &situation, &mut steps, None)? != end {
                return Err(inconsistent(function).into());
            }
        }
        if end.0.outcome.lands() && end.0.dealt.is_none() {
            let applied = DAMAGE_FIELDS.into_iter().filter(|field| !function.takes_over(field));
            applied.for_each(|field| _ = sides[0].read(field));
        }
        let fits = self.paths.write().unwrap_or_else(PoisonError::into_inner).add(situation, steps, end.clone());
        if fits { Ok(end) } else { Err(inconsistent(function).into()) }
    }
}

impl Rule for FunctionRule {
    fn attack(
        &self,
        attacker: usize,
        health_left: Option<i64>,
        memory: &mut Memory,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        if !dice.spend_work(WORK_PER_ATTACK) {
            return Err(Halt::Branches);
        }
        let situation = (self.first_alike[attacker], health_left, memory.clone());
        let walk = self.paths.read().unwrap_or_else(PoisonError::into_inner).walk(&situation, dice)?;
        let (result, after) = match walk {
            PathLookup::Known(end) => end,
            PathLookup::New(steps) => self.explore(situation, steps, dice)?,
        };
        *memory = after;
        Ok(result)
    }

    fn first_alike(&self, attacker: usize) -> usize {
        self.first_alike[attacker]
    }

    fn deals(&self, _attacker: usize) -> Deals {
        if self.function.uses("deal") { Deals::Perhaps } else { Deals::Never }
    }

    fn takes_over(&self, field: &str) -> bool {
        self.function.takes_over(field)
    }

    fn reads_health(&self) -> bool {
        self.function.uses("health_left")
    }

    fn state_advice(&self) -> Vec<&'static str> {
        vec!["If the rule remembers a count, cap it, as in min(misses + 1, 10)."]
    }

    fn reads(&self) -> StatReads {
        self.attackers.values().chain([&self.defender]).flat_map(FunctionStats::reads).collect()
    }

    fn runtime_notes(&self, unread: &[String]) -> Vec<String> {
        let note = |key: &String| {
            let is_of_damage = key.split_once('.').is_some_and(|(_, name)| DAMAGE_FIELDS.contains(&name));
            let is_replaced = is_of_damage && self.function.uses("deal");
            let reason = if is_replaced { "what it gives to `deal` takes its place." } else { "is it misspelt?" };
            format!("`{}` never read {key}; {reason}", self.function.name)
        };
        unread.iter().map(note).collect()
    }
}
