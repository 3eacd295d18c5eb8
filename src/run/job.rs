//! One case, from its machine to its figures.

use std::sync::Arc;

use super::figures::{self, Wanted};
use super::solutions::Solutions;
use crate::budget::Budget;
use crate::case::Case;
use crate::dice::Halt;
use crate::error::Result;
use crate::exact::Exact;
use crate::figures::CaseFigures;
use crate::input::listed;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::number::counted;
use crate::parallel;
use crate::request::Engine;
use crate::simulate::{self, Watch};

pub(super) struct Job<'a> {
    pub engine: Engine,
    pub wanted: Wanted<'a>,
    /// The one metric to solve for, if the others are not needed.
    pub only: Option<Metric>,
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
/// So many attacks of a script on real dice take seconds.
const WORTH_A_WARNING: u64 = 1_000_000;

impl<'a> Job<'a> {
    pub fn new(engine: Engine) -> Self {
        Self { engine, wanted: Wanted::default(), only: None, solutions: None, watch: Watch::NOBODY, warn: &|_| {} }
    }

    pub fn figures(&self, case: &Case) -> Result<CaseFigures> {
        self.watch.go_on()?;
        let (machine, fallback) = match Machine::of(case) {
            Ok(machine) => (Some(machine), None),
            Err(Halt::Failed(error)) => return Err(error.note(format!("in {}", case.name))),
            Err(halt) => {
                // Whatever real dice cannot play either is refused on every engine.
                simulate::rehearse(case)?;
                let note = self.fallback_note(&halt, case);
                if self.engine != Engine::Exact && case.fights * case.attacks >= WORTH_A_WARNING {
                    (self.warn)(&format!("case {} will be slow. {note}", case.name.number));
                }
                (None, Some(note))
            }
        };
        let (tally, exact) = parallel::join(
            || match (self.engine, &machine) {
                (Engine::Exact, _) => Ok(None),
                (Engine::Auto, Some(machine)) => simulate::on_machine(case, machine, self.watch).map(Some),
                _ => simulate::on_dice(case, self.watch).map(Some),
            },
            || machine.as_ref().map(|machine| self.solve(case, machine)).unwrap_or_default(),
        );
        let tally = tally?;

        let mut notes = case.workings.notes.clone();
        notes.extend(case.rule.afterthoughts());
        notes.extend(fallback.or_else(|| self.skipped_note(case, machine.as_ref()?, &exact)));
        let mut figures = figures::gather(case, tally.as_ref(), &exact, self.wanted);
        figures.notes = notes;
        figures.unread = case.rule.unread();
        if let Some(details) = figures.details.as_mut().filter(|_| self.wanted.featured && tally.is_some()) {
            details.samples = simulate::sample_fights(case)?;
        }
        Ok(figures)
    }

    fn solve(&self, case: &Case, machine: &Machine) -> Arc<Exact> {
        // A search solves dozens of cases for one answer.
        let is_alone = self.engine == Engine::Exact && self.only.is_none();
        let budget = Budget(EXACT_WORK * if is_alone { EXACT_ALONE } else { 1 });
        let solve = || Exact::solve(case, machine, budget, self.only);
        self.solutions.map_or_else(|| Arc::new(solve()), |solutions| solutions.get_or_solve(case, machine, solve))
    }

    fn fallback_note(&self, halt: &Halt, case: &Case) -> String {
        let result = match self.engine {
            Engine::Exact => "There are no exact figures",
            _ => "Played on real dice, with no exact figures",
        };
        let cause = match halt {
            Halt::States if case.scripted => {
                "the case has too many states. Cap what `this` remembers, as in min(this.misses + 1, 10), \
                 or choose a luck with a smaller state."
            }
            Halt::States => {
                "the case has too many states. Shorter fights, or a smaller bag or fewer steps, have fewer."
            }
            _ => {
                "the rule has too many branches. Throw dice together, as in roll(dice(\"40d6\")), compare them with \
                 at_least(a, b), and write exploding dice with successes(dice, sides, target, again)."
            }
        };
        format!("{result}: {cause}")
    }

    fn skipped_note(&self, case: &Case, machine: &Machine, exact: &Exact) -> Option<String> {
        let wanted = |measure: &Measure| *measure != Measure::AttacksToKill || case.survival.is_some();
        let measures =
            Measure::ALL.into_iter().filter(wanted).map(|measure| (measure.name(), exact.measure(measure).is_some()));
        let others = [
            ("rates", exact.rates.is_some()),
            ("timeline", exact.timeline.is_some()),
            ("shutout_chance", exact.shutouts.is_some()),
        ];
        let skipped: Vec<&str> = measures.chain(others).filter(|(_, solved)| !solved).map(|(name, _)| name).collect();
        if skipped.is_empty() || self.only.is_some() {
            return None;
        }
        let mut remedy = "Shorter fights cost less".to_owned();
        remedy.extend(
            skipped.contains(&Measure::AttacksToKill.name()).then_some(", as do smaller numbers for health and damage"),
        );
        remedy.extend((self.engine != Engine::Exact).then_some(", and --engine exact allows ten times the work"));
        let (states, attacks) = (counted(machine.states() as u64, "state"), counted(case.attacks, "attack"));
        Some(format!("No exact {}: too much work for {states} over {attacks}. {remedy}.", listed(&skipped, "or")))
    }
}
