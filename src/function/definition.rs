//! A rule function, and what must be known of it before it runs.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::attack::Attack;
use crate::common::error::Error;
use crate::model::outcome::Outcome;
use crate::rules::OPTIONAL_FIELDS;

type AttackFn = dyn Fn(&mut dyn Attack) -> Result<Outcome, Error> + Send + Sync;

/// A rule that a matchup's `rules` can name, once it is among the [`functions`](crate::Overrides::functions).
///
/// It is called a few times for each path through its dice, and the answers are kept. So it gets exact figures and the
/// fast engine, and one that gives two answers on one path is refused.
///
/// ```
/// use tohit::{Metric, Outcome, Overrides, RuleFunction, RunOptions, Scenario};
///
/// let d20 = RuleFunction::new("d20", |attack| {
///     let needed = attack.defender("armour")?.as_i64().unwrap_or(0);
///     Ok(if attack.roll("d20")? >= needed { Outcome::Hit } else { Outcome::Miss })
/// });
/// let mut overrides = Overrides::default();
/// overrides.functions.push(d20);
/// let scenario = Scenario::parse("fights = 100\n[[matchup]]\nrules = 'd20'\ndefender.armour = 16", &overrides)?;
/// let hit_rate = scenario.run(&RunOptions::default())?.cases[0].figure(Metric::HitRate);
/// assert!((hit_rate.exact.unwrap() - 0.25).abs() < 1e-12);
/// # Ok::<(), tohit::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct RuleFunction {
    pub(crate) name: Arc<str>,
    /// No other function has it.
    pub(crate) id: u64,
    pub(crate) source: Option<Arc<(String, String)>>,
    names: Arc<BTreeSet<String>>,
    pub(super) play: Arc<AttackFn>,
}

impl RuleFunction {
    /// Its name goes before a built-in ruleset's.
    pub fn new(name: &str, play: impl Fn(&mut dyn Attack) -> Result<Outcome, Error> + Send + Sync + 'static) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let id = MADE.fetch_add(1, Relaxed);
        Self { name: name.into(), id, source: None, names: Arc::default(), play: Arc::new(play) }
    }

    /// The stats and the methods of [`Attack`] that it may use. Four must be declared: `deal` gives a case figures of
    /// damage, `health_left` makes health part of its state, and `soak` and `crit_damage` are left to the function.
    pub fn using(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: Arc::new(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Its text, for `run.json` and the report to show under this file's name.
    pub fn with_source(self, file: &str, text: &str) -> Self {
        Self { source: Some(Arc::new((file.to_owned(), text.to_owned()))), ..self }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(crate) fn uses(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether this is a field that tohit would apply, and leaves to the function.
    pub(crate) fn takes_over(&self, field: &str) -> bool {
        OPTIONAL_FIELDS.contains(&field) && self.uses(field)
    }
}

impl fmt::Debug for RuleFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleFunction").field("name", &self.name).finish_non_exhaustive()
    }
}
