//! The figures of cases under the values that a search tries: no more work than each question needs, and none twice.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::{Evaluator, Extent, Method};
use super::job::WorkLimits;
use super::notes::COARSE;
use crate::common::error::Result;
use crate::figures::CaseFigures;
use crate::metric::Metric;
use crate::request::Engine;
use crate::scenario::Setting;

/// How well a figure is to be known. Each gives way to an exact figure that one before it found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effort {
    /// Exact, if that takes only milliseconds, and else unknown.
    Quick,
    /// From a few of the case's fights.
    Rough,
    /// As a run gives it.
    Full,
    /// From as many fights or more, on streams that no other effort uses.
    Fresh,
}

/// The changes to a case that some steps of a search stand for.
pub(crate) type CaseChanges<'a> = &'a (dyn Fn(usize, &[i64]) -> Result<Vec<Setting>> + Sync);

pub(crate) struct Tester<'a> {
    evaluator: &'a Evaluator<'a>,
    changes: CaseChanges<'a>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    figures: FxHashMap<(usize, Vec<i64>, Effort), Arc<CaseFigures>>,
    /// The cases that had to be simulated at some step. That changes no figure, only the order of the work.
    unsolved: FxHashSet<usize>,
}

/// Each takes under 1 kB.
const MOST_KEPT: usize = 200_000;
const ROUGH_SHARE: u64 = 10;
const FEWEST_ROUGH_FIGHTS: u64 = 2_000;
const MOST_ROUGH_ATTACKS: u64 = 20_000_000;
/// An answer lies at the edge of what its own interval allows, so only a narrower one is likely to confirm it.
const FRESH_FACTOR: u64 = 4;
/// With so many, an interval is narrower than most steps, and few answers lie that near its edge.
const AMPLE_FIGHTS: u64 = 100_000;

impl<'a> Tester<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, changes: CaseChanges<'a>) -> Self {
        Self { evaluator, changes, known: Mutex::default() }
    }

    /// A case must always be asked for the same metrics.
    pub fn case(&self, index: usize, steps: &[i64], metrics: &[Metric], effort: Effort) -> Result<Arc<CaseFigures>> {
        let key = (index, steps.to_vec(), effort);
        if let Some(figures) = self.known().figures.get(&key) {
            return Ok(figures.clone());
        }
        let earlier = match effort {
            Effort::Quick => None,
            Effort::Rough | Effort::Full => Some(self.case(index, steps, metrics, Effort::Quick)?),
            Effort::Fresh => Some(self.case(index, steps, metrics, Effort::Full)?),
        };
        if let Some(figures) = earlier.as_ref().filter(|figures| is_solved(figures, metrics)) {
            return Ok(figures.clone());
        }
        let figures = Arc::new(self.work_out(index, &(self.changes)(index, steps)?, metrics, effort, earlier)?);
        let mut known = self.known();
        if known.figures.len() == MOST_KEPT {
            known.figures.clear();
        }
        known.figures.insert(key, figures.clone());
        Ok(figures)
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_out(
        &self,
        index: usize,
        changes: &[Setting],
        metrics: &[Metric],
        effort: Effort,
        earlier: Option<Arc<CaseFigures>>,
    ) -> Result<CaseFigures> {
        let usual = self.evaluator.method;
        let by = |method: Method| self.evaluator.case_by(method, index, changes, Extent::Only(metrics));
        let solved = match earlier {
            // Solving and playing together share what they prepare.
            _ if effort == Effort::Full && self.known().unsolved.contains(&index) => {
                return Ok(trimmed(by(usual)?, metrics));
            }
            Some(earlier) if effort != Effort::Full => Arc::unwrap_or_clone(earlier),
            _ => {
                let limits = if effort == Effort::Quick { WorkLimits::QUICK } else { usual.limits };
                let mut solved = by(Method { engine: Engine::Exact, limits, ..usual })?;
                // With more work, or beside a simulation, such figures would not stand.
                let is_coarse = effort == Effort::Quick && solved.notes.iter().any(|note| note == COARSE);
                if is_coarse || solved.cut_off.is_some() && (effort == Effort::Quick || usual.engine != Engine::Exact) {
                    solved.rows.clear();
                }
                trimmed(solved, metrics)
            }
        };
        let may_simulate = effort == Effort::Rough || effort != Effort::Quick && usual.engine != Engine::Exact;
        if !may_simulate || is_solved(&solved, metrics) {
            return Ok(solved);
        }

        let (fights, attacks) = (solved.fights, solved.attacks.max(1));
        let playing = Method { limits: WorkLimits { exact: 0, ..usual.limits }, ..usual };
        let method = match effort {
            Effort::Quick | Effort::Full => {
                self.known().unsolved.insert(index);
                playing
            }
            Effort::Rough => {
                let few = (fights / ROUGH_SHARE).max(FEWEST_ROUGH_FIGHTS).min(fights).min(MOST_ROUGH_ATTACKS / attacks);
                if few == 0 {
                    return Ok(solved);
                }
                let limits = WorkLimits { exact: 0, ..WorkLimits::QUICK };
                Method { engine: Engine::Auto, limits, fights: Some(few), ..usual }
            }
            Effort::Fresh => {
                let fights = Some((fights * FRESH_FACTOR).min(AMPLE_FIGHTS).max(fights));
                let limits = WorkLimits { simulation: f64::MAX, ..playing.limits };
                Method { seed: !usual.seed, fights, limits, ..playing }
            }
        };
        let mut played = trimmed(by(method)?, metrics);
        for row in &mut played.rows {
            let exact = solved.row(row.metric).filter(|_| solved.comparable(row.metric).exact.is_some());
            *row = exact.copied().unwrap_or(*row);
        }
        Ok(played)
    }
}

/// Whether each of the metrics has its exact figure.
fn is_solved(figures: &CaseFigures, metrics: &[Metric]) -> bool {
    metrics.iter().all(|metric| figures.comparable(*metric).exact.is_some())
}

/// Only what judging the metrics reads.
fn trimmed(mut figures: CaseFigures, metrics: &[Metric]) -> CaseFigures {
    let read = metrics.iter().chain(&[Metric::HitRate, Metric::DeathChance]);
    figures.rows = read.filter_map(|metric| figures.row(*metric)).copied().collect();
    CaseFigures { details: None, ..figures }
}
