//! `explain`: from the stats to the odds, step by step.

use super::terminal::{self, wrapped};
use crate::case::Case;
use crate::error::Result;
use crate::figures::{CaseFigures, Details, Engine};
use crate::number::{counted, grouped, percent};
use crate::run::{Job, pool};
use crate::scenario::Scenario;

/// Without `--case`, so many cases are explained.
const MOST_CASES: usize = 12;

pub(super) fn explain(scenario: &Scenario, only: Option<usize>) -> Result<()> {
    let indices = only.map_or(0..scenario.case_count().min(MOST_CASES), |index| index..index + 1);
    let pool = pool(None)?;
    let mut parts = Vec::new();
    for index in indices.clone() {
        let case = scenario.case(index)?;
        let figures = pool.install(|| Job::new(Engine::Exact, &[]).figures(&case))?;
        parts.push(explain_case(&case, &figures));
    }
    let mut rulesets: Vec<_> = indices.filter_map(|index| scenario.matchup_of(index).game.ruleset()).collect();
    rulesets.sort_by_key(|ruleset| ruleset.name);
    rulesets.dedup_by_key(|ruleset| ruleset.name);
    for ruleset in rulesets.iter().filter(|ruleset| !ruleset.assumptions.is_empty()) {
        parts.push(section(&format!("Assumptions of {}", ruleset.name), "- ", ruleset.assumptions));
    }
    if only.is_none() && scenario.case_count() > MOST_CASES {
        parts.push(format!(
            "These are the first {MOST_CASES} of {} cases; --case N explains any.",
            grouped(scenario.case_count())
        ));
    }
    terminal::print(&parts.join("\n"))
}

fn section(title: &str, lead: &str, lines: &[impl AsRef<str>]) -> String {
    let body: String = lines.iter().map(|line| wrapped(lead, line.as_ref()) + "\n").collect();
    if lines.is_empty() { body } else { format!("{title}\n{body}") }
}

fn explain_case(case: &Case, figures: &CaseFigures) -> String {
    let part = |title: &str, lines: &[String]| section(&format!("  {title}"), "    ", lines);
    let steps_of = |attacker: usize| -> Vec<String> {
        case.workings.steps.iter().filter(|(whose, _)| *whose == attacker).map(|(_, step)| step.clone()).collect()
    };
    let edition = case.edition.map(|edition| format!(", edition {edition}")).unwrap_or_default();
    let heading = wrapped("", &format!("{}: {}{edition}", case.name, case.rules));
    let mut text = format!("{heading}\n{}", part("defender", &steps_of(0)));

    let attackers: Vec<_> = (0..case.attackers.len()).map(|attacker| (attacker, steps_of(attacker + 1))).collect();
    for copies in attackers.chunk_by(|a, b| a.1 == b.1 && case.attackers[a.0] == case.attackers[b.0]) {
        let (first, steps) = &copies[0];
        let more = if copies.len() > 1 { format!(" and {} more alike", copies.len() - 1) } else { String::new() };
        text +=
            &part(&format!("{}{more}", case.attacker_name(*first)), &[steps.clone(), weapon(case, *first)].concat());
    }
    let governs = if case.rule.evasion_check(0).is_some() { "the evasion check" } else { "whether an attack lands" };
    text += &part("luck", &[format!("{} decides {governs} ({})", case.name.luck, case.luck_kind.about)]);
    if let Some(details) = &figures.details {
        text +=
            &part(&format!("exact odds over a fight of {}", counted(case.attacks, "attack")), &odds(details, figures));
    }
    text + part("notes", &figures.notes).as_str()
}

fn weapon(case: &Case, attacker: usize) -> Vec<String> {
    let weapon = case.survival.as_ref().and_then(|survival| survival.weapon(attacker));
    Vec::from_iter(
        weapon.map(|weapon| format!("damage {}, × {} on a crit", weapon.damage, weapon.crit_multiplier.factor())),
    )
}

fn odds(details: &Details, figures: &CaseFigures) -> Vec<String> {
    use crate::figures::Metric::{DeathChance, HitRate};
    let line = |name: &str, chance: Option<f64>| Some(format!("{name:<24}{:>10}", percent(chance?, 4)));
    let outcomes = details.outcomes.iter().map(|row| line(row.outcome.name(), row.share.exact));
    let (rate, first) = (figures.figure(HitRate).exact, details.timeline.first().copied());
    let totals = [
        line("lands (the hit rate)", rate),
        line("the first attack lands", first.filter(|first| rate.is_none_or(|rate| (first - rate).abs() > 1e-9))),
        line("the defender dies", figures.figure(DeathChance).exact),
    ];
    outcomes.chain(totals).flatten().collect()
}
