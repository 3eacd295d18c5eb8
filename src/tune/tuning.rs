//! What `tune` found, as values, as a table and in words.

use std::path::PathBuf;

use super::amount::written;
use super::problem::{Problem, Verdicts};
use super::tuner::{Best, SearchEnd};
use crate::common::number::{counted, grouped};
use crate::figures::TargetCheck;
use crate::input::{Place, listed};
use crate::report::{Brief, BriefColumn};
use crate::tables::Column;

/// What [`Scenario::tune`](crate::Scenario::tune) found: an answer, or else the closest that it came.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Whether the changes make every target hold.
    pub met: bool,
    /// Each stat that moved.
    pub changes: Vec<StatChange>,
    /// The sum over the stats of the distance moved, over the width of that stat's range.
    pub size: f64,
    /// Each target of each case or group, as the scenario stands.
    pub before: Vec<TargetCheck>,
    /// The same with the changes. A simulated figure that they reach is met only if its whole interval is, and an
    /// answer's are from fresh random streams.
    pub after: Vec<TargetCheck>,
    /// The stats that stand at an end of their range, each as `KEY=VALUE`.
    pub at_limit: Vec<String>,
    /// How many combinations of values were tried.
    pub tries: u64,
    /// Whether it was [cancelled](crate::RunOptions::cancel), so that this is only the best so far.
    pub cancelled: bool,
    /// What bears on the answer, such as a target that no stat reaches.
    pub notes: Vec<String>,
    ending: SearchEnd,
}

/// One stat that [`Scenario::tune`](crate::Scenario::tune) moved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatChange {
    /// Such as `unit.Ogre.health`.
    pub key: String,
    /// Its present value, such as `40`, `25%` or `2d6+3`.
    pub old: String,
    /// The value to give it.
    pub new: String,
    /// Where the present value is written.
    pub(super) places: Vec<Place>,
}

/// What putting a [`Tuning`] into a scenario's files did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewritten {
    /// The files that changed.
    pub files: Vec<PathBuf>,
    /// The changes that were left, since they have no place of their own in the scenario or a CSV roster.
    pub unplaced: Vec<StatChange>,
}

impl StatChange {
    /// `KEY=NEW`, as [`Overrides::set`](crate::Overrides::set) takes it.
    pub fn assignment(&self) -> String {
        format!("{}={}", self.key, self.new)
    }
}

impl Tuning {
    pub(super) fn new(problem: &Problem<'_>, before: &Verdicts, best: &Best, tries: u64, ending: SearchEnd) -> Self {
        let stats = || problem.stats.iter().zip(best.point.iter().copied());
        let changes = stats().filter(|(_, step)| *step != 0).map(|(stat, step)| StatChange {
            key: stat.key.clone(),
            old: written(&stat.value_at(0)),
            new: written(&stat.value_at(step)),
            places: stat.present.iter().map(|node| node.place.clone()).collect(),
        });
        let at_limit = stats().filter(|(stat, step)| [stat.axis.steps.start(), stat.axis.steps.end()].contains(&step));
        let checks = |verdicts: &Verdicts| {
            let goals = problem.goals.iter().zip(verdicts);
            Vec::from_iter(goals.map(|(goal, own)| problem.scenario.target_check(goal.condition, &goal.group, *own)))
        };
        let mut after = checks(&best.verdicts);
        for (check, _) in after.iter_mut().zip(&best.holds).filter(|(check, holds)| check.met && !**holds) {
            (check.met, check.missed_by_text) = (false, "not confirmed".to_owned());
        }
        Self {
            met: best.holds.iter().all(|holds| *holds),
            changes: changes.collect(),
            size: stats().map(|(stat, step)| stat.axis.size(step)).sum(),
            before: checks(before),
            at_limit: at_limit.map(|(stat, step)| format!("{}={}", stat.key, written(&stat.value_at(step)))).collect(),
            notes: notes(problem, best, &after, ending),
            cancelled: ending == SearchEnd::Cancelled,
            after,
            tries,
            ending,
        }
    }

    /// The outcome, in a sentence or two.
    pub fn headline(&self) -> String {
        let (stats, tries) = (counted(self.changes.len() as u64, "stat"), grouped(self.tries));
        let tries = format!("{tries} {}", if self.tries == 1 { "try" } else { "tries" });
        let missed = self.after.iter().filter(|check| !check.met).count();
        let targets = counted(self.after.len() as u64, "target");
        let closest = format!("changes {stats}, and misses {} of {targets}", grouped(missed));
        let proof = match self.after.iter().all(|check| check.is_exact) {
            true => "on exact figures",
            false => "confirmed on fresh fights",
        };
        match (self.met, self.ending) {
            (true, _) if self.changes.is_empty() => "Every target already holds, so nothing changes.".to_owned(),
            (true, SearchEnd::Cancelled) => {
                format!("Stopped after {tries}. The best so far changes {stats}, and meets every target.")
            }
            (false, SearchEnd::Cancelled) => format!("Stopped after {tries}. The best so far {closest}."),
            (true, SearchEnd::Exhaustive) => {
                format!("Changing {stats} meets every target, {proof}. No change is smaller ({tries}).")
            }
            (true, _) => format!("Changing {stats} meets every target, {proof} ({tries})."),
            (false, SearchEnd::Exhaustive) => {
                format!("No values in these ranges meet every target. The closest found {closest}.")
            }
            (false, _) => format!("No answer was found in {tries}. The closest {closest}."),
        }
    }

    /// The headline, the changes, and each target that they miss.
    pub fn brief(&self) -> Brief {
        let rows =
            Vec::from_iter(self.changes.iter().map(|own| vec![own.key.clone(), own.old.clone(), own.new.clone()]));
        let missed = self.after.iter().filter(|check| !check.met);
        let missed = missed.map(|check| format!("{} misses {}: it is {}", check.who, check.target, check.figure_text));
        Brief {
            title: self.headline(),
            findings: missed.collect(),
            columns: BriefColumn::of_rows(&["key", "old", "new"].map(String::from), &rows, |place| place > 0),
            notes: self.notes.clone(),
        }
    }

    /// The changes, as [`Overrides::set`](crate::Overrides::set) takes them.
    pub fn assignments(&self) -> Vec<String> {
        self.changes.iter().map(StatChange::assignment).collect()
    }

    /// The columns `key`, `old` and `new`, with a row for each stat that moved.
    pub fn table(&self) -> Vec<Column> {
        let column = |name, cell: fn(&StatChange) -> &String| Column::of_text(name, self.changes.iter().map(cell));
        vec![column("key", |own| &own.key), column("old", |own| &own.old), column("new", |own| &own.new)]
    }
}

fn notes(problem: &Problem<'_>, best: &Best, after: &[TargetCheck], ending: SearchEnd) -> Vec<String> {
    const MOST_NAMED: usize = 5;
    let named = |mut names: Vec<String>| {
        if names.len() > MOST_NAMED + 1 {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("{} more", grouped(more)));
        }
        Some(listed(&names, "and")).filter(|names| !names.is_empty())
    };
    let missed = || (0..after.len()).filter(|goal| !after[*goal].met);
    let unreached = missed().filter(|goal| problem.stats_of(*goal).next().is_none());
    let unreached = named(unreached.map(|goal| format!("“{}”", after[goal].who)).collect());
    let reaching = Vec::from_iter(problem.components().into_iter().flat_map(|component| component.stats));
    let idle = problem.stats.iter().enumerate().filter(|(stat, _)| !reaching.contains(stat));
    let idle = named(idle.map(|(_, stat)| stat.key.clone()).collect());
    let is_unsure = |goal: usize| best.verdicts[goal].is_some_and(|own| own.met && own.interval.is_some());
    let notes = [
        unreached.map(|whom| format!("No varied stat touches {whom}, whose target is missed.")),
        idle.map(|keys| format!("No target depends on {keys}.")),
        (ending != SearchEnd::Cancelled && missed().any(is_unsure)).then(|| {
            "Some simulated figures meet their target, but their 95% interval reaches past it. More --fights narrow it.".into()
        }),
        (ending == SearchEnd::OutOfTries).then(|| "It ran out of tries, so a better answer may exist; --tries allows more.".into()),
    ];
    notes.into_iter().flatten().collect()
}
