//! How a rule got from the stats to the odds, for `explain`, the derived table and the notes.

use crate::metric::DerivedRow;

#[derive(Clone, Debug, Default)]
pub(crate) struct Workings {
    /// Each step with its attacker, counted from 1. Those of 0 concern the defender alone.
    pub steps: Vec<(usize, String)>,
    pub derived: Vec<DerivedRow>,
    pub notes: Vec<String>,
    attacker: usize,
}

impl Workings {
    pub(super) fn next_attacker(&mut self) {
        self.attacker += 1;
    }

    pub(super) fn step(&mut self, text: impl Into<String>) {
        self.steps.push((self.attacker, text.into()));
    }

    /// Applies a modifier to a running figure, and records the step.
    pub(super) fn adjust(&mut self, why: &str, figure: &mut i64, to: impl FnOnce(i64) -> i64) {
        let before = *figure;
        *figure = to(before);
        self.step(format!("{why}: {before} → {figure}"));
    }

    pub(super) fn derive(&mut self, stat: &'static str, value: f64) {
        self.derived.push(DerivedRow { attacker: self.attacker, stat, value });
    }

    pub fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }
}
