//! What happens within a battle of several units: how long it takes, who dies, and who does the damage.

use super::battles::{self, CLEAR, MOST_LUCKS, points};
use super::comparison::CaseComparison;
use super::finding::Finding;
use crate::common::number::{counted, grouped};
use crate::figures::words::{capitalised, chance, quoted};
use crate::figures::{CaseFigures, FEW_UNITS, Results, UnitGroup, UnitMetric};
use crate::metric::{Measure, Metric};
use crate::model::label::Dimension;
use crate::model::side::Side;
use crate::report::cases::{Cases, baseline, by_sweep_point, evenly_spaced, examples, without};

/// How many battles get a finding of their own.
const MOST_SETTINGS: usize = 4;
/// How many units a sentence names.
const MOST_NAMED: usize = 5;

pub(super) fn findings(results: &Results) -> Vec<Finding> {
    let mut cases = examples(results);
    cases.retain(|case| case.has_several_units() && case.knows(Metric::WinChance));
    let names = without(&results.varying(&Cases::from_iter(&results.cases)), &[Dimension::Luck]);
    let finding = |lucks: &&[&CaseFigures]| {
        let subject = results.case_name(lucks[0], &names);
        let is_of_a_sweep = lucks[0].point.iter().any(Option::is_some) && lucks.len() > 1;
        // Of a sweep, the first finding has only the mean of what each luck does.
        let of_wins = if is_of_a_sweep { battles::luck(results, lucks) } else { Vec::new() };
        Finding { subject, sentences: [sentences(results, lucks), of_wins, changes_by_luck(lucks)].concat() }
    };
    evenly_spaced(&by_sweep_point(&cases), MOST_SETTINGS).map(finding).collect()
}

fn sentences(results: &Results, lucks: &[&CaseFigures]) -> Vec<String> {
    let (all, case) = (CaseComparison::new(results, lucks), lucks[baseline(lucks)]);
    let (size, deaths) = (case.side_sizes[Side::Attacker] as u64, Measure::AttackerDeaths);
    let losses = [("At least one attacker dies", 1), ("Every attacker dies", size)];
    let of_losses = |(event, least): (&str, u64)| {
        all.how_often(event, " of battles", |case| case.figure(Metric::AtLeast(deaths, least)))
    };
    let mut sentences = Vec::from_iter(losses.into_iter().filter(|_| size > 1).filter_map(of_losses));

    let of_sides = Side::BOTH.into_iter().filter(|side| case.side_sizes[*side] > 1);
    let of_units = of_sides.flat_map(|side| [who_dies(case, side), who_deals(case, side)]);
    let mut details = Vec::from_iter([length(case)].into_iter().chain(of_units).flatten());
    if let Some(first) = details.first_mut().filter(|_| lucks.len() > 1) {
        *first = format!("under {}, {first}", case.luck);
    }
    sentences.extend(details.iter().map(|sentence| capitalised(sentence)));
    sentences
}

fn length(case: &CaseFigures) -> Option<String> {
    let [short, long] =
        [5, 95].map(|share| case.figure(Metric::Percentile(Measure::Rounds, share * Metric::PERCENT)).best());
    let (short, long) = (short? as u64, long? as u64);
    let range = if short == long { String::new() } else { format!("{} to ", grouped(short)) };
    Some(format!("at least nine battles in ten last {range}{}.", counted(long, "round")))
}

/// By name, unless none has a name and they are few enough to be told apart.
fn groups(case: &CaseFigures, side: Side) -> Vec<UnitGroup<'_>> {
    let by_name = case.unit_groups(side, 1);
    let has_names = by_name.iter().any(|group| group.units[0].name.is_some());
    if has_names { by_name } else { case.unit_groups(side, FEW_UNITS) }
}

/// `“Knight”`, or `each “Goblin”`.
fn each(group: &UnitGroup<'_>) -> String {
    format!("{}“{}”", if group.units.len() > 1 { "each " } else { "" }, group.name)
}

/// What stands before the name of several that are taken together: `3 × `.
fn all_of(group: &UnitGroup<'_>) -> String {
    if group.units.len() > 1 { format!("{} × ", grouped(group.units.len())) } else { String::new() }
}

/// The clauses from the highest figure down. Of many, the lowest is kept too.
fn ranked(mut clauses: Vec<(f64, String)>) -> Option<String> {
    clauses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut clauses = Vec::from_iter(clauses.into_iter().map(|(_, clause)| clause));
    if clauses.len() > MOST_NAMED + 1 {
        let middle = MOST_NAMED - 1..clauses.len() - 1;
        clauses.splice(middle.clone(), [format!("{} more", grouped(middle.len()))]);
    }
    (!clauses.is_empty()).then(|| clauses.join(", "))
}

fn who_dies(case: &CaseFigures, side: Side) -> Option<String> {
    let clause = |group: &UnitGroup| {
        let figure = group.mean(UnitMetric::DeathChance);
        Some((figure.best()?, format!("{} {}", each(group), quoted(Metric::DeathChance, figure)?)))
    };
    Some(format!(
        "chances of death among the {side}s: {}.",
        ranked(groups(case, side).iter().filter_map(clause).collect())?
    ))
}

fn who_deals(case: &CaseFigures, side: Side) -> Option<String> {
    let groups = groups(case, side);
    let dealt = |group: &UnitGroup| Some(group.mean(UnitMetric::DamageDealt).best()? * group.units.len() as f64);
    let total = groups.iter().map(dealt).sum::<Option<f64>>().filter(|total| *total > 0.0 && groups.len() > 1)?;
    let clause = |group: &UnitGroup| {
        let share = dealt(group)? / total;
        Some((share, format!("{}“{}” {}", all_of(group), group.name, chance(share, 0))))
    };
    let about = if groups[0].mean(UnitMetric::DamageDealt).exact.is_some() { "" } else { ", by simulation" };
    Some(format!("shares of the {side}s' damage{about}: {}.", ranked(groups.iter().filter_map(clause).collect())?))
}

/// For each luck, the unit of a side of several whose chance of death it changes most, if clearly and by a point.
fn changes_by_luck(lucks: &[&CaseFigures]) -> Vec<String> {
    const LEAST_CHANGE: f64 = 0.01;
    let (base, metric) = (lucks[baseline(lucks)], UnitMetric::DeathChance);
    let sentence = |case: &&CaseFigures| {
        let sides = Side::BOTH.into_iter().filter(|side| case.side_sizes[*side] > 1);
        let pairs = sides.flat_map(|side| groups(base, side).into_iter().zip(groups(case, side)));
        let changes = pairs.filter_map(|(before, after)| {
            let change = after.mean(metric).best()? - before.mean(metric).best()?;
            // One more standard error, since this is the largest of several changes.
            let noise = (CLEAR + 1.0) * libm::hypot(before.error(metric)?, after.error(metric)?);
            (change.abs() >= noise.max(LEAST_CHANGE)).then_some((change, after))
        });
        let (change, group) = changes.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
        let (way, now) = (if change > 0.0 { "up" } else { "down" }, quoted(Metric::DeathChance, group.mean(metric))?);
        Some(format!(
            "The chance of death that {} changes most is that of {}: {way} {}, to {now}.",
            case.luck,
            each(&group),
            points(change)
        ))
    };
    lucks.iter().take(MOST_LUCKS).filter_map(sentence).collect()
}
