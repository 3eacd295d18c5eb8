//! `tune`: the smallest change to some stats that makes every target of a scenario hold.

mod amount;
mod constant;
mod edit;
mod goal;
mod model;
mod options;
mod problem;
mod progress;
mod range;
mod rewrite;
mod search;
mod space;
mod stat;
mod tuner;
mod tuning;
mod variable;

pub use options::TuneOptions;
use problem::Problem;
pub use progress::TuneProgress;
pub use rewrite::EditedFile;
use tuner::{Best, SearchEnd, Tuner};
pub use tuning::{Rewritten, StatChange, Tuning};
pub use variable::VariableStat;

use crate::common::error::{Error, Result};
use crate::common::parallel::with_threads;
use crate::input::{Node, Place};
use crate::run::{Cache, Effort, Evaluator, RunOptions, Tester, Verdict};
use crate::scenario::Scenario;

const BASE_TRIES: u64 = 2_000;
const TRIES_PER_STAT: u64 = 500;

impl Scenario {
    /// Finds the smallest change to some stats that makes every target (`expect`) hold, or else the closest it can.
    /// Once the search has begun, [cancelling](RunOptions::cancel) it gives the best so far.
    ///
    /// ```
    /// use tohit::{Overrides, RunOptions, Scenario, TuneOptions};
    ///
    /// let text = r#"
    ///     [[matchup]]
    ///     rules = "flat"
    ///     attacker = { hit_chance = "50%", damage = "2d6+3" }
    ///     expect = "6 <= mean_damage <= 7"
    /// "#;
    /// let mut tune = TuneOptions::default();
    /// tune.vary = vec!["attacker.damage=0..9".to_owned()];
    /// let tuning = Scenario::parse(text, &Overrides::default())?.tune(&tune, &RunOptions::default())?;
    /// assert!(tuning.met);
    /// assert_eq!(tuning.assignments(), ["attacker.damage=2d6+5"]);
    /// # Ok::<(), tohit::Error>(())
    /// ```
    pub fn tune(&self, tune: &TuneOptions<'_>, options: &RunOptions<'_>) -> Result<Tuning, Error> {
        let given = tune.vary.iter().map(|text| Node::new(text.as_str(), &Place::Described(text.as_str().into())));
        let vary = if tune.vary.is_empty() { self.vary.clone() } else { given.collect() };
        if self.matchups.iter().all(|matchup| matchup.targets.is_empty()) {
            let error = Error::input("the scenario has no target to tune for");
            return Err(error.help("give a matchup such as: expect = [\"45% <= win_chance <= 55% per unit\"]"));
        } else if vary.is_empty() {
            let error = Error::input("no stat is named to vary");
            return Err(
                error.help("give such as --vary \"unit.*.health=±40%\", or vary = [\"…\"] at the top of the file")
            );
        } else if tune.tries == Some(0) {
            return Err(Error::input("`tries` must be at least 1"));
        }
        with_threads(options.threads, || {
            let problem = Problem::new(self, stat::read_all(self, &vary)?)?;
            search(&problem, tune, options).map_err(|error| self.with_bad_rows(error))
        })
    }
}

fn search(problem: &Problem<'_>, tune: &TuneOptions<'_>, options: &RunOptions<'_>) -> Result<Tuning> {
    // A variable may leave a case as it was, which only the case's inputs show.
    let cache = Cache::default();
    let options = RunOptions { progress: None, cache: options.cache.or(Some(&cache)), ..*options };
    let evaluator = Evaluator::new(problem.scenario, &options, 0);
    let changes = |index: usize, steps: &[i64]| problem.changes(index, steps);
    let tester = Tester::new(&evaluator, &changes);

    let (point, goals) = (vec![0; problem.stats.len()], Vec::from_iter(0..problem.goals.len()));
    let before = problem.verdicts(&tester, std::slice::from_ref(&point), &goals, Effort::Full)?.remove(0);
    if let Some((goal, _)) = problem.goals.iter().zip(&before).find(|(_, verdict)| verdict.is_none()) {
        let (metric, whose) = (goal.condition.metric, problem.scenario.group_name(&goal.group));
        let error = goal.condition.place.error(format!("`{metric}` is not known for {whose}"));
        return Err(error.help("`tohit run` says why; a figure that has no exact form needs engine = \"auto\""));
    }
    let holds = Vec::from_iter(before.iter().flatten().map(|Verdict { met, .. }| *met));
    let best = Best { point, verdicts: before.clone(), holds };
    if best.holds.iter().all(|holds| *holds) {
        return Ok(Tuning::new(problem, &before, &best, 0, SearchEnd::Exhaustive));
    }
    let improved = |best: &Best, tries| {
        if let Some(callback) = tune.best_so_far {
            callback(Tuning::new(problem, &before, best, tries, SearchEnd::Cancelled));
        }
    };
    let tuner = Tuner {
        problem,
        tester: &tester,
        most_tries: tune.tries.unwrap_or(BASE_TRIES + TRIES_PER_STAT * problem.stats.len() as u64),
        progress: tune.progress.unwrap_or(&|_| {}),
        improved: &improved,
        cancelled: options.cancel.unwrap_or(&|| false),
        tries: 0.into(),
        best: best.into(),
    };
    let ending = tuner.tune()?;
    Ok(Tuning::new(problem, &before, &tuner.best.borrow(), tuner.tries.get(), ending))
}
