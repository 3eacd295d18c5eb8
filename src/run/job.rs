//! One case, from its machine to its figures.

use std::sync::Arc;

use super::duel::DuelFound;
use super::figures::{self, Found, Wanted};
use super::shortfall;
use super::solutions::Solutions;
use crate::budget::Budget;
use crate::case::{Case, Duel};
use crate::dice::Halt;
use crate::error::Result;
use crate::exact::{Agenda, DuelOdds, Exact};
use crate::figures::CaseFigures;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::parallel;
use crate::request::Engine;
use crate::side::Side;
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
        let (machine, fallback) = self.machine(case)?;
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
        let duel = case.duel.as_ref().map(|duel| self.duel(case, duel, machine.as_ref(), &exact, &agenda));
        let duel = &duel.transpose()?.unwrap_or_default();
        let found = Found { tally: tally.as_ref(), exact: &exact, lifetime, duel };

        let mut figures = figures::gather(case, found, self.wanted);
        figures.notes =
            [case.workings.notes.clone(), case.afterthoughts(&case.unread_stats()), Vec::from_iter(fallback)].concat();
        if let Some(machine) = &machine {
            figures.notes.extend(shortfall::idle_lucks(case));
            figures.notes.extend(shortfall::no_harm(case, machine).into_iter().chain(shortfall::coarse(&exact)));
            figures.notes.extend(
                shortfall::unsolved(case, machine, &agenda, &exact, self.engine).filter(|_| self.only.is_none()),
            );
        }
        figures.notes.extend(shortfall::too_long(found, totals));
        for note in duel.notes.iter().filter(|note| !figures.notes.contains(note)).collect::<Vec<_>>() {
            figures.notes.push(format!("When the defender attacks: {note}"));
        }
        figures.notes.extend(shortfall::of_duel(&figures, machine.is_some() && self.only.is_none(), |measure| {
            self.wanted.has(case, measure)
        }));
        if self.asks_for_lifetime() && case.survival.is_some() {
            figures.notes.extend(shortfall::no_mean_to_kill(lifetime, &figures));
        }
        if let Some(details) = figures.details.as_mut().filter(|_| self.wanted.featured && tally.is_some()) {
            details.samples = simulate::sample_fights(case)?;
        }
        Ok(figures)
    }

    /// The machine, or the note that says why there is none.
    fn machine(&self, case: &Case) -> Result<(Option<Machine>, Option<String>)> {
        match Machine::of(case) {
            Ok(machine) => Ok((Some(machine), None)),
            Err(Halt::Failed(error)) => Err(error.note(format!("in {}", case.name))),
            Err(halt) => {
                // Whatever real dice cannot play either is refused on every engine.
                simulate::rehearse(case)?;
                let note = shortfall::no_machine(&halt, case, self.engine);
                if self.engine != Engine::Exact && case.fights * case.attacks >= WORTH_A_WARNING {
                    (self.warn)(&format!("case {} will be slow. {note}", case.name.number));
                }
                Ok((None, Some(note)))
            }
        }
    }

    /// Solves the defender's attacks alone, puts the two directions together, and plays the duels.
    fn duel(
        &self,
        case: &Case,
        duel: &Duel,
        machine: Option<&Machine>,
        exact: &Exact,
        agenda: &Agenda,
    ) -> Result<DuelFound> {
        let (back, fallback) = self.machine(&duel.back)?;
        let (cases, machines) = ([case, &duel.back], [machine, back.as_ref()]);
        let healths = Measure::HEALTHS.map(|measure| self.wanted.has(case, measure));
        let kills = vec![Measure::AttacksToKill];
        let agenda =
            Agenda { measures: kills.clone(), far_tails: kills, details: false, work: agenda.work, lifetime: None };
        let (tally, (odds, healths, coarse)) = parallel::join(
            || {
                let machines = machines.map(|machine| machine.filter(|_| self.engine == Engine::Auto));
                (self.engine != Engine::Exact).then(|| simulate::duels(case, duel, machines, healths, self.watch))
            },
            || {
                let answer = back.as_ref().map(|back| self.solve(&duel.back, back, &agenda)).unwrap_or_default();
                let kills = exact.measure(Measure::AttacksToKill).zip(answer.measure(Measure::AttacksToKill));
                let odds = kills.map(|kills| DuelOdds::new(duel.turns, kills.into()));
                let health = |side: Side| {
                    let (odds, against) = (odds.as_ref().filter(|_| healths[side])?, side.other());
                    odds.health(side, cases[against], machines[against]?, Budget(4 * agenda.work)).map(Arc::new)
                };
                let healths = Side::BOTH.map(health);
                (odds, healths, shortfall::coarse(&answer))
            },
        );
        let mut notes =
            [duel.back.workings.notes.clone(), duel.back.afterthoughts(&[]), Vec::from_iter(fallback.or(coarse))]
                .concat();
        notes.extend(back.iter().flat_map(|_| shortfall::idle_lucks(&duel.back)));
        notes.extend(back.filter(|back| back.blows.is_empty()).map(|_| "Nothing can hurt the attacker.".to_owned()));
        Ok(DuelFound { tally: tally.transpose()?, odds, healths, notes })
    }

    fn asks_for_lifetime(&self) -> bool {
        self.wanted.metrics.iter().any(|metric| metric.outlasts_fight())
    }

    fn agenda(&self, case: &Case) -> Agenda {
        // A search solves dozens of cases for one answer.
        let is_alone = self.engine == Engine::Exact && self.only.is_none();
        let work = EXACT_WORK * if is_alone { EXACT_ALONE } else { 1 };
        // A duel rests on the attack that kills, however unlikely.
        let for_duel = case.duel.as_ref().map(|_| Measure::AttacksToKill);
        let is_needed = |measure: Measure| {
            !measure.is_of_duels()
                && (for_duel == Some(measure) || self.only.is_none_or(|metric| metric.measure() == Some(measure)))
        };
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
            far_tails: tails.filter_map(|metric| metric.measure()).chain(for_duel).collect(),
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
