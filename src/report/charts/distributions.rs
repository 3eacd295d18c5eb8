//! Charts of distributions: shares, streak chances and survival.

use super::planner::ChartPlanner;
use super::series::{CaseSeries, ShownSeries};
use crate::common::number::{greatest_common_divisor, grouped};
use crate::figures::words::{ATTACKS, battle, capitalised};
use crate::figures::{CaseFigures, DistributionRow, Figure};
use crate::metric::{Measure, Metric, Unit};
use crate::model::outcome::Landing;
use crate::model::side::Side;
use crate::plot::{AxisScale, Chart, ChartBody, CurveKind, CurvePoint, Curves, Panel, Quantity};
use crate::report::cases::{STREAK_CHANCES, are_battles, longest_streak, rows};

/// More points than this make a curve no truer to the eye, only larger.
const MOST_POINTS: u64 = 200;
/// A linear scale cannot show a tail that holds less than this share of its distribution.
const TAIL: f64 = 1e-3;
/// Where log scales end, unless they are asked to go deeper: at one in a million.
const LOG_FLOOR: f64 = 1e-6;

/// Works on the simulated and the exact figures alike.
pub(super) fn zip_figures(a: Figure, b: Figure, operation: impl Fn(f64, f64) -> f64) -> Figure {
    let both = |a: Option<f64>, b: Option<f64>| Some(operation(a?, b?));
    Figure { simulated: both(a.simulated, b.simulated), exact: both(a.exact, b.exact) }
}

/// The sum of the shares of the values in `from..to`.
fn share(rows: &[DistributionRow], from: u64, to: u64) -> Figure {
    let Some(first) = rows.first() else { return Figure::default() };
    let [from, to] = [from, to].map(|value| rows.partition_point(|row| row.value < value));
    let zero = zip_figures(first.share, first.share, |_, _| 0.0);
    rows[from..to].iter().fold(zero, |sum, row| zip_figures(sum, row.share, |a, b| a + b))
}

/// The values that hold all of each distribution but its tails.
pub(super) fn likely_range(cases: &[&CaseFigures], measure: Measure, tail: f64) -> (u64, u64) {
    let ends = |case: &&CaseFigures| {
        let rows = rows(case, measure);
        let total = rows.first()?.at_least.best()?;
        let last_above = |share: f64| rows.iter().take_while(|row| row.at_least.best() >= Some(total * share)).last();
        let (first, last) = (last_above(1.0 - tail)?.value, last_above(tail)?.value);
        let deep = rare_values(case, measure).into_iter().filter(|(_, share)| *share >= tail);
        Some(deep.fold((first, last), |(first, last), (value, _)| (first.min(value), last.max(value))))
    };
    cases.iter().filter_map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 1))
}

/// The values that have no row, which a deep log scale still shows.
fn rare_values(case: &CaseFigures, measure: Measure) -> Vec<(u64, f64)> {
    let is_listed = rows(case, measure).first().is_some_and(|row| row.share.exact.is_some());
    case.featured().filter(|_| is_listed).map(|details| details.rare_values(measure)).unwrap_or_default()
}

/// No value of the measure is larger.
fn largest(case: &CaseFigures, measure: Measure) -> u64 {
    match measure {
        Measure::DamagePerFight => u64::MAX,
        Measure::AttackerDeaths => case.side_sizes[Side::Attacker] as u64,
        Measure::DefenderDeaths => case.side_sizes[Side::Defender] as u64,
        Measure::Kills | Measure::Rounds | Measure::AttackerHealth | Measure::DefenderHealth => {
            rows(case, measure).last().map_or(0, |row| row.value)
        }
        _ => case.attacks,
    }
}

/// What a measure's shares are of.
fn population(cases: &[&CaseFigures], measure: Measure) -> String {
    match measure.is_of_fights() && are_battles(cases) {
        true => format!("{}s", battle(cases)),
        false => measure.declaration().population.to_owned(),
    }
}

/// The largest unit that measures every value, so that no bin is empty merely because damage comes in tens.
fn divisor(cases: &[&CaseFigures], measure: Measure) -> u64 {
    cases.iter().flat_map(|case| rows(case, measure)).map(|row| row.value).fold(0, greatest_common_divisor).max(1)
}

/// The step that covers `first..=last` in few enough points.
fn stride((first, last): (u64, u64)) -> u64 {
    (last - first) / MOST_POINTS + 1
}

/// `first..=last` in few enough points, with both ends.
pub(super) fn sample_points((first, last): (u64, u64)) -> impl Iterator<Item = u64> {
    (first..last).step_by(stride((first, last)) as usize).chain([last])
}

impl ChartPlanner<'_> {
    fn log_floor(&self) -> f64 {
        self.appearance.y_range.map(|(low, _)| low).filter(|low| *low > 0.0).unwrap_or(LOG_FLOOR)
    }

    /// The values that `x_range` asks for, or else the usual ones.
    pub(super) fn asked_or(&self, usual: (u64, u64)) -> (u64, u64) {
        self.appearance.x_range.map_or(usual, |(low, high)| (low as u64, high.ceil() as u64))
    }

    pub(super) fn distribution(&self, selection: &ShownSeries, measure: Measure, at_least: bool, log: bool) -> Chart {
        let ([title, values], whole) = (measure.declaration().titles, population(&selection.cases(), measure));
        let tail = if log { self.log_floor() } else { TAIL };
        let divisor = if measure.is_in_points() { divisor(&selection.cases(), measure) } else { 1 };
        let stride_in = |panel: &Panel<&CaseSeries>| {
            stride(self.asked_or(likely_range(&panel.map(|series| series.cases[0]).items, measure, tail)))
        };
        let widest_stride = selection.panels.iter().map(stride_in).max().unwrap_or(1);
        let bin = if at_least { 1 } else { widest_stride.next_multiple_of(divisor) };
        let starts_at_one = [Measure::HitStreak, Measure::MissStreak, Measure::AttacksToKill, Measure::Rounds];
        let least = u64::from(starts_at_one.contains(&measure));
        let panels = selection.curves(|cases| {
            let (first, last) = likely_range(cases, measure, tail);
            let longest = cases.iter().map(|case| largest(case, measure)).max().unwrap_or(last);
            // A value to either side shows where the distribution ends.
            let (first, last) = self.asked_or((first.saturating_sub(bin), last.saturating_add(bin)));
            let (first, last) = ((first - first % divisor).max(least), last.min(longest));
            move |case: &CaseFigures| {
                let rare = rare_values(case, measure);
                let point =
                    |from: u64, to: u64, x: f64| CurvePoint::new(x, bin_share(case, measure, &rare, (from, to), log));
                if at_least {
                    return sample_points((first, last.max(first)))
                        .map(|from| point(from, u64::MAX, from as f64))
                        .collect();
                }
                let starts = (first..=last).step_by(bin as usize);
                starts
                    .map(|from| point(from, from.saturating_add(bin), from as f64 + (bin - divisor) as f64 / 2.0))
                    .collect()
            }
        });

        let bars = panels.iter().map(|panel| panel.items.iter().map(|curve| curve.points.len()).sum::<usize>());
        let bars_fit = bars.max() <= Some(if panels.len() > 1 || self.appearance.is_paper() { 40 } else { 96 });
        let kind = if bars_fit && !(log || at_least) { CurveKind::Bar } else { CurveKind::Line };
        let x = match (at_least, bin) {
            (true, _) => format!("{values}, at least"),
            (false, _) if bin == divisor => values.into(),
            (false, _) => format!("{values}, in bins of {}", grouped(bin)),
        };
        let scale = if log { AxisScale::Log(LOG_FLOOR) } else { AxisScale::Linear };
        let y = Quantity::new(format!("Share of {whole}"), Unit::Chance, scale);
        let x = Quantity::linear(x, Unit::Whole);
        let body = ChartBody::Curves(vec![Curves { x, y, kind, panels, shares_scale: self.facet.is_some() }]);
        self.chart(title, &selection.cases(), &selection.omissions, body)
    }

    pub(super) fn streak_chances(&self, selection: &ShownSeries, landing: Landing) -> Option<Chart> {
        let chance = STREAK_CHANCES[landing];
        let panels = selection.curves(|cases| {
            let longest = cases.iter().map(|case| longest_streak(case, landing, self.log_floor())).max().unwrap_or(0);
            // A little further, to show where a streak becomes impossible.
            let (first, last) = self.asked_or((1, longest.saturating_add(longest / 20 + 1).max(4)));
            move |case: &CaseFigures| {
                let point = |length| CurvePoint::new(length as f64, case.figure(chance(length)));
                sample_points((first.clamp(1, case.attacks), last.clamp(1, case.attacks))).map(point).collect()
            }
        });
        let x = Quantity::linear(format!("{} in a row, at least", capitalised(ATTACKS[landing])), Unit::Whole);
        let y = Quantity::new(
            format!("Share of {}", population(&selection.cases(), Measure::LONGEST[landing])),
            Unit::Chance,
            AxisScale::Log(LOG_FLOOR),
        );
        self.unless_flat(
            &format!("The chance of a streak of {}", ATTACKS[landing]),
            selection,
            Curves::new(x, y, CurveKind::Line, panels),
        )
    }

    pub(super) fn survival(&self, selection: &ShownSeries) -> Option<Chart> {
        let panels = selection.curves(|cases| {
            let (_, last) = likely_range(cases, Measure::AttacksToKill, TAIL);
            let (first, last) = self.asked_or((0, last.saturating_add(last / 20 + 1)));
            move |case: &CaseFigures| {
                let alive = |attack: u64| case.figure(Metric::AtLeast(Measure::AttacksToKill, attack + 1));
                sample_points((first.min(case.attacks), last.min(case.attacks)))
                    .map(|attack| CurvePoint::new(attack as f64, alive(attack)))
                    .collect()
            }
        });
        let several = selection.cases().iter().any(|case| case.knows(Metric::MeanKills));
        let alive = if several { "Fights with a defender left" } else { "Defenders alive" };
        let (x, y) = (Quantity::linear("Attacks", Unit::Whole), Quantity::linear(alive, Unit::Chance));
        self.unless_flat("Survival", selection, Curves::new(x, y, CurveKind::Step, panels))
    }

    fn unless_flat(&self, title: &str, selection: &ShownSeries, curves: Curves) -> Option<Chart> {
        (!curves.is_flat())
            .then(|| self.chart(title, &selection.cases(), &selection.omissions, ChartBody::Curves(vec![curves])))
    }
}

/// The share of `from..to` as a chart shows it. A log scale calls 0 impossible, which a missing row does not prove.
fn bin_share(case: &CaseFigures, measure: Measure, rare: &[(u64, f64)], (from, to): (u64, u64), log: bool) -> Figure {
    let bound = match measure {
        Measure::HitStreak | Measure::LongestHitStreak => case.figure(Metric::MaxPossibleHitStreak).exact,
        Measure::MissStreak | Measure::LongestMissStreak => case.figure(Metric::MaxPossibleMissStreak).exact,
        _ => None,
    };
    let mut figure = share(rows(case, measure), from, to);
    let [start, end] = [from, to].map(|bound| rare.partition_point(|(value, _)| *value < bound));
    figure.exact =
        figure.exact.map(|exact| rare[start..end].iter().fold(exact, |sum, (_, share)| sum + share).min(1.0));
    if log && from as f64 <= bound.unwrap_or(largest(case, measure) as f64) {
        figure.exact = figure.exact.map(|exact| exact.max(f64::MIN_POSITIVE));
    }
    figure
}
