//! The figures of one case of a scenario. Runs, queries and searches all get theirs here.

use super::figures::FigureRequest;
use super::job::{Job, WorkLimits};
use super::options::{ProgressCounter, RunOptions};
use super::solution_cache::SolutionCache;
use crate::common::error::Result;
use crate::figures::CaseFigures;
use crate::metric::{Measure, Metric};
use crate::plan;
use crate::request::Engine;
use crate::scenario::{Scenario, Setting};
use crate::simulate::Callbacks;

pub(crate) struct Evaluator<'a> {
    scenario: &'a Scenario,
    options: RunOptions<'a>,
    /// As the scenario and the options have it.
    pub method: Method,
    progress: ProgressCounter<'a>,
    /// For a caller that keeps no cache.
    solutions: SolutionCache,
}

/// How a case is worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub engine: Engine,
    pub(super) limits: WorkLimits,
    pub seed: u64,
    /// In place of the case's own, as far as the limits allow, and whatever the precision.
    pub fights: Option<u64>,
}

/// How much of a case to work out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent<'a> {
    /// What these metrics need.
    Only(&'a [Metric]),
    /// All that the tables show, with these besides. A featured case has sample fights too.
    All { metrics: &'a [Metric], measures: &'a [Measure], featured: bool },
}

impl<'a> Evaluator<'a> {
    /// Progress is counted towards so many cases.
    pub fn new(scenario: &'a Scenario, options: &RunOptions<'a>, cases: usize) -> Self {
        let engine = if options.engine == Engine::Auto { scenario.inputs.engine } else { options.engine };
        let is_whole = cases == scenario.case_count();
        let counts_attacks =
            options.progress.is_some() && is_whole && engine != Engine::Exact && scenario.precision.is_none();
        let attacks = scenario.matchups.iter().filter(|_| counts_attacks).map(|matchup| matchup.attacks_in_all());
        let progress = ProgressCounter::new(options, cases, attacks.sum::<f64>() as u64);
        let few_fights = (plan::ROUGH_FIGHTS / cases.max(1) as u64).max(plan::LEAST_ROUGH_FIGHTS);
        let (limits, fights) = match options.rough {
            true => (WorkLimits::rough(cases), Some(few_fights)),
            false => (WorkLimits::USUAL, None),
        };
        let method = Method { engine, limits, seed: scenario.seed, fights };
        Self { scenario, options: *options, method, progress, solutions: SolutionCache::default() }
    }

    pub fn case(&self, index: usize, changes: &[Setting], extent: Extent<'_>) -> Result<CaseFigures> {
        self.case_by(self.method, index, changes, extent)
    }

    pub(super) fn case_by(
        &self,
        method: Method,
        index: usize,
        changes: &[Setting],
        extent: Extent<'_>,
    ) -> Result<CaseFigures> {
        let (scenario, matchup) = (self.scenario, self.scenario.matchup_of(index));
        let precision = scenario.precision.filter(|_| method.fights.is_none());
        let precision = precision.map(|precision| (precision, scenario.show.metrics.first().copied()));
        let columns = &scenario.columns;
        let compute = || {
            let wanted = match extent {
                Extent::Only(metrics) => FigureRequest { columns, metrics, only: true, ..FigureRequest::default() },
                Extent::All { metrics, measures, featured } => {
                    FigureRequest { columns, metrics, measures, featured, only: false }
                }
            };
            let job = Job {
                wanted,
                precision,
                warn: self.options.warn.unwrap_or(&|_| {}),
                solutions: Some(self.options.cache.map_or(&self.solutions, |cache| &cache.solutions)),
                callbacks: Callbacks {
                    played: &|attacks| self.progress.advance(0, attacks),
                    cancelled: self.options.cancel.unwrap_or(&|| false),
                },
                engine: method.engine,
                limits: method.limits,
            };
            let mut case = matchup.case(index, method.seed, changes)?;
            if let Some(fights) = method.fights {
                let (own, are_given) = case.fights_mut();
                (*own, *are_given) = (fights, false);
            }
            job.figures(&mut case)
        };
        let figures = match self.options.cache {
            None => compute()?,
            Some(cache) => {
                let names = Vec::from_iter(columns.iter().map(|column| &column.name));
                let run = (method, scenario.hash_of_scripts, precision, extent, names);
                let inputs = format!("{run:?} {}", matchup.fingerprint(index, changes)?);
                CaseFigures { number: index + 1, ..cache.get_or_compute(inputs, compute)? }
            }
        };
        self.progress.advance(1, 0);
        Ok(figures)
    }
}
