//! One case, from its machine to its figures.

use std::sync::Arc;

use super::figures::{self, Found, Wanted};
use super::shortfall;
use super::solutions::Solutions;
use crate::budget::Budget;
use crate::case::Case;
use crate::dice::Halt;
use crate::error::Result;
use crate::exact::{Agenda, Exact};
use crate::figures::CaseFigures;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::parallel;
use crate::request::Engine;
use crate::simulate::{self, Watch};

pub(super) struct Job<'a> {
    pub engine: Engine,
    pub wanted: Wanted<'a>,
    /// The one metric to solve for, if the others are not needed.
    pub only: Option<Metric>,
    /// Whether the run has so many cases that a mean to kill is worth little work, unless it is asked for.
    pub is_one_of_many: bool,
    pub solutions: Option<&'a Solutions>,
    pub watch: Watch<'a>,
    pub warn: Warn<'a>,
}

/// Is told at once what makes a run slow, since its notes come only at its end.
pub(crate) type Warn<'a> = &'a (dyn Fn(&str) + Sync);

/// The work allowed for each exact figure beside a simulation.
const EXACT_WORK: u64 = 400_000_000;
/// How many times more `--engine exact` allows.
const EXACT_ALONE: u64 = 10;
/// The work allowed for a mean to kill that nobody asked for, in a run of many cases.
const UNASKED_WORK: u64 = 20_000_000;
/// So many attacks of a script on real dice take seconds.
const WORTH_A_WARNING: u64 = 1_000_000;

impl<'a> Job<'a> {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            wanted: Wanted::default(),
            only: None,
            is_one_of_many: false,
            solutions: None,
            watch: Watch::NOBODY,
            warn: &|_| {},
        }
    }

    pub fn figures(&self, case: &Case) -> Result<CaseFigures> {
        self.watch.go_on()?;
        let (machine, fallback) = match Machine::of(case) {
            Ok(machine) => (Some(machine), None),
            Err(Halt::Failed(error)) => return Err(error.note(format!("in {}", case.name))),
            Err(halt) => {
                // Whatever real dice cannot play either is refused on every engine.
                simulate::rehearse(case)?;
                let note = shortfall::no_machine(&halt, case, self.engine);
                if self.engine != Engine::Exact && case.fights * case.attacks >= WORTH_A_WARNING {
                    (self.warn)(&format!("case {} will be slow. {note}", case.name.number));
                }
                (None, Some(note))
            }
        };
        let (agenda, totals) = (self.agenda(case), self.wanted.has(case, Measure::DamagePerFight));
        let (tally, (exact, lifetime)) = parallel::join(
            || match (self.engine, &machine) {
                (Engine::Exact, _) => Ok(None),
                (Engine::Auto, Some(machine)) => simulate::on_machine(case, machine, totals, self.watch).map(Some),
                _ => simulate::on_dice(case, totals, self.watch).map(Some),
            },
            || {
                let exact = machine.as_ref().map(|machine| self.solve(case, machine, &agenda)).unwrap_or_default();
                let lifetime =
                    exact.lifetime.zip(agenda.lifetime).map(|(so_far, work)| so_far.finished(case, Budget(work)));
                (exact, lifetime)
            },
        );
        let tally = tally?;
        let found = Found { tally: tally.as_ref(), exact: &exact, lifetime };

        let mut figures = figures::gather(case, found, self.wanted);
        figures.notes = [case.workings.notes.clone(), case.rule.afterthoughts(), Vec::from_iter(fallback)].concat();
        if let Some(machine) = &machine {
            figures.notes.extend(shortfall::no_harm(case, machine));
            figures.notes.extend(
                shortfall::unsolved(case, machine, &agenda, &exact, self.engine).filter(|_| self.only.is_none()),
            );
        }
        figures.notes.extend(shortfall::too_long(found, totals));
        if self.asks_for_lifetime() && case.survival.is_some() {
            figures.notes.extend(shortfall::no_mean_to_kill(lifetime, &figures));
        }
        if let Some(details) = figures.details.as_mut().filter(|_| self.wanted.featured && tally.is_some()) {
            details.samples = simulate::sample_fights(case)?;
        }
        Ok(figures)
    }

    fn asks_for_lifetime(&self) -> bool {
        self.wanted.metrics.iter().any(|metric| metric.outlasts_fight())
    }

    fn agenda(&self, case: &Case) -> Agenda {
        // A search solves dozens of cases for one answer.
        let is_alone = self.engine == Engine::Exact && self.only.is_none();
        let work = EXACT_WORK * if is_alone { EXACT_ALONE } else { 1 };
        let is_needed = |measure: Measure| self.only.is_none_or(|metric| metric.measure() == Some(measure));
        let tails =
            self.wanted.metrics.iter().filter(|metric| matches!(metric, Metric::AtLeast(..) | Metric::AtMost(..)));
        let lifetime = match self.asks_for_lifetime() {
            true => Some(4 * work),
            false if self.only.is_some() => None,
            false => Some(if self.is_one_of_many { UNASKED_WORK } else { EXACT_WORK }),
        };
        Agenda {
            measures: Measure::ALL
                .into_iter()
                .filter(|measure| self.wanted.has(case, *measure) && is_needed(*measure))
                .collect(),
            far_tails: tails.filter_map(|metric| metric.measure()).collect(),
            details: self.only.is_none(),
            work,
            lifetime: lifetime.filter(|_| case.survival.is_some()),
        }
    }

    fn solve(&self, case: &Case, machine: &Machine, agenda: &Agenda) -> Arc<Exact> {
        match self.solutions {
            Some(solutions) => solutions.get_or_solve(case, machine, agenda),
            None => Arc::new(Exact::solve(case, machine, agenda)),
        }
    }
}
