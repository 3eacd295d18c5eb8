//! Counts and exact chances, set side by side as a case's figures.

use super::moments::{mean, variance};
use super::{distribution, interval};
use crate::case::Case;
use crate::exact::{Exact, Expected};
use crate::figures::{AttackerRow, CaseFigures, Details, Figure, OutcomeRow};
use crate::label::SweepColumn;
use crate::metric::{Measure, Metric};
use crate::outcome::{Landing, Outcome};
use crate::simulate::Tally;

/// What a case's figures should hold besides the usual.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted<'a> {
    pub columns: &'a [SweepColumn],
    /// The metrics to keep besides the summary's.
    pub metrics: &'a [Metric],
    pub featured: bool,
}

pub(super) fn gather(case: &Case, tally: Option<&Tally>, exact: &Exact, wanted: Wanted<'_>) -> CaseFigures {
    let figure = |metric: Metric| {
        let measurable = case.survival.is_some() || !metric.needs_health();
        let simulated = tally.filter(|_| measurable).and_then(|tally| simulated(metric, case, tally));
        (metric, Figure { simulated, exact: solved(metric, exact) })
    };
    let deaths = tally.filter(|_| case.survival.is_some()).map(|tally| tally.measure(Measure::AttacksToKill).total());
    let mut figures = CaseFigures {
        number: case.name.number,
        matchup: case.name.matchup.clone(),
        luck: case.name.luck.clone(),
        rules: case.rules.clone(),
        edition: case.edition,
        fights: case.fights,
        attacks: case.attacks,
        point: wanted.columns.iter().map(|column| case.name.label(&column.name).cloned()).collect(),
        hit_rate_interval: tally.map(|tally| interval::of_hit_rate(tally.measure(Measure::HitsPerFight), case.attacks)),
        death_chance_interval: deaths.map(|deaths| interval::of_share(deaths, case.fights)),
        notes: Vec::new(),
        unread: Vec::new(),
        details: Some(Box::new(details(case, tally, exact))),
        luck_kind: case.luck_kind.place(),
        featured: wanted.featured,
        metrics: Metric::SUMMARY.map(figure).into(),
    };
    for metric in wanted.metrics.iter().filter(|metric| !Metric::SUMMARY.contains(metric)) {
        figures.metrics.push((*metric, figures.figure(*metric)));
    }
    figures
}

fn details(case: &Case, tally: Option<&Tally>, exact: &Exact) -> Details {
    let outcome_row = |outcome: Outcome| {
        let count = tally.map(|tally| tally.outcomes[outcome as usize]);
        let simulated = count.map(|count| count as f64 / (case.fights * case.attacks) as f64);
        let share = Figure { simulated, exact: exact.rates.as_ref().map(|rates| rates.outcomes[outcome as usize]) };
        (exact.possible[outcome as usize] || count > Some(0)).then_some(OutcomeRow { outcome, count, share })
    };
    let attacker_row = |(attacker, name): (usize, &Option<String>)| AttackerRow {
        name: name.clone(),
        hit_rate: exact.rates.as_ref().and_then(|rates| rates.attacker_hit_rates[attacker]),
        shutout_chance: exact.shutouts.as_ref().map(|shutouts| shutouts[attacker]),
    };
    let rows = |measure: Measure| {
        distribution::rows(measure, tally.map(|tally| tally.measure(measure)), exact.measure(measure), case.fights)
    };
    Details {
        outcomes: Outcome::ALL.into_iter().filter_map(outcome_row).collect(),
        derived: case.workings.derived.clone(),
        timeline: exact.timeline.clone().unwrap_or_default(),
        attackers: case.attackers.iter().enumerate().map(attacker_row).collect(),
        distributions: Measure::ALL.map(rows),
        streak_chances: Measure::LONGEST.map(|longest| exact.measure(longest).map(Expected::at_least)),
        samples: Vec::new(),
    }
}

fn simulated(metric: Metric, case: &Case, tally: &Tally) -> Option<f64> {
    let counts = |measure: Measure| tally.measure(measure).iter().map(|(value, count)| (value, count as f64));
    let share = |outcome: Outcome| tally.outcomes[outcome as usize] as f64 / (case.fights * case.attacks) as f64;
    let longest = |measure: Measure| counts(measure).last().map(|(value, _)| value as f64);
    match metric {
        Metric::HitRate => Some(mean(counts(Measure::HitsPerFight))? / case.attacks as f64),
        Metric::CritRate => Some(share(Outcome::Crit)),
        Metric::MeanHitStreak => mean(counts(Measure::HitStreak)),
        Metric::MeanMissStreak => mean(counts(Measure::MissStreak)),
        Metric::MaxHitStreak => longest(Measure::LongestHitStreak),
        Metric::MaxMissStreak => longest(Measure::LongestMissStreak),
        _ => of_distribution(metric, counts(metric.measure()?), case.fights as f64, 0.0),
    }
}

fn solved(metric: Metric, exact: &Exact) -> Option<f64> {
    // A chance this close to a half is a half.
    const ROUNDING: f64 = 1e-10;
    let rates = exact.rates.as_ref();
    let share = |outcome: Outcome| rates.map(|rates| rates.outcomes[outcome as usize]);
    match metric {
        Metric::HitRate => Some((share(Outcome::Hit)? + share(Outcome::Crit)?).min(1.0)),
        Metric::CritRate => share(Outcome::Crit),
        Metric::MeanHitStreak => rates?.mean_streaks[Landing::Hit],
        Metric::MeanMissStreak => rates?.mean_streaks[Landing::Miss],
        Metric::MaxPossibleHitStreak => exact.longest_possible[Landing::Hit].map(|length| length as f64),
        Metric::MaxPossibleMissStreak => exact.longest_possible[Landing::Miss].map(|length| length as f64),
        _ => of_distribution(metric, exact.measure(metric.measure()?)?.iter(), 1.0, ROUNDING),
    }
}

/// A metric of whole fights, from each value's weight out of `whole`.
fn of_distribution(
    metric: Metric,
    mut weights: impl Iterator<Item = (u64, f64)> + Clone,
    whole: f64,
    slack: f64,
) -> Option<f64> {
    let mut so_far = 0.0;
    match metric {
        Metric::HitsSd => Some(variance(weights)?.sqrt()),
        Metric::DeathChance => Some((weights.fold(0.0, |sum, (_, weight)| sum + weight) / whole).min(1.0)),
        Metric::MedianAttacksToKill => weights.find_map(|(value, weight)| {
            so_far += weight;
            (so_far >= whole / 2.0 - slack).then_some(value as f64)
        }),
        _ => mean(weights),
    }
}
