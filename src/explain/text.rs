//! An explanation and a trace in words, for the terminal and the explorer alike.

use super::battle::AttackerSteps;
use super::battle_log::LogEntry;
use super::steps::Explanation;
use super::trace::{Trace, TraceLog};
use super::traced_attack::TracedAttack;
use crate::common::error::Error;
use crate::common::number::{counted, grouped, percent, significant};
use crate::common::parallel::with_deep_stack;
use crate::metric::Metric;
use crate::model::battle::Ending;

/// Unless more are asked for, a longer fight is cut here.
const MOST_ATTACKS: u64 = 100;
const MOST_IN_A_BATTLE: u64 = 1_000;
/// A battle is also cut after so many other lines for each attack that may be shown.
const LINES_PER_ATTACK: u64 = 10;

/// A title, and the lines under it.
type TitledLines = (String, Vec<String>);

impl Explanation {
    /// The case, its rules and their edition.
    pub fn heading(&self) -> String {
        let edition = self.edition.map(|edition| format!(", edition {edition}")).unwrap_or_default();
        format!("{}: {}{edition}", self.case, self.rules)
    }

    /// All but the assumptions, as titles with the lines under each. Some have no lines.
    pub fn parts(&self) -> Vec<(String, Vec<String>)> {
        let (mut parts, mut attackers) = (vec![part("formulas", &self.formulas)], &self.attackers);
        let mut over = format!("a fight of {}", counted(self.attacks, "attack"));
        if let Some(battle) = &self.battle {
            parts.push(part("the battle", &[battle.turns.clone(), figure_lines(&battle.figures)].concat()));
            (attackers, over) = (&battle.units, "the attacks that the attacker's side makes".to_owned());
        }
        parts.push(part("defender", &self.defender));
        for AttackerSteps { attacker, copies, steps } in attackers {
            let more = if *copies > 1 { format!(" and {} more alike", copies - 1) } else { String::new() };
            parts.push(part(&format!("{attacker}{more}"), steps));
        }
        let odds = self.odds.iter().map(|(name, chance)| format!("{name:<24}{:>10}", percent(*chance, 4)));
        parts.extend([
            part("luck", std::slice::from_ref(&self.luck)),
            part(&format!("exact odds over {over}"), &Vec::from_iter(odds)),
            part("exact means", &figure_lines(&self.means)),
            part("notes", &self.notes),
        ]);
        parts
    }
}

fn part(title: &str, lines: &[String]) -> TitledLines {
    (title.to_owned(), lines.to_vec())
}

fn figure_lines(figures: &[(Metric, f64)]) -> Vec<String> {
    figures
        .iter()
        .map(|(metric, figure)| format!("{:<24}{:>10}", metric.to_string(), metric.text(*figure, 4, 0)))
        .collect()
}

/// How a narrated [`Trace`] ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Told {
    /// What came of the fight.
    pub sentence: String,
    /// Whether the fight has more attacks.
    pub is_cut: bool,
}

impl Trace {
    /// Plays so many attacks, or else the fight if it is short, and passes on each line until `on_line` returns false.
    pub fn narrate(&mut self, attacks: Option<u64>, mut on_line: impl FnMut(String) -> bool) -> Result<Told, Error> {
        self.narrate_with_healths(attacks, |line, _| on_line(line))
    }

    /// The same, with the health that each of a battle's [units](Self::units) has after the line.
    pub fn narrate_with_healths(
        &mut self,
        attacks: Option<u64>,
        on_line: impl FnMut(String, &[i64]) -> bool,
    ) -> Result<Told, Error> {
        with_deep_stack(|| self.play_lines(attacks, on_line))
    }

    fn play_lines(
        &mut self,
        attacks: Option<u64>,
        mut on_line: impl FnMut(String, &[i64]) -> bool,
    ) -> Result<Told, Error> {
        let most = attacks.unwrap_or(if self.is_battle { MOST_IN_A_BATTLE } else { self.attacks.min(MOST_ATTACKS) });
        let (mut played, mut hits, mut other_lines, mut round) = (0, 0, 0, None);
        let mut goes_on = self.start.remarks.is_empty() || on_line(format!("start  {}", self.start), &[]);
        while goes_on && played < most && other_lines < most.saturating_mul(LINES_PER_ATTACK).max(MOST_IN_A_BATTLE) {
            if let Some(new) = self.log.next_round().filter(|new| round.replace(*new) != Some(*new)) {
                on_line(if new == 0 { "start".to_owned() } else { format!("round {new}") }, self.log.healths());
            }
            let Some(entry) = self.log.next() else { break };
            match entry {
                LogEntry::Line { text, .. } => {
                    other_lines += 1;
                    goes_on = on_line(format!("{:7}{text}", ""), self.log.healths());
                }
                LogEntry::Attack(attack) => {
                    played += 1;
                    goes_on = on_line(format!("{played:>5}  {}", attack_line(&attack)), self.log.healths());
                    hits += u64::from(attack.outcome?.lands());
                }
            }
        }
        let TraceLog::Battle(log) = &self.log else {
            let sentence = format!("{} of {} landed", grouped(hits), counted(played, "attack"));
            return Ok(Told { sentence, is_cut: played < self.attacks });
        };
        let Some((ending, round)) = log.ending() else {
            return Ok(Told { sentence: format!("The {} goes on", log.noun()), is_cut: true });
        };
        let verdict = match ending {
            Ending::Win => "The attacker wins",
            Ending::Loss => "The defender wins",
            Ending::Draw => "It is a draw",
        };
        let survivors = log.survivors().filter(|_| !self.is_duel).map(|all| format!(". Health left: {all}"));
        Ok(Told { sentence: format!("{verdict} in round {round}{}", survivors.unwrap_or_default()), is_cut: false })
    }
}

fn attack_line(attack: &TracedAttack) -> String {
    let TracedAttack { attacker, target, story, outcome, damage, health, changes, defender, seconds, .. } = attack;
    let Ok(outcome) = outcome else { return story.to_string() };
    let mut line = seconds.map(|seconds| format!("{} s, ", significant(seconds))).unwrap_or_default();
    let target = target.as_ref().map(|target| format!(" attacks {target}")).unwrap_or_default();
    line.extend(attacker.as_ref().map(|attacker| format!("{attacker}{target}: ")));
    line += format!("{story} {outcome}").trim_start();
    line.extend(damage.map(|damage| format!(" for {damage}")));
    if let Some((before, after)) = *health {
        line.extend((after != before).then(|| format!(", health {before} → {after}")));
        line.extend((after <= 0).then_some(": dead"));
        line.extend(defender.filter(|_| after <= 0).map(|(number, all)| format!(" ({number} of {all})")));
    }
    line.extend((!changes.is_empty()).then(|| format!("; {}", changes.join(", "))));
    line
}
