//! From a case's stats to its odds, step by step.

use std::sync::Arc;

use super::battle::{self, AttackerSteps, BattleExplanation};
use crate::battle::BuiltCase;
use crate::case::{Case, Defenders};
use crate::common::error::{Error, Result};
use crate::common::parallel::with_threads;
use crate::figures::CaseFigures;
use crate::metric::Metric;
use crate::model::battle::LuckHolder;
use crate::request::Engine;
use crate::rules::Deals;
use crate::run::Job;
use crate::scenario::Scenario;

/// How a case's odds come about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The case's number, matchup, sweep point and luck.
    pub case: String,
    /// The ruleset's name or the script's file.
    pub rules: Arc<str>,
    /// The ruleset's edition, if it has editions.
    pub edition: Option<&'static str>,
    /// Each formula, with its value.
    pub formulas: Vec<String>,
    /// The steps that concern the defender alone.
    pub defender: Vec<String>,
    /// The steps of each attacker.
    pub attackers: Vec<AttackerSteps>,
    /// What the luck decides, and how.
    pub luck: String,
    /// The attacks in a one-way fight.
    pub attacks: u64,
    /// The exact chances over a fight, each after what it is of.
    pub odds: Vec<(&'static str, f64)>,
    /// The exact means of damage and of the wait for a kill. The wait is infinite if death is not certain.
    pub means: Vec<(Metric, f64)>,
    /// A battle's turns and units. `defender` and `attackers` are then empty, and the odds are of the battle as fought.
    pub battle: Option<Box<BattleExplanation>>,
    /// The estimates, caps and caveats behind the figures, and why any is missing.
    pub notes: Vec<String>,
    /// What the ruleset takes for granted or leaves out.
    pub assumptions: &'static [&'static str],
}

impl Scenario {
    /// Explains the case of this number, counted from 1.
    pub fn explain(&self, number: u64) -> Result<Explanation, Error> {
        let index = self.case_index(number)?;
        let assumptions = self.matchup_of(index).game.ruleset().map_or(&[][..], |ruleset| ruleset.assumptions);
        let (mut case, formulas) = (self.case(index)?, self.matchup_of(index).formulas(index)?);
        with_threads(Some(1), || {
            let figures = Job::new(Engine::Exact).figures(&mut case)?;
            let (defender, attackers, luck, battle) = match &case {
                BuiltCase::OneWay(case) => {
                    ([steps(case, 0), health_steps(case)].concat(), attackers(case), luck(case), None)
                }
                BuiltCase::Battle(own) => {
                    (Vec::new(), Vec::new(), battle::lucks(own), Some(Box::new(BattleExplanation::of(own, &figures))))
                }
            };
            Ok(Explanation {
                case: self.case_name(index).to_string(),
                rules: figures.rules.clone(),
                edition: figures.edition,
                formulas,
                defender,
                attackers,
                luck,
                attacks: figures.attacks,
                odds: odds(&figures),
                means: means(&figures),
                battle,
                notes: figures.notes,
                assumptions,
            })
        })
    }
}

fn luck(case: &Case) -> String {
    let governs = if case.rule.evasion_check(0).is_some() { "the evasion check" } else { "whether an attack lands" };
    let on_crits = case.crit_luck.as_ref().map_or(String::new(), |luck| {
        format!("; {} decides whether an attack that lands is a crit ({})", luck.label, luck.about)
    });
    let holder = match (case.attackers.len(), case.luck_holder) {
        _ if case.lucks().all(|luck| luck.is_independent()) => "",
        (1, _) => "",
        (_, LuckHolder::Target) => "; the attackers share its state",
        (_, LuckHolder::Attacker) => "; each attacker keeps a state of its own",
    };
    format!("{} decides {governs} ({}){on_crits}{holder}", case.luck.label, case.luck.about)
}

fn steps(case: &Case, attacker: usize) -> Vec<String> {
    case.derivation.steps.iter().filter(|(whose, _)| *whose == attacker).map(|(_, step)| step.clone()).collect()
}

fn attackers(case: &Case) -> Vec<AttackerSteps> {
    let all: Vec<_> = (0..case.attackers.len())
        .map(|attacker| (attacker, [steps(case, attacker + 1), damage_steps(case, attacker)].concat()))
        .collect();
    let alike = all.chunk_by(|a, b| a.1 == b.1 && case.attackers[a.0] == case.attackers[b.0]);
    let of_copies = |copies: &[(usize, Vec<String>)]| {
        let (first, steps) = copies[0].clone();
        AttackerSteps { attacker: case.attacker_name(first), copies: copies.len(), steps }
    };
    alike.map(of_copies).collect()
}

fn health_steps(case: &Case) -> Vec<String> {
    let soak = case.damage.as_ref().and_then(|damage| damage.soak.as_ref());
    let health = case.defenders.as_ref().map(|Defenders { health, regen, in_a_row: defenders }| {
        let several = defenders.map(|defenders| format!("{defenders} in a row, each with ")).unwrap_or_default();
        let healing = if *regen > 0 { format!(", healing {regen} after every attack") } else { String::new() };
        let thrown = if health.is_fixed() { "" } else { ", thrown once and at least 1" };
        format!("{several}health {health}{thrown}{healing}")
    });
    health.into_iter().chain(soak.map(|soak| format!("soak {soak} is taken off each blow"))).collect()
}

fn damage_steps(case: &Case, attacker: usize) -> Vec<String> {
    let weapon = case.damage.as_ref().map(|damage| &damage.weapons[attacker]);
    let damage_steps = weapon.into_iter().flat_map(|weapon| [("hit", &weapon.hit), ("crit", &weapon.crit)]);
    let unless = if case.rule.deals(attacker) == Deals::Perhaps { ", unless the script decides it" } else { "" };
    let damage_steps =
        damage_steps.filter_map(|(outcome, blow)| Some(format!("a {outcome} deals {}{unless}", blow.as_ref()?)));
    damage_steps
        .chain(case.seconds.as_ref().map(|seconds| format!("an attack takes {} s", seconds[attacker])))
        .collect()
}

fn means(figures: &CaseFigures) -> Vec<(Metric, f64)> {
    Metric::OF_DAMAGE.into_iter().filter_map(|metric| Some((metric, figures.comparable(metric).exact?))).collect()
}

fn odds(figures: &CaseFigures) -> Vec<(&'static str, f64)> {
    let Some(details) = &figures.details else { return Vec::new() };
    let outcomes = details.outcomes.iter().map(|row| (row.outcome.name(), row.share.exact));
    let (rate, first) = (figures.figure(Metric::HitRate).exact, details.timeline.first().copied());
    let totals = [
        ("lands (the hit rate)", rate),
        ("the first attack lands", first.filter(|first| rate.is_none_or(|rate| (first - rate).abs() > 1e-9))),
        ("the defender dies", figures.figure(Metric::DeathChance).exact.filter(|_| !figures.is_battle())),
    ];
    outcomes.chain(totals).filter_map(|(name, chance)| Some((name, chance?))).collect()
}
