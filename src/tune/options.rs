//! What `tune` is asked.

use super::progress::TuneProgress;
use super::tuning::Tuning;

/// What to [tune](crate::Scenario::tune).
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct TuneOptions<'a> {
    /// Each is a key and its range, such as `"unit.*.health=±40%"` or `"defender.armour=0..5"`. With none, they are the
    /// scenario's own `vary`.
    pub vary: Vec<String>,
    /// The most combinations of values to try; by default 2,000, and 500 more for each stat.
    pub tries: Option<u64>,
    /// Is called after each try, from any thread.
    pub progress: Option<&'a (dyn Fn(TuneProgress) + Sync)>,
    /// Is given what cancelling would give, whenever that has changed: for a caller that may have to end the search
    /// from outside.
    pub best_so_far: Option<&'a (dyn Fn(Tuning) + Sync)>,
}
