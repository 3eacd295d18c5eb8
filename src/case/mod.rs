//! A case, ready to be played: a rule, a luck, the order of attackers, and what is at stake.

mod referee;
mod streams;
mod survival;

use std::fmt;
use std::sync::Arc;

pub(crate) use referee::{Referee, State};
pub(crate) use streams::Streams;
pub(crate) use survival::{Blow, Health, Survival, Weapon};

use crate::label::Label;
use crate::luck::{Luck, LuckKind};
use crate::rules::{Rule, Workings};

pub(crate) struct Case {
    pub name: CaseName,
    /// The ruleset's name or the script's file.
    pub rules: Arc<str>,
    /// Whether the rule is a user's script.
    pub scripted: bool,
    pub edition: Option<&'static str>,
    pub rule: Box<dyn Rule>,
    pub luck_kind: &'static LuckKind,
    pub luck: Box<dyn Luck>,
    /// Each attacker's name, if it has one, in order, copies counted.
    pub attackers: Vec<Option<String>>,
    /// Each attacker's share of the attacks, if they come at random and not in turn.
    pub shares: Option<Vec<f64>>,
    pub survival: Option<Survival>,
    pub fights: u64,
    pub attacks: u64,
    pub streams: Streams,
    pub workings: Workings,
}

/// What tells a case from the others.
#[derive(Clone, Debug)]
pub(crate) struct CaseName {
    pub number: usize,
    pub matchup: Arc<str>,
    /// The column and value of each key that its matchup sweeps.
    pub point: Vec<(Arc<str>, Label)>,
    pub luck: Arc<str>,
}

impl CaseName {
    /// Its value in a sweep column, if its matchup has that column.
    pub fn label(&self, column: &str) -> Option<&Label> {
        self.point.iter().find(|(key, _)| **key == *column).map(|(_, label)| label)
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {} ({}", self.number, self.matchup)?;
        self.point.iter().try_for_each(|(key, label)| write!(f, ", {key} = {label}"))?;
        write!(f, ", {})", self.luck)
    }
}

impl Case {
    /// An attacker's place in the order, and its name if it has one.
    pub fn attacker_name(&self, attacker: usize) -> String {
        let name = self.attackers[attacker].as_ref().map(|name| format!(" ({name})"));
        format!("attacker {}{}", attacker + 1, name.unwrap_or_default())
    }
}
