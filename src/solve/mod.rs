//! `solve`: the smallest value of a key at which a case, or a group of cases, meets a condition.

mod answers;
mod bisection;
mod search;
pub mod steps;

pub use answers::{Answer, Answers};
pub(crate) use search::ValueSearch;

use crate::common::error::{Error, Result};
use crate::run::RunOptions;
use crate::scenario::{Overrides, Scenario};

impl Scenario {
    /// Finds the smallest value of a key at which each case meets a condition, or each group of cases if the condition
    /// has `per` or `overall`. The key takes the place of a sweep over it.
    ///
    /// ```
    /// use tohit::{Label, Overrides, RunOptions, Scenario};
    ///
    /// let text = "[[matchup]]\nrules = 'flat'\nattacker = { hit_chance = '50%', damage = 1 }";
    /// let scenario = Scenario::parse(text, &Overrides::default())?;
    /// let found = scenario.solve("attacker.damage=1..100", "mean_damage >= 10", &RunOptions::default())?;
    /// assert!(found.all_met());
    /// assert_eq!(found.answers[0].value, Label::Number(20.0));
    /// # Ok::<(), tohit::Error>(())
    /// ```
    pub fn solve(&self, vary: &str, until: &str, options: &RunOptions<'_>) -> Result<Answers, Error> {
        let search = ValueSearch::read(vary, until)?;
        let mut sources = self.sources.clone();
        sources.overrides = search.overrides(sources.overrides);
        search.answers(&self.reloaded(&sources)?, options)
    }
}

impl Overrides {
    /// The same, to load a scenario that is only to be [solved](Scenario::solve). It need not give the key a value.
    pub fn for_solving(self, vary: &str, until: &str) -> Result<Self, Error> {
        Ok(ValueSearch::read(vary, until)?.overrides(self))
    }
}
