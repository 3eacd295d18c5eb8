//! The notes that say why a figure is missing, and what would bring it back.

use indexmap::IndexSet;

use super::distribution::is_too_long;
use super::figures::{EngineResults, FigureRequest};
use crate::case::Case;
use crate::common::limits;
use crate::common::number::{counted, grouped};
use crate::dice::Halt;
use crate::exact::{ExactRequest, Solution};
use crate::figures::{CaseFigures, Figure, FigureRow, Missing};
use crate::input::listed;
use crate::machine::Machine;
use crate::metric::{Measure, Metric};
use crate::request::Engine;

pub(super) fn no_machine(halt: &Halt, case: &Case, engine: Engine) -> String {
    const FEWER_THROWS: &str = "Throw dice together, as in roll(dice(\"40d6\")) or pool(5, d(6)), compare them with \
        at_least(a, b), and reroll with such as dice(\"d6rr<=2\") or successes(dice, sides, target, again).";
    let result = match engine {
        Engine::Exact => "There are no exact figures",
        _ => "Played on real dice, with no exact figures",
    };
    let mut fewer_states = case.rule.state_advice();
    fewer_states.extend(case.lucks().filter_map(|luck| luck.state_advice()));
    fewer_states.dedup();
    fewer_states.push("Shorter fights reach fewer.");
    let (states, fewer_states) = (grouped(Machine::MOST_STATES), fewer_states.join(" "));
    match halt {
        Halt::States => format!("{result}: the case has too many states, more than {states}. {fewer_states}"),
        Halt::Moves => format!("{result}: the case's states have too many branches in all. {fewer_states}"),
        Halt::Branches | Halt::Failed(_) => format!("{result}: the rule has too many branches. {FEWER_THROWS}"),
    }
}

/// On the rule, the lucks and the machine. `built` is the machine, or why there is none.
pub(super) fn on_the_attacks(case: &Case, built: &Result<Machine, String>) -> Vec<String> {
    let mut notes = [case.derivation.notes.clone(), case.runtime_notes()].concat();
    match built {
        Ok(machine) => notes.extend(idle_lucks(case).chain(no_harm(case, machine))),
        Err(why) => notes.push(why.clone()),
    }
    notes
}

/// On the figures that are missing or rough. `has_machine` is false where another note says why none is exact.
pub(super) fn on_the_figures(
    case: &Case,
    found: EngineResults<'_>,
    figures: &CaseFigures,
    wanted: FigureRequest<'_>,
    has_machine: bool,
) -> Vec<String> {
    let mut notes = too_long(found, wanted.has(case, Measure::DamagePerFight));
    let is_coarse = found.solved.fight.measure(Measure::AttacksToKill).is_some_and(|attack| attack.is_coarse);
    if is_coarse {
        notes.push(COARSE.to_owned());
    }
    for metric in IndexSet::<&Metric>::from_iter(wanted.metrics.iter().filter(|metric| metric.is_to_the_death())) {
        let Some(FigureRow { figure: Figure { exact: None, simulated }, missing: Some(why), .. }) =
            figures.row(*metric)
        else {
            continue;
        };
        match (simulated, why) {
            (Some(_), _) if !has_machine => {}
            (Some(_), _) => notes.push(format!("No exact {metric}: {why}.")),
            (None, Missing::TooMuchWork) => {
                notes.push(format!("No {metric}: the kill is too far off to work out or to play."))
            }
            (None, _) => notes.push(format!("No {metric}: {why}.")),
        }
    }
    notes
}

pub(super) const COARSE: &str = "At this much health, an exact chance of death is right to within 1e-10, and a smaller one only \
    shows that it is so small.";

/// Only a case whose machine was built has made every check that it can.
fn idle_lucks(case: &Case) -> impl Iterator<Item = String> {
    let on_hits = Some(&case.luck).zip(Some(("luck", "each of its checks is certain to pass, or to fail")));
    let on_crits = case.crit_luck.as_ref().zip(Some(("crit_luck", "it is never in doubt whether a hit is a crit")));
    let idle = on_hits.into_iter().chain(on_crits).filter(|(luck, _)| luck.is_idle());
    idle.map(move |(luck, (key, why))| format!("The {key} {} changes nothing here: {why}.", luck.label))
}

fn no_harm(case: &Case, machine: &Machine) -> Option<String> {
    (case.defenders.is_some() && machine.blows.is_empty())
        .then(|| "Nothing can hurt the defender: no attack of a fight deals any damage.".to_owned())
}

pub(super) fn unsolved(
    case: &Case,
    machine: &Machine,
    request: &ExactRequest,
    exact: &Solution,
    engine: Engine,
) -> Option<String> {
    let measures = request.measures.iter().map(|measure| (measure.name(), exact.measure(*measure).is_some()));
    let others = [
        ("rates", exact.rates.is_some()),
        ("mean_damage", exact.rates.as_ref().is_none_or(|rates| rates.mean_damage.is_some())),
        ("timeline", exact.timeline.is_some()),
        ("shutout_chance", exact.shutouts.is_some()),
    ];
    let skipped: Vec<&str> = measures.chain(others).filter(|(_, solved)| !solved).map(|(name, _)| name).collect();
    if skipped.is_empty() {
        return None;
    }
    let of_damage = |measure: &Measure| !measure.needs().is_empty() && exact.measure(*measure).is_none();
    let lacks_damage = request.measures.iter().any(of_damage) || !others[1].1;
    let mut remedy = String::from(match (lacks_damage, case.attacks) {
        (true, 1) => "Smaller numbers for health and damage cost less",
        (true, _) => "Shorter fights cost less, as do smaller numbers for health and damage",
        (false, _) => "Shorter fights cost less",
    });
    remedy.extend((engine != Engine::Exact).then_some(", and --engine exact allows ten times the work"));
    let (states, attacks) = (counted(machine.states() as u64, "state"), counted(case.attacks, "attack"));
    Some(format!("No exact {}: too much work or memory for {states} over {attacks}. {remedy}.", listed(&skipped, "or")))
}

/// `totals` says whether each fight's damage was asked for.
fn too_long(EngineResults { tally, solved, .. }: EngineResults<'_>, totals: bool) -> Vec<String> {
    let most = || grouped(limits::DISTRIBUTION_ROWS);
    let long = Measure::ALL
        .into_iter()
        .filter(|measure| solved.fight.measure(*measure).is_some_and(|exact| is_too_long(*measure, exact)));
    let unlisted = long.map(|measure| {
        format!(
            "The exact shares of {} would take over {} rows, so its table and chart lack them.",
            measure.name(),
            most()
        )
    });
    let uncounted = tally.filter(|tally| totals && !tally.totals).map(|_| {
        format!(
            "No simulated damage_per_fight: it takes over {} values, or some past 9e18. Count damage in larger units.",
            most()
        )
    });
    unlisted.chain(uncounted).collect()
}
