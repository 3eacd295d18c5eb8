//! A rule that knows only one attacker and one defender, made to serve a battle by being built for each pair of kinds.

use std::sync::OnceLock;

use crate::common::error::Result;
use crate::dice::{Dice, Halt};
use crate::rules::{AttackResult, BattleRule, Memory, Rule, RuleTraits, Scene, StatReads, Who};

type BuildRule = Box<dyn Fn([usize; 2]) -> Result<Box<dyn Rule>> + Send + Sync>;
type LazyRule = OnceLock<Result<Box<dyn Rule>>>;

pub(crate) struct PairRules {
    build: BuildRule,
    /// For each attacking kind and each attacked one. A large battle meets few of its pairs.
    rules: Vec<OnceLock<Vec<LazyRule>>>,
    /// Whether each kind has an attacker's fields.
    attacks: Vec<bool>,
    traits: RuleTraits,
}

impl PairRules {
    /// `example` is any of the rules that `build` gives.
    pub fn new(example: &dyn Rule, attacks: Vec<bool>, build: BuildRule) -> Self {
        let traits =
            RuleTraits { has_memory: example.has_memory(), end_round: example.end_round(), ..Default::default() };
        Self { build, rules: attacks.iter().map(|_| OnceLock::new()).collect(), attacks, traits }
    }

    fn rule(&self, kinds @ [attacker, defender]: [usize; 2]) -> Result<&dyn Rule> {
        let row = self.rules[attacker].get_or_init(|| self.rules.iter().map(|_| OnceLock::new()).collect());
        row[defender].get_or_init(|| (self.build)(kinds)).as_deref().map_err(Clone::clone)
    }

    fn built(&self) -> impl Iterator<Item = &dyn Rule> {
        self.rules.iter().filter_map(OnceLock::get).flatten().filter_map(|rule| rule.get()?.as_deref().ok())
    }
}

impl BattleRule for PairRules {
    fn traits(&self) -> &RuleTraits {
        &self.traits
    }

    fn start(&self, kinds: [usize; 2], _: &mut dyn Scene, dice: &mut dyn Dice) -> Result<Memory, Halt> {
        if self.attacks[kinds[0]] { self.rule(kinds)?.start(dice) } else { Ok(Memory::Nothing) }
    }

    fn attack(
        &self,
        kinds: [usize; 2],
        memory: &mut Memory,
        scene: &mut dyn Scene,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        let rule = self.rule(kinds)?;
        let health_left = rule.reads_health().then(|| scene.health_left(Who::Defender, i64::MAX)).flatten();
        rule.attack(0, health_left, memory, dice)
    }

    fn evasion_chance(&self, kinds: [usize; 2]) -> Result<Option<f64>> {
        Ok(self.rule(kinds)?.evasion_check(0).map(|check| check.chance()))
    }

    fn follow_through(&self, kinds: [usize; 2], dice: &mut dyn Dice) -> Result<Option<AttackResult>> {
        Ok(self.rule(kinds)?.evasion_check(0).map(|check| check.follow_through(dice).into()))
    }

    fn reads(&self) -> StatReads {
        self.built().map(|rule| rule.reads()).fold(StatReads::default(), StatReads::merged)
    }

    fn runtime_notes(&self, unread: &[String]) -> Vec<String> {
        self.built().next().map(|rule| rule.runtime_notes(unread)).unwrap_or_default()
    }
}
