//! `trace`: one fight, attack by attack.

use std::fmt;
use std::io::Write;

use super::terminal;
use crate::case::{Case, Referee, State};
use crate::dice::{Dice, Die, Halt, RealDice};
use crate::error::Result;
use crate::number::{counted, significant, trimmed};
use crate::run::pool;
use crate::scenario::Scenario;

/// Without `--attacks`, a longer fight is cut here.
const MOST_ATTACKS: u64 = 100;
/// A script that prints in a loop is cut here, on each attack.
const MOST_REMARKS: usize = 60;

pub(super) fn trace(scenario: &Scenario, index: usize, attacks: Option<u64>) -> Result<()> {
    let case = scenario.case(index)?;
    let attacks = attacks.unwrap_or(case.attacks.min(MOST_ATTACKS));
    pool(Some(1))?.install(|| {
        let (referee, mut dice) = (Referee::live(&case), Narrator::new(&case));
        let state = referee.start(&mut dice).map_err(|halt| referee.refusal(halt))?;
        let health = case.survival.as_ref().map_or(0, |survival| survival.health);
        let mut fight = Fight { case: &case, referee, dice, state, health, hits: 0 };
        let mut halted = None;
        terminal::stream(|out| {
            writeln!(out, "{}, seed {}\n", terminal::harmless(&case.name.to_string()), scenario.seed)?;
            if !fight.dice.remarks.is_empty() {
                writeln!(out, "start  {}", terminal::harmless(&fight.dice.story()))?;
            }
            for number in 1..=attacks {
                let line = fight.attack().unwrap_or_else(|halt| {
                    halted = Some(halt);
                    fight.dice.story()
                });
                writeln!(out, "{number:>5}  {}", terminal::harmless(&line))?;
                if halted.is_some() {
                    return Ok(());
                }
            }
            let cut = if attacks < case.attacks { "; --attacks N shows more" } else { "" };
            writeln!(out, "\n{} of {} landed{cut}", fight.hits, counted(attacks, "attack"))
        })?;
        halted.map_or(Ok(()), |halt| Err(fight.referee.refusal(halt)))
    })
}

struct Fight<'a> {
    case: &'a Case,
    referee: Referee<'a>,
    dice: Narrator,
    state: State,
    health: i64,
    hits: u64,
}

impl Fight<'_> {
    /// Plays an attack, and tells it.
    fn attack(&mut self) -> Result<String, Halt> {
        let (attacker, outcome) = self.referee.attack(&mut self.state, &mut self.dice)?;
        self.hits += u64::from(outcome.lands());
        let who = if self.case.attackers.len() > 1 { self.case.attacker_name(attacker) + ": " } else { String::new() };
        let mut line = format!("{who}{}", format!("{} {outcome}", self.dice.story()).trim_start());
        if let Some(survival) = self.case.survival.as_ref().filter(|_| self.health > 0) {
            let damage = survival.blow(attacker, outcome).map(|blow| survival.roll(blow, &mut self.dice.real));
            let before = self.health;
            self.health = survival.after(before, damage.unwrap_or(0));
            line.extend(damage.map(|damage| format!(" for {damage}")));
            line.extend((self.health != before).then(|| format!(", health {before} → {}", self.health)));
            line.extend((self.health <= 0).then_some(": dead"));
        }
        Ok(line)
    }
}

/// Real dice that remember what they showed.
struct Narrator {
    real: RealDice,
    remarks: Vec<String>,
    /// Whether a die was thrown since the last remark of a luck's own.
    thrown: bool,
}

impl Narrator {
    fn new(case: &Case) -> Self {
        Self { real: RealDice(case.streams.samples()), remarks: Vec::new(), thrown: false }
    }

    fn throw(&mut self, text: fmt::Arguments<'_>) {
        self.remark(text);
        self.thrown = true;
    }

    /// What happened since the last story, ready for an outcome to follow.
    fn story(&mut self) -> String {
        let story = std::mem::take(&mut self.remarks).join("; ");
        if std::mem::take(&mut self.thrown) { story + ";" } else { story }
    }
}

impl Dice for Narrator {
    fn chance(&mut self, what: &str, p: f64) -> bool {
        let passed = self.real.chance(what, p);
        if p > 0.0 && p < 1.0 {
            self.throw(format_args!(
                "{what} ({}%): {}",
                trimmed(significant(p * 100.0), 2),
                if passed { "yes" } else { "no" }
            ));
        }
        passed
    }

    fn roll(&mut self, what: &str, die: &Die) -> i64 {
        let rolled = self.real.roll(what, die);
        self.throw(format_args!("{what} ({die}): {rolled}"));
        rolled
    }

    fn at_least(&mut self, what: &str, a: &Die, b: &Die) -> bool {
        let [a, b] = [a, b].map(|die| self.real.roll(what, die));
        self.throw(format_args!("{what}: {a} {} {b}", if a >= b { "≥" } else { "<" }));
        a >= b
    }

    fn pick(&mut self, shares: &[f64]) -> usize {
        self.real.pick(shares)
    }

    fn remark(&mut self, text: fmt::Arguments<'_>) {
        match self.remarks.len() {
            ..MOST_REMARKS => self.remarks.push(text.to_string()),
            MOST_REMARKS => self.remarks.push("and more".to_owned()),
            _ => {}
        }
        self.thrown = false;
    }
}
