//! One attack of a case: whose turn it is, what luck says, and what the rule makes of that.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::odds::{CritCheck, WeightedResults, chance_of_second};
use super::{Case, Defenders, FightState};
use crate::common::budget::Budget;
use crate::common::error::Error;
use crate::dice::{Dice, Enumerator, Halt};
use crate::luck::PreparedCheck;
use crate::model::outcome::{Landing, Outcome, PerLanding, SampledAttack};
use crate::model::side::PerSide;
use crate::rules::{AttackResult, Changes, Memory, enumerate_attack};

/// An attack that has been played, but whose damage is not yet thrown.
pub(crate) struct ResolvedAttack {
    pub attacker: usize,
    pub result: AttackResult,
    /// There are none unless the rule changes stats.
    pub(super) stats: Option<Box<AttackStats>>,
}

/// The changed stats of an attack's two units.
pub(super) struct AttackStats {
    pub before: PerSide<Changes>,
    pub after: PerSide<Changes>,
}

/// What luck was asked, and what it answered.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub chance: f64,
    pub passed: bool,
    /// The luck's state before it, where that is one number.
    pub luck_state: Option<f64>,
}

/// All that a rule's odds depend on: the attacker, the health left if the rule reads it, and the memory.
type Situation = (usize, Option<i64>, Memory);

/// It borrows its case, or owns it.
pub(crate) struct AttackResolver<C> {
    pub case: C,
    /// Whether real dice are thrown, as opposed to every branch being tried.
    live: bool,
    /// Whether the rule throws its own dice under independent luck, so that its odds are not needed.
    pub skips_odds: bool,
    /// Whether no luck has a say.
    is_plain: bool,
    /// Whether attacks depend on the defender's health, or on when it dies.
    pub follows_health: bool,
    /// Whether the rule is given the defender's health.
    reads_health: bool,
    /// Whether a fight's state has the defenders in it.
    has_defenders: bool,
    odds: FxHashMap<Situation, Odds>,
    /// Roughly how many values `odds` holds.
    kept: usize,
    /// What luck made of each attacker's evasion check, once it was needed.
    prepared_checks: Vec<Option<PreparedCheck>>,
    /// Of landing, in the last attack that was drawn from odds.
    last_chance: f64,
    enumerator: Enumerator,
    /// What working out odds has taken so far.
    pub work: u64,
}

/// What the rule can make of one attack, or of the rest of one that has passed its evasion check.
struct Odds {
    landings: PerLanding<f64>,
    /// The check that decides the landing, unless that is left to plain dice.
    prepared: Option<PreparedCheck>,
    results: PerLanding<WeightedResults>,
    crit: Option<CritCheck>,
}

impl<C: Deref<Target = Case>> AttackResolver<C> {
    /// Bounds the memory of a live resolver whose rule keeps remembering new things.
    const MOST_KEPT: usize = 50_000;

    /// For real dice. Under independent luck the rule throws its own.
    pub fn live(case: C) -> Self {
        Self { live: true, skips_odds: true, ..Self::enumerating(case, Enumerator::WORK) }
    }

    /// For an [`Enumerator`]. The rule's odds are worked out once, however many states of luck share them.
    pub fn enumerating(case: C, budget: Budget) -> Self {
        let has_defenders = case.defenders.is_some();
        let reads_health = has_defenders && case.rule.reads_health();
        let follows_health = reads_health || has_defenders && case.rule.changing_stats().is_some();
        let prepared_checks = vec![None; case.attackers.len()];
        Self {
            is_plain: case.luck.is_independent() && case.crit_luck.is_none(),
            case,
            live: false,
            skips_odds: false,
            follows_health,
            reads_health,
            has_defenders,
            odds: FxHashMap::default(),
            kept: 0,
            work: 0,
            prepared_checks,
            last_chance: 0.0,
            enumerator: Enumerator::new(budget),
        }
    }

    /// The same, with the defenders left out of a fight's state unless they are sure to matter, or `keeps_defenders`.
    pub fn for_machine(case: C, budget: Budget, keeps_defenders: bool) -> Self {
        let are_unlike = case.rule.changing_stats().is_some_and(|rule| rule.tells_defenders_apart());
        let resolver = Self::enumerating(case, budget);
        let follows_health = resolver.reads_health || resolver.has_defenders && (keeps_defenders || are_unlike);
        Self { follows_health, has_defenders: follows_health, ..resolver }
    }

    pub fn start(&self, dice: &mut dyn Dice) -> Result<FightState, Halt> {
        FightState::start(&self.case, self.defenders().map(|defenders| defenders.throw_health(dice)), dice)
    }

    fn defenders(&self) -> Option<&Defenders> {
        self.case.defenders.as_ref().filter(|_| self.has_defenders)
    }

    /// If the last attack killed, the next defender arrives first.
    #[inline(always)]
    pub fn attack(&mut self, state: &mut FightState, dice: &mut dyn Dice) -> Result<ResolvedAttack, Halt> {
        let attacker = self.next_attacker(state, dice)?;
        self.attack_by(attacker, state, dice)
    }

    /// The same, with luck's check, unless the rule threw its own dice.
    pub fn checked_attack(
        &mut self,
        state: &mut FightState,
        dice: &mut dyn Dice,
    ) -> Result<(ResolvedAttack, Option<Check>), Halt> {
        let attacker = self.next_attacker(state, dice)?;
        let luck_state = self.case.luck.number(&state.lucks_of(attacker).hits);
        let attack = self.attack_by(attacker, state, dice)?;
        let outcome = attack.result.outcome;
        let (chance, passed) = match self.case.rule.evasion_check(attacker) {
            Some(evasion) => (evasion.chance(), outcome != Outcome::Evade),
            None => (self.last_chance, outcome.lands()),
        };
        Ok((attack, (!self.rule_throws_its_own()).then_some(Check { chance, passed, luck_state })))
    }

    #[inline(always)]
    fn next_attacker(&self, state: &mut FightState, dice: &mut dyn Dice) -> Result<usize, Halt> {
        let attacker = match &self.case.shares {
            Some(shares) => self.attacker_at_random(shares, state, dice)?,
            None => {
                let next = if state.turn + 1 == self.case.attackers.len() { 0 } else { state.turn + 1 };
                std::mem::replace(&mut state.turn, next)
            }
        };
        if state.lacks_lucks(attacker) {
            state.start_lucks(&self.case, attacker, dice)?;
        }
        Ok(attacker)
    }

    fn attacker_at_random(&self, shares: &[f64], state: &FightState, dice: &mut dyn Dice) -> Result<usize, Halt> {
        let changed = self.case.rule.changing_stats().map_or(Ok(None), |rule| rule.shares(state.attackers_stats()))?;
        Ok(dice.pick(changed.as_deref().unwrap_or(shares)))
    }

    // A result is large, and each call that hands one on copies it, so the usual attack is inlined whole.
    #[inline(always)]
    fn attack_by(
        &mut self,
        attacker: usize,
        state: &mut FightState,
        dice: &mut dyn Dice,
    ) -> Result<ResolvedAttack, Halt> {
        if let Some(defenders) = self.defenders().filter(|_| !state.defender.has_arrived()) {
            state.replace_defender(&self.case, defenders.throw_health(dice), dice)?;
        }
        if state.tells_attackers_apart() {
            return self.attack_with_own_state(attacker, state, dice);
        }
        Ok(ResolvedAttack { attacker, result: self.result_of_attack(attacker, state, dice)?, stats: None })
    }

    #[inline(never)]
    fn attack_with_own_state(
        &mut self,
        attacker: usize,
        state: &mut FightState,
        dice: &mut dyn Dice,
    ) -> Result<ResolvedAttack, Halt> {
        let before = state.stats_in(attacker);
        let result = state.as_seen_by(attacker, |state| self.result_of_attack(attacker, state, dice))?;
        let stats = before.zip(state.stats_in(attacker)).map(|(before, after)| Box::new(AttackStats { before, after }));
        Ok(ResolvedAttack { attacker, result, stats })
    }

    #[inline(always)]
    fn rule_throws_its_own(&self) -> bool {
        self.skips_odds && self.is_plain
    }

    /// `state` is as the attacker sees it.
    #[inline(always)]
    fn result_of_attack(
        &mut self,
        attacker: usize,
        state: &mut FightState,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        let Case { rule, luck, crit_luck, .. } = &*self.case;
        let health_left = self.reads_health.then_some(state.defender.health);
        if self.rule_throws_its_own() {
            return rule.attack(attacker, health_left, &mut state.memory, dice);
        } else if let Some(check) = rule.evasion_check(attacker) {
            let prepared = match &mut self.prepared_checks[attacker] {
                Some(prepared) => prepared,
                unprepared => unprepared.insert(luck.prepare(check.chance())?),
            };
            if !luck.decide(prepared, &mut state.lucks.hits, dice)? {
                return Ok(Outcome::Evade.into());
            } else if crit_luck.is_none() {
                return Ok(check.follow_through(dice).into());
            }
        }
        self.attack_by_odds((rule.first_alike(attacker), health_left, state.memory.clone()), state, dice)
    }

    /// Plays an attack for its outcome alone, so its damage is thrown only if later attacks depend on it.
    pub fn outcome(&mut self, state: &mut FightState, dice: &mut dyn Dice) -> Result<Outcome, Halt> {
        Ok(self.sample(state, dice)?.outcome)
    }

    /// The same, with what a chart of the fight shows besides.
    pub fn sample(&mut self, state: &mut FightState, dice: &mut dyn Dice) -> Result<SampledAttack, Halt> {
        let attacker = self.next_attacker(state, dice)?;
        let follows_reset = self.case.luck.is_reset(&state.lucks_of(attacker).hits);
        let attack = self.attack_by(attacker, state, dice)?;
        if self.follows_health {
            self.case.strike(&attack, &mut state.defender, dice);
        }
        Ok(SampledAttack { outcome: attack.result.outcome, attacker, follows_reset })
    }

    fn attack_by_odds(
        &mut self,
        situation: Situation,
        state: &mut FightState,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        let odds = match self.odds.get(&situation) {
            Some(odds) => odds,
            None => {
                let odds = self.work_out(&situation)?;
                self.odds.entry(situation).or_insert(odds)
            }
        };
        self.last_chance = odds.landings[Landing::Hit];
        let landing = match &odds.prepared {
            Some(prepared) => Landing::of(self.case.luck.decide(prepared, &mut state.lucks.hits, dice)?),
            // As a pair of shares, even a miss too rare to show in 1 - p keeps its chance.
            None => Landing::BOTH[dice.pick(&odds.landings)],
        };
        let results = match (landing, &odds.crit, self.case.crit_luck.as_ref().zip(state.lucks.crits.as_mut())) {
            (Landing::Hit, Some(crit), Some((luck, state))) => {
                dice.remark(format_args!("crit luck"));
                &crit.sides[usize::from(luck.decide(&crit.prepared, state, dice)?)]
            }
            _ => &odds.results[landing],
        };
        let Some((result, memory)) = results.draw(dice) else {
            return Ok(Outcome::hit_if(landing == Landing::Hit).into());
        };
        state.memory.clone_from(memory);
        Ok(result.clone())
    }

    fn work_out(&mut self, (attacker, health_left, memory): &Situation) -> Result<Odds, Halt> {
        if self.live {
            self.enumerator = Enumerator::new(Enumerator::WORK);
            if self.kept > Self::MOST_KEPT {
                (self.odds, self.kept) = Default::default();
            }
        }
        let Case { rule, luck, crit_luck, .. } = &*self.case;
        let evasion = rule.evasion_check(*attacker);
        let before = self.enumerator.budget.0;
        let found = match evasion {
            Some(check) => {
                enumerate_attack(&mut self.enumerator, memory, |_, dice| Ok(check.follow_through(dice).into()))
            }
            None => rule.distribution(*attacker, *health_left, memory, &mut self.enumerator),
        }?;
        self.work += before - self.enumerator.budget.0;
        self.kept += found.keys().map(|(_, memory)| 1 + memory.size()).sum::<usize>();
        let (hits, misses): (Vec<_>, Vec<_>) = found.into_iter().partition(|((result, _), _)| result.outcome.lands());
        let results = [misses, hits].map(WeightedResults::new);
        let total = results[Landing::Miss].total + results[Landing::Hit].total;
        let luck_decides = evasion.is_none() && !luck.is_independent();
        Ok(Odds {
            landings: results.each_ref().map(|landing| landing.total / total),
            prepared: luck_decides.then(|| luck.prepare(chance_of_second(&results))).transpose()?,
            crit: crit_luck.as_ref().map_or(Ok(None), |luck| results[Landing::Hit].crit_check(luck))?,
            results,
        })
    }

    /// Why a fight on real dice could not go on.
    pub fn refusal(&self, halt: Halt) -> Error {
        let Halt::Failed(error) = halt else {
            let Case { rules, luck, crit_luck, .. } = &*self.case;
            let (luck, plain) = match crit_luck {
                Some(crit_luck) if luck.is_independent() => (crit_luck, "take `crit_luck` out"),
                _ => (luck, "use luck = \"independent\""),
            };
            return Error::input(format!(
                "`{}` needs the odds of {rules}, which has too many branches to work them out",
                luck.label
            ))
            .help(format!(
                "{plain}, or throw fewer separate dice: roll(dice(\"40d6\")) stands for a loop that adds, and \
                roll(dice(\"d12rr<=2\")) for one that rerolls"
            ));
        };
        error
    }
}
