//! One case, from its machine to its figures. `plan.rs` says which method gives which figure.

use super::fights::{self, PrecisionStep};
use super::figures::{self, EngineResults, FigureRequest};
use super::notes;
use super::shared_luck;
use super::solution_cache::SolutionCache;
use super::solver::{SolvedCase, Solver};
use crate::battle::BuiltCase;
use crate::case::Case;
use crate::common::budget::Budget;
use crate::common::error::Result;
use crate::common::parallel;
use crate::dice::{Enumerator, Halt};
use crate::figures::CaseFigures;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::plan;
use crate::request::{Engine, Precision};
use crate::simulate::{self, Callbacks, DeathSample, LagSums, SampleRequest, Tally};

pub(crate) struct Job<'a> {
    pub engine: Engine,
    pub(super) limits: WorkLimits,
    pub wanted: FigureRequest<'a>,
    /// With the first metric under `show`.
    pub precision: Option<(Precision, Option<Metric>)>,
    pub solutions: Option<&'a SolutionCache>,
    pub callbacks: Callbacks<'a>,
    pub warn: Warn<'a>,
}

/// The work that a case may take. A search first asks with less than a run does.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkLimits {
    /// For each exact figure. With 0, the case is only simulated.
    pub exact: u64,
    pub machine: Budget,
    /// For a simulation whose size nobody chose.
    pub simulation: f64,
}

impl WorkLimits {
    pub const USUAL: Self = Self { exact: plan::EXACT, machine: Enumerator::WORK, simulation: plan::SIMULATION };
    pub const QUICK: Self = Self {
        exact: plan::EXACT / 50,
        machine: Budget(Enumerator::WORK.0 / 50),
        simulation: plan::SIMULATION / 100.0,
    };

    /// For each of so many cases.
    pub fn rough(cases: usize) -> Self {
        Self { exact: 0, simulation: plan::ROUGH_SIMULATION / cases.max(1) as f64, ..Self::QUICK }
    }
}

/// Is told at once what makes a run slow, since its notes come only at its end.
pub(crate) type Warn<'a> = &'a (dyn Fn(&str) + Sync);

/// How a case is to be simulated.
struct Simulation<'a> {
    /// Without one, its attacks throw real dice.
    machine: Option<&'a Machine>,
    /// Why it has none.
    reason: Option<&'a String>,
    /// Of one fight, where that is more than the kernel's.
    work: f64,
}

#[derive(Default)]
struct Played {
    tally: Option<Tally>,
    sample: Option<DeathSample>,
    pairs: Option<LagSums>,
}

impl Job<'_> {
    pub fn new(engine: Engine) -> Self {
        let (wanted, callbacks) = (FigureRequest::default(), Callbacks::NONE);
        Self { engine, limits: WorkLimits::USUAL, wanted, precision: None, solutions: None, callbacks, warn: &|_| {} }
    }

    pub fn figures(&self, case: &mut BuiltCase) -> Result<CaseFigures> {
        self.callbacks.check_cancelled()?;
        match case {
            BuiltCase::OneWay(case) => self.one_way_figures(case),
            BuiltCase::Battle(battle) => self.battle_figures(battle),
        }
    }

    fn one_way_figures(&self, case: &mut Case) -> Result<CaseFigures> {
        let built = self.machine(case)?;
        let (machine, simulation) = (built.as_ref().ok(), self.simulation(case, &built)?);
        let precision = self.precision.filter(|_| simulation.is_some());
        let work = simulation.as_ref().map_or(0.0, |own| own.work);
        let mut length_note;
        (case.fights, length_note) =
            fights::choose(case.fights, case.fights_are_given, precision, work, self.limits.simulation);

        let solver = self.solver();
        let play = |case: &Case| simulation.as_ref().map_or(Ok(Played::default()), |own| self.play(case, own));
        let (played, solved) = parallel::join(|| play(case), || solver.solve(case, machine));
        let mut played = played?;
        let mut figures = figures::gather(case, found(&played, &solved), self.wanted);
        while let Some(precision) = precision {
            match fights::for_precision(precision, &figures, Some((case, played.sample.as_ref()))) {
                PrecisionStep::Play(fights) => case.fights = fights,
                PrecisionStep::Stop(note) => {
                    length_note = note;
                    break;
                }
            }
            played = play(case)?;
            figures = figures::gather(case, found(&played, &solved), self.wanted);
        }

        let mut notes = notes::on_the_attacks(case, &built);
        notes.extend(length_note);
        if let Some(machine) = machine.filter(|_| !self.wanted.only) {
            notes.extend(notes::unsolved(case, machine, &solver.request(case), &solved.fight, self.engine));
        }
        notes.extend(notes::on_the_figures(case, found(&played, &solved), &figures, self.wanted, machine.is_some()));
        figures.notes = notes;
        if let Some(details) = figures.details.as_mut().filter(|_| self.wanted.featured) {
            shared_luck::mark_most_moved(case, &mut details.attackers, self.limits.machine);
            if simulation.is_some() {
                details.samples = simulate::sample_fights(case)?;
            }
        }
        Ok(figures)
    }

    /// The machine, or the note that says why there is none.
    fn machine(&self, case: &Case) -> Result<Result<Machine, String>> {
        match Machine::reaching(case, case.attacks, self.limits.machine) {
            Ok(machine) => Ok(Ok(machine)),
            Err(Halt::Failed(error)) => Err(error.note(format!("in {}", case.name))),
            // Whatever real dice cannot play either is refused on every engine.
            Err(halt) => simulate::dry_run(case).map(|()| Err(notes::no_machine(&halt, case, self.engine))),
        }
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        // A search solves dozens of cases for one answer.
        let is_alone = self.engine == Engine::Exact && !self.wanted.only;
        let work = self.limits.exact * if is_alone { plan::EXACT_ALONE_FACTOR } else { 1 };
        Solver { wanted: self.wanted, work, cache: self.solutions }
    }

    fn simulation<'a>(&self, case: &Case, built: &'a Result<Machine, String>) -> Result<Option<Simulation<'a>>> {
        if self.engine == Engine::Exact {
            return Ok(None);
        }
        let mut work = if built.is_ok() { 0.0 } else { simulate::work_of_an_attack(case)? * case.attacks as f64 };
        if !self.wanted.lags().is_empty() {
            // Autocorrelations have fights of their own, which the kernel cannot play.
            work += work.max(plan::ATTACK_FROM_TABLES * case.attacks as f64);
        }
        let machine = built.as_ref().ok().filter(|_| self.engine == Engine::Auto);
        Ok(Some(Simulation { machine, reason: built.as_ref().err(), work }))
    }

    fn play(&self, case: &Case, simulation: &Simulation<'_>) -> Result<Played> {
        let &Simulation { machine, reason, work } = simulation;
        if let Some(time) = fights::duration(work * case.fights as f64, parallel::threads()) {
            let reason = reason.map_or("Its fights are played one attack at a time.", String::as_str);
            (self.warn)(&format!("case {} will take about {time}. {reason}", case.name.number));
        }
        let totals = self.wanted.has(case, Measure::DamagePerFight);
        let tally = match machine {
            Some(machine) => simulate::on_machine(case, machine, totals, self.callbacks)?,
            None => simulate::on_dice(case, totals, self.callbacks)?,
        };
        let some_survive = case.defenders.is_some() && tally.measure(Measure::AttacksToKill).total() < case.fights;
        let sample = match self.sample_request(case).filter(|_| some_survive) {
            Some(request) => simulate::to_the_death(case, machine, request, self.callbacks)?,
            None => None,
        };
        let lags = self.wanted.lags();
        let pairs = (!lags.is_empty()).then(|| simulate::lagged_pairs(case, machine, &lags, self.callbacks));
        Ok(Played { tally: Some(tally), sample, pairs: pairs.transpose()? })
    }

    /// For the fights that go on past the end, if any figure needs them.
    fn sample_request(&self, case: &Case) -> Option<SampleRequest> {
        let latest_asked = self.wanted.latest_attack_asked(case).unwrap_or(0);
        let has_no_bound = |metric: &Metric| metric.is_to_the_death() && !metric.is_chance();
        let is_named = latest_asked > 0 || self.wanted.metrics.iter().any(has_no_bound);
        let (most_fights, most_attacks, most_work) = match is_named {
            true if self.precision.is_some() => (case.fights, u64::MAX, plan::SIMULATION * plan::PRECISION_FACTOR),
            true if case.fights_are_given => (case.fights, u64::MAX, plan::SIMULATION),
            true => (case.fights, plan::NAMED_SAMPLE_ATTACKS, self.limits.simulation),
            false if self.wanted.only => return None,
            false => {
                ((case.fights / 10).max(case.fights.min(100)), plan::UNASKED_SAMPLE_ATTACKS, plan::UNASKED_SAMPLE_WORK)
            }
        };
        Some(SampleRequest { most_fights, most_attacks, most_work, latest_asked })
    }
}

fn found<'a>(played: &'a Played, solved: &'a SolvedCase) -> EngineResults<'a> {
    EngineResults { tally: played.tally.as_ref(), sample: played.sample.as_ref(), pairs: played.pairs.as_ref(), solved }
}
