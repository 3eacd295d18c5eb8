//! Running a scenario: its cases in parallel, each simulated and solved, and its targets judged.

mod agreement;
mod battle;
mod cache;
mod distribution;
mod evaluator;
mod fights;
mod figures;
mod job;
mod metrics;
mod notes;
mod options;
mod part;
mod query;
mod shared_luck;
mod solution_cache;
mod solver;
mod targets;
mod tester;
mod verdict;

use std::collections::BTreeSet;

pub use cache::Cache;
pub(crate) use evaluator::{Evaluator, Extent};
pub(crate) use job::Job;
pub use options::{Progress, RunOptions};
pub use part::Part;
pub use query::Query;
pub(crate) use tester::{Effort, Tester};
pub(crate) use verdict::Verdict;

use crate::battle::BuiltCase;
use crate::common::error::{Error, Result};
use crate::common::parallel::{self, with_threads};
use crate::figures::{BATCH, CaseFigures, Results};
use crate::metric::{Measure, Metric};
use crate::request::{Engine, FEATURED_CASES};
use crate::scenario::{Matchup, Scenario};
use crate::simulate::{self, BattlePlan};

impl Scenario {
    /// Plays and solves every case, and keeps all their figures in memory.
    pub fn run(&self, options: &RunOptions<'_>) -> Result<Results, Error> {
        with_threads(options.threads, || self.run_in_batches(options, |_| Ok(())))
    }

    /// Whether it has a battle that is solved by its states, if at all, so that [rough](RunOptions::rough) figures come
    /// sooner than exact ones.
    pub fn is_slow_to_solve(&self) -> bool {
        let is_slow = |index| matches!(self.case(index), Ok(BuiltCase::Battle(it)) if !it.has_separate_directions());
        self.featured().into_iter().any(is_slow)
    }

    /// What to be warned of after a run: each setting that no rule read, and each disagreement of the engines.
    pub fn warnings(&self, results: &Results) -> Vec<String> {
        let bug = |case| format!("the simulation differs from the exact figures, which is a bug in tohit: {case}");
        self.unread_sets(|index| &results.cases[index].unread).chain(results.disagreements.iter().map(bug)).collect()
    }

    /// Runs the scenario on the current threads. `pass_on` may write each batch, and drop its details.
    fn run_in_batches(
        &self,
        options: &RunOptions<'_>,
        mut pass_on: impl FnMut(&mut [CaseFigures]) -> Result<()>,
    ) -> Result<Results> {
        let (evaluator, featured) = (Evaluator::new(self, options, self.case_count()), self.featured());
        // A fault that only playing shows, such as one in a script, should not wait for a long case before it.
        featured
            .iter()
            .try_for_each(|index| match self.case(*index)? {
                BuiltCase::OneWay(case) => simulate::dry_run(&case),
                BuiltCase::Battle(battle) => BattlePlan::dry_run(&battle),
            })
            .map_err(|error| self.with_bad_rows(error))?;
        let mut results = self.empty_results(evaluator.method.engine);
        for first in (0..self.case_count()).step_by(BATCH) {
            let indices = Vec::from_iter(first..self.case_count().min(first + BATCH));
            let mut batch = self.run_cases(&indices, &evaluator, &featured)?;
            batch.iter_mut().for_each(|case| self.check_agreement(case, &mut results));
            pass_on(&mut batch)?;
            results.cases.append(&mut batch);
        }
        self.judge_targets(&mut results)?;
        Ok(results)
    }

    /// The same, but keeps the details only of the cases that the report shows, so that a large sweep fits in memory.
    pub(crate) fn run_streaming(
        &self,
        options: &RunOptions<'_>,
        mut pass_on: impl FnMut(&[CaseFigures]) -> Result<()>,
    ) -> Result<Results> {
        self.run_in_batches(options, |batch| {
            pass_on(batch)?;
            batch.iter_mut().filter(|case| !case.featured).for_each(|case| case.details = None);
            Ok(())
        })
    }

    fn run_cases(
        &self,
        indices: &[usize],
        evaluator: &Evaluator<'_>,
        featured: &BTreeSet<usize>,
    ) -> Result<Vec<CaseFigures>> {
        let measures = &self.named_measures();
        parallel::try_map(indices, |&index| {
            let metrics = &self.named_metrics(self.matchup_of(index));
            evaluator.case(index, &[], Extent::All { metrics, measures, featured: featured.contains(&index) })
        })
        .map_err(|error| self.with_bad_rows(error))
    }

    fn empty_results(&self, engine: Engine) -> Results {
        Results {
            title: self.title.clone(),
            seed: self.seed,
            engine,
            cases: Vec::with_capacity(self.case_count()),
            targets: 0,
            misses: Vec::new(),
            missed_targets: Vec::new(),
            disagreements: Vec::new(),
            columns: self.columns.clone(),
            charts: self.charts.clone(),
            tables: self.tables.clone(),
            show: self.show.clone(),
            inputs: self.inputs.clone(),
        }
    }

    /// The cases whose details the charts and the report may show.
    fn featured(&self) -> BTreeSet<usize> {
        let of_matchups = self.matchups.iter().flat_map(|matchup| matchup.sample_of_cases(FEATURED_CASES));
        let distributions = self.charts.iter().filter(|chart| !chart.plot.measures().is_empty());
        let of_charts = distributions.flat_map(|chart| chart.cases.iter().copied().take(chart.most_distributions()));
        of_matchups.take(FEATURED_CASES * FEATURED_CASES).chain(of_charts).collect()
    }

    fn named_measures(&self) -> Vec<Measure> {
        let charted = self.charts.iter().flat_map(|chart| chart.plot.measures()).copied();
        let for_precision = self.precision.and(self.show.metrics.first()).and_then(|metric| metric.mean_of());
        charted.chain(self.show.measures.iter().copied()).chain(for_precision).collect()
    }

    /// The metrics that `show`, charts, tables and targets ask for.
    fn named_metrics(&self, matchup: &Matchup) -> Vec<Metric> {
        let charted = self.charts.iter().flat_map(|chart| chart.plot.metrics()).copied();
        charted
            .chain(self.tables.iter().flat_map(|table| table.metrics.iter().copied()))
            .chain(matchup.targets.iter().map(|target| target.metric))
            .chain(self.show.metrics.iter().copied())
            .chain(self.show.autocorrelations())
            .collect()
    }

    fn check_agreement(&self, case: &mut CaseFigures, results: &mut Results) {
        if let Some(difference) = agreement::difference(case) {
            case.notes.push(format!("The simulation and the exact figures disagree: {difference}."));
            results.disagreements.push(format!("{}: {difference}", self.case_name(case.number - 1)));
        }
    }
}
