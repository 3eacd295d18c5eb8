//! `trace`: one fight, attack by attack.

use std::io::Write;

use super::terminal;
use crate::case::Ending;
use crate::error::Result;
use crate::number::{counted, significant};
use crate::printable::printable;
use crate::run::TracedAttack;
use crate::scenario::Scenario;

/// Without `--attacks`, a longer fight is cut here.
const MOST_ATTACKS: u64 = 100;
const MOST_IN_A_DUEL: u64 = 1_000;

pub(super) fn trace(scenario: &Scenario, case: u64, attacks: Option<u64>) -> Result<()> {
    let mut trace = scenario.trace(case)?;
    let attacks = attacks.unwrap_or(if trace.is_duel { MOST_IN_A_DUEL } else { trace.attacks.min(MOST_ATTACKS) });
    let (mut hits, mut round, mut failure) = (0, None, None);
    terminal::stream(|out| {
        let edition = trace.edition.map(|edition| format!(", edition {edition}")).unwrap_or_default();
        writeln!(out, "{}{edition}, seed {}\n", printable(&trace.case), scenario.seed)?;
        if !trace.start.remarks.is_empty() {
            writeln!(out, "start  {}", printable(&trace.start.to_string()))?;
        }
        for number in 1..=attacks {
            let attack = trace.attack();
            if let Some(new) = attack.round.filter(|new| round.replace(*new) != Some(*new)) {
                writeln!(out, "round {new}")?;
            }
            writeln!(out, "{number:>5}  {}", printable(&line(&attack)))?;
            match attack.outcome {
                Ok(outcome) => hits += u64::from(outcome.lands()),
                Err(error) => {
                    failure = Some(error);
                    return Ok(());
                }
            }
            if let Some((ending, round)) = trace.ending() {
                let verdict = match ending {
                    Ending::Win => "The attacker wins",
                    Ending::Loss => "The defender wins",
                    Ending::Draw => "It is a draw",
                };
                return writeln!(out, "\n{verdict} in round {round}");
            }
        }
        if trace.is_duel {
            return writeln!(out, "\nThe duel goes on; --attacks N shows more");
        }
        let cut = if attacks < trace.attacks { "; --attacks N shows more" } else { "" };
        writeln!(out, "\n{hits} of {} landed{cut}", counted(attacks, "attack"))
    })?;
    failure.map_or(Ok(()), Err)
}

fn line(TracedAttack { attacker, story, outcome, damage, health, defender, seconds, .. }: &TracedAttack) -> String {
    let Ok(outcome) = outcome else { return story.to_string() };
    let mut line = seconds.map(|seconds| format!("{} s, ", significant(seconds))).unwrap_or_default();
    line.extend(attacker.as_ref().map(|attacker| format!("{attacker}: ")));
    line += format!("{story} {outcome}").trim_start();
    line.extend(damage.map(|damage| format!(" for {damage}")));
    if let Some((before, after)) = *health {
        line.extend((after != before).then(|| format!(", health {before} → {after}")));
        line.extend((after <= 0).then_some(": dead"));
        line.extend(defender.filter(|_| after <= 0).map(|(number, all)| format!(" ({number} of {all})")));
    }
    line
}
