//! `explain`: from the stats to the odds, step by step.

use std::collections::BTreeMap;

use super::terminal::{self, wrapped};
use crate::error::Result;
use crate::metric::Metric;
use crate::number::{counted, grouped, percent};
use crate::run::{AttackerSteps, Explanation};
use crate::scenario::Scenario;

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

fn case(explanation: &Explanation) -> String {
    let Explanation { case, rules, edition, defender, attackers, luck, attacks, odds, means, notes, .. } = explanation;
    let part = |title: &str, lines: &[String]| section(&format!("  {title}"), "    ", lines);
    let edition = edition.map(|edition| format!(", edition {edition}")).unwrap_or_default();
    let mut parts = vec![wrapped("", &format!("{case}: {rules}{edition}")) + "\n", part("defender", defender)];
    for AttackerSteps { attacker, copies, steps } in attackers {
        let more = if *copies > 1 { format!(" and {} more alike", copies - 1) } else { String::new() };
        parts.push(part(&format!("{attacker}{more}"), steps));
    }
    let odds: Vec<_> = odds.iter().map(|(name, chance)| format!("{name:<24}{:>10}", percent(*chance, 4))).collect();
    let mean = |(metric, mean): &(Metric, f64)| format!("{:<24}{:>10}", metric.to_string(), metric.text(*mean, 4, 0));
    parts.extend([
        part("luck", std::slice::from_ref(luck)),
        part(&format!("exact odds over a fight of {}", counted(*attacks, "attack")), &odds),
        part("exact means", &Vec::from_iter(means.iter().map(mean))),
        part("notes", notes),
    ]);
    parts.concat()
}
