//! Tuning each component of a problem in turn, within a number of tries, and confirming what was simulated.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::goal::Goal;
use super::problem::{Component, Problem, Verdicts};
use super::progress::TuneProgress;
use super::search::{Objective, Search};
use super::space::{Axis, Margins, Point};
use crate::case::Streams;
use crate::common::error::{Error, Result};
use crate::metric::Bound;
use crate::run::{Effort, Tester, Verdict};

/// With so few combinations, the answer is the smallest of all.
const MOST_COMBINATIONS: f64 = 1_000.0;
/// Each answer that fresh fights refute is followed by a search further inside the target.
const MOST_CONFIRMATIONS: usize = 5;

pub(super) struct Tuner<'a> {
    pub problem: &'a Problem<'a>,
    pub tester: &'a Tester<'a>,
    pub most_tries: u64,
    pub progress: &'a dyn Fn(TuneProgress),
    /// Is told of each new best, with the tries so far.
    pub improved: &'a dyn Fn(&Best, u64),
    pub cancelled: &'a dyn Fn() -> bool,
    pub tries: Cell<u64>,
    pub best: RefCell<Best>,
}

/// The best point so far, with each goal's verdict there.
#[derive(Clone)]
pub(super) struct Best {
    pub point: Point,
    pub verdicts: Verdicts,
    /// Whether each goal holds: if a stat reaches it, with its interval and on fresh streams too.
    pub holds: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SearchEnd {
    /// Every smaller combination was ruled out.
    Exhaustive,
    Searched,
    OutOfTries,
    Cancelled,
}

impl Tuner<'_> {
    pub fn tune(&self) -> Result<SearchEnd> {
        let (components, mut ending) = (self.problem.components(), SearchEnd::Exhaustive);
        let combinations = |stats: &[usize]| -> f64 {
            stats.iter().map(|stat| self.problem.stats[*stat].axis.count() as f64).product()
        };
        let is_small = components.iter().map(|own| combinations(&own.stats)).product::<f64>() <= MOST_COMBINATIONS;
        let mut stats_left: usize = components.iter().map(|component| component.stats.len()).sum();
        for component in &components {
            let share = (self.most_tries - self.tries.get()) / stats_left as u64 * component.stats.len() as u64;
            stats_left -= component.stats.len();
            let tuned = ComponentTuner::new(self, component, share).and_then(|own| {
                let can_afford = own.is_quick && combinations(&component.stats) <= MOST_COMBINATIONS.min(share as f64);
                own.tune(is_small || can_afford)
            });
            match tuned {
                Ok(SearchEnd::Exhaustive) => {}
                Ok(own) => ending = if ending == SearchEnd::OutOfTries { ending } else { own },
                Err(error) if error.is_cancelled() => return Ok(SearchEnd::Cancelled),
                Err(error) => return Err(error),
            }
        }
        Ok(ending)
    }
}

struct ComponentTuner<'a> {
    tuner: &'a Tuner<'a>,
    component: &'a Component,
    is_quick: bool,
    /// Its share of the tries.
    share: u64,
    tried: RefCell<FxHashSet<Point>>,
    /// For each margin, how much further inside its bound an interval must lie, since fresh fights refuted it.
    reserves: RefCell<Vec<f64>>,
}

impl<'a> ComponentTuner<'a> {
    fn new(tuner: &'a Tuner<'a>, component: &'a Component, share: u64) -> Result<Self> {
        let (tried, reserves) = Default::default();
        let mut own = Self { tuner, component, is_quick: false, share, tried, reserves };
        own.reserves = vec![0.0; own.bounds().count()].into();
        own.is_quick = own.verdicts(&vec![0; component.stats.len()], Effort::Quick)?.iter().all(Option::is_some);
        Ok(own)
    }

    fn tune(&self, is_exhaustive: bool) -> Result<SearchEnd> {
        let Tuner { problem, cancelled, .. } = self.tuner;
        let axes: Vec<Axis> = self.component.stats.iter().map(|stat| problem.stats[*stat].axis.clone()).collect();
        let mut start = Vec::from_iter(axes.iter().map(|axis| axis.clamp(0)));
        for round in 0..MOST_CONFIRMATIONS {
            let rng = Streams::new(problem.scenario.seed, ["tune"]).block(round as u64);
            let searched = Search::new(&axes, self, start, rng).and_then(|mut search| {
                if round == 0 {
                    search.explore()?
                } else {
                    search.adjust()?
                }
                search.shorten()?;
                if is_exhaustive {
                    search.try_every_smaller()?;
                }
                Ok(search.best.score.holds())
            });
            let is_out_of_tries = searched.as_ref().is_err_and(|error| error.is_cancelled() && !cancelled());
            let has_answer = !is_out_of_tries && searched?;
            start = self.component.stats.iter().map(|stat| self.tuner.best.borrow().point[*stat]).collect();
            let is_confirmed = self.confirm(&start)?;
            if is_out_of_tries || !is_exhaustive && !self.may_explore() {
                return Ok(SearchEnd::OutOfTries);
            } else if is_confirmed || !has_answer {
                return Ok(if is_exhaustive && round == 0 { SearchEnd::Exhaustive } else { SearchEnd::Searched });
            }
        }
        Ok(SearchEnd::Searched)
    }

    /// Says whether the goals hold on the scenario's own streams and on fresh ones, and keeps the fresh verdicts.
    fn confirm(&self, point: &[i64]) -> Result<bool> {
        let own = self.verdicts(point, Effort::Full)?;
        if !self.record(point, &own, true) {
            return Ok(false);
        }
        let fresh = self.verdicts(point, Effort::Fresh)?;
        for ((at, goal, bound), reserve) in self.bounds().zip(self.reserves.borrow_mut().iter_mut()) {
            if let Some((own, fresh)) = own[at].zip(fresh[at]).filter(|_| goal.margin(bound, fresh[at], 0.0) < 0.0) {
                // Half the fresh interval to spare makes the next round the last, as a rule.
                *reserve = goal.room(bound, own) - goal.room(bound, fresh) + fresh.reach(bound.wrong_side) / 2.0;
            }
        }
        Ok(self.record(point, &fresh, true))
    }

    /// Makes a point the best so far. A simulated verdict holds only once it is final. Says whether all do.
    fn record(&self, point: &[i64], verdicts: &Verdicts, is_final: bool) -> bool {
        let mut best = self.tuner.best.borrow_mut();
        self.component.stats.iter().zip(point).for_each(|(stat, step)| best.point[*stat] = *step);
        for (&goal, &verdict) in self.component.goals.iter().zip(verdicts) {
            let is_certain = is_final || verdict.is_some_and(|verdict| verdict.is_exact);
            best.holds[goal] = is_certain && self.tuner.problem.goals[goal].holds(verdict);
            best.verdicts[goal] = verdict;
        }
        (self.tuner.improved)(&best, self.tuner.tries.get());
        self.component.goals.iter().all(|goal| best.holds[*goal])
    }

    /// One for each margin: its goal's place in the component, that goal, and the bound.
    fn bounds(&self) -> impl Iterator<Item = (usize, &Goal<'a>, &Bound)> {
        let goals = self.component.goals.iter().map(|goal| &self.tuner.problem.goals[*goal]).enumerate();
        goals.flat_map(|(at, goal)| goal.condition.bounds.iter().map(move |bound| (at, goal, bound)))
    }

    /// With the stats of the other components where they are.
    fn widened(&self, point: &[i64]) -> Point {
        let mut whole = vec![0; self.tuner.problem.stats.len()];
        self.component.stats.iter().zip(point).for_each(|(stat, step)| whole[*stat] = *step);
        whole
    }

    fn verdicts(&self, point: &[i64], effort: Effort) -> Result<Verdicts> {
        let Tuner { problem, tester, .. } = self.tuner;
        Ok(problem.verdicts(tester, &[self.widened(point)], &self.component.goals, effort)?.remove(0))
    }

    /// As a run gives them, unless rough ones already show a miss.
    fn settled_verdicts(&self, point: &[i64]) -> Result<Verdicts> {
        let rough = self.verdicts(point, Effort::Rough)?;
        let is_missed = self.bounds().any(|(at, goal, _)| is_sure_miss(goal, rough[at]));
        if is_missed { Ok(without_intervals(rough)) } else { self.verdicts(point, Effort::Full) }
    }

    fn margins(&self, verdicts: &Verdicts) -> Margins {
        let reserves = self.reserves.borrow();
        self.bounds()
            .zip(reserves.iter())
            .map(|((at, goal, bound), own)| goal.margin(bound, verdicts[at], *own))
            .collect()
    }

    /// Counts a try, if the point is new. Running out of them ends the search as cancelling does.
    fn count(&self, point: &[i64]) -> Result<()> {
        let Tuner { tries, most_tries, cancelled, progress, best, .. } = self.tuner;
        if !self.tried.borrow_mut().insert(point.to_vec()) {
            return Ok(());
        } else if tries.get() == *most_tries || cancelled() {
            return Err(Error::cancelled());
        }
        tries.set(tries.get() + 1);
        let missed = best.borrow().verdicts.iter().filter(|verdict| !verdict.is_some_and(|own| own.met)).count();
        progress(TuneProgress { tries: tries.get(), most_tries: *most_tries, missed });
        Ok(())
    }
}

fn is_sure_miss(goal: &Goal<'_>, verdict: Option<Verdict>) -> bool {
    verdict.is_some_and(|verdict| !verdict.met && goal.condition.is_beyond_doubt(verdict))
}

/// A rough interval says nothing of how wide the real one is.
fn without_intervals(verdicts: Verdicts) -> Verdicts {
    verdicts.into_iter().map(|verdict| verdict.map(|verdict| Verdict { interval: None, ..verdict })).collect()
}

impl Objective for ComponentTuner<'_> {
    fn estimate(&self, points: &[Point]) -> Result<Vec<Margins>> {
        points.iter().try_for_each(|point| self.count(point))?;
        let (Tuner { problem, tester, .. }, whole) = (self.tuner, points.iter().map(|point| self.widened(point)));
        let all = problem.verdicts(tester, &Vec::from_iter(whole), &self.component.goals, Effort::Rough)?;
        Ok(all.into_iter().map(|verdicts| self.margins(&without_intervals(verdicts))).collect())
    }

    fn judge(&self, point: &[i64]) -> Result<Margins> {
        self.count(point)?;
        Ok(self.margins(&self.settled_verdicts(point)?))
    }

    fn is_surely_missed(&self, point: &[i64], margin: usize) -> Result<bool> {
        self.count(point)?;
        let Tuner { problem, tester, .. } = self.tuner;
        let goal = self.component.goals[self.bounds().nth(margin).map_or(0, |(at, ..)| at)];
        let verdicts = problem.verdicts(tester, &[self.widened(point)], &[goal], Effort::Rough)?;
        Ok(is_sure_miss(&problem.goals[goal], verdicts[0][0]))
    }

    fn is_quick(&self) -> bool {
        self.is_quick
    }

    /// A quarter is kept for taking stats back.
    fn may_explore(&self) -> bool {
        (self.tried.borrow().len() as u64) < self.share - self.share / 4
    }

    fn keep(&self, point: &[i64]) -> Result<()> {
        self.settled_verdicts(point).map(|verdicts| _ = self.record(point, &verdicts, false))
    }
}
