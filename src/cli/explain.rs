//! `explain`: from the stats to the odds, step by step.

use std::collections::BTreeMap;

use super::terminal::{self, wrapped};
use crate::error::Result;
use crate::metric::Metric;
use crate::number::{counted, grouped, percent};
use crate::run::{AttackerSteps, Explanation};
use crate::scenario::Scenario;
use crate::side::Side;

/// Without `--case`, so many cases are explained.
const MOST_CASES: u64 = 12;

pub(super) fn explain(scenario: &Scenario, only: Option<u64>) -> Result<()> {
    let cases = scenario.case_count() as u64;
    let numbers = only.map_or(1..=cases.min(MOST_CASES), |number| number..=number);
    let explanations: Vec<_> = numbers.map(|number| scenario.explain(number)).collect::<Result<_>>()?;
    let mut parts: Vec<_> = explanations.iter().map(case).collect();
    let assumptions: BTreeMap<_, _> = explanations.iter().map(|case| (&case.rules, case.assumptions)).collect();
    for (rules, assumptions) in assumptions.iter().filter(|(_, assumptions)| !assumptions.is_empty()) {
        parts.push(section(&format!("Assumptions of {rules}"), "- ", assumptions));
    }
    if only.is_none() && cases > MOST_CASES {
        parts.push(format!("These are the first {MOST_CASES} of {} cases; --case N explains any.", grouped(cases)));
    }
    terminal::print(&parts.join("\n"))
}

fn section(title: &str, lead: &str, lines: &[impl AsRef<str>]) -> String {
    let body: String = lines.iter().map(|line| wrapped(lead, line.as_ref()) + "\n").collect();
    if lines.is_empty() { body } else { format!("{title}\n{body}") }
}

fn part(title: &str, lines: &[String]) -> String {
    section(&format!("  {title}"), "    ", lines)
}

fn figures(figures: &[(Metric, f64)]) -> Vec<String> {
    figures
        .iter()
        .map(|(metric, figure)| format!("{:<24}{:>10}", metric.to_string(), metric.text(*figure, 4, 0)))
        .collect()
}

fn case(explanation: &Explanation) -> String {
    let Explanation { case, rules, edition, duel, notes, .. } = explanation;
    let edition = edition.map(|edition| format!(", edition {edition}")).unwrap_or_default();
    let body = match duel {
        None => direction(explanation, None),
        Some(duel) => [
            part("the duel", &[duel.turns.clone(), figures(&duel.figures)].concat()),
            direction(explanation, Some(Side::Attacker)),
            direction(&duel.back, Some(Side::Defender)),
        ]
        .concat(),
    };
    format!("{}\n{body}{}", wrapped("", &format!("{case}: {rules}{edition}")), part("notes", notes))
}

/// In a duel, it is told which side attacks.
fn direction(explanation: &Explanation, side: Option<Side>) -> String {
    let Explanation { defender, attackers, luck, attacks, odds, means, .. } = explanation;
    let mut parts =
        vec![part(&side.map_or("defender".to_owned(), |side| format!("the {}, defending", side.other())), defender)];
    for AttackerSteps { attacker, copies, steps } in attackers {
        let more = if *copies > 1 { format!(" and {} more alike", copies - 1) } else { String::new() };
        parts.push(part(&side.map_or(format!("{attacker}{more}"), |side| format!("the {side}, attacking")), steps));
    }
    let odds: Vec<_> = odds.iter().map(|(name, chance)| format!("{name:<24}{:>10}", percent(*chance, 4))).collect();
    let unopposed = if side.is_some() { ", unopposed" } else { "" };
    parts.extend([
        part("luck", std::slice::from_ref(luck)),
        part(&format!("exact odds over a fight of {}{unopposed}", counted(*attacks, "attack")), &odds),
        part("exact means", &figures(means)),
    ]);
    parts.concat()
}
