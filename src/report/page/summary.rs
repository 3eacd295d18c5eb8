//! The page's sortable table: a row for each case, or a digest of them.

use indexmap::IndexSet;
use serde::Serialize;

use crate::figures::{CaseFigures, Figure, Results};
use crate::label::Dimension;
use crate::metric::Metric;
use crate::number::significant;
use crate::report::cases::{Cases, are_duels, leading_metrics, settings, spread};
use crate::report::words::{self, capitalised};

const MOST_ROWS: usize = 120;
/// About how many rows stand for a run that has more.
const DIGEST_ROWS: usize = 40;

const METRICS: [Metric; 20] = [
    Metric::WinChance,
    Metric::LossChance,
    Metric::DrawChance,
    Metric::MeanRounds,
    Metric::MeanDamage,
    Metric::MeanAttacksToKill,
    Metric::Dps,
    Metric::MeanSecondsToKill,
    Metric::MeanKills,
    Metric::DeathChance,
    Metric::MedianAttacksToKill,
    Metric::HitRate,
    Metric::CritRate,
    Metric::HitsSd,
    Metric::MeanHitStreak,
    Metric::MeanMissStreak,
    Metric::MeanLongestHitStreak,
    Metric::MeanLongestMissStreak,
    Metric::MaxPossibleHitStreak,
    Metric::MaxPossibleMissStreak,
];

#[derive(Serialize)]
pub(super) struct Summary {
    labels: Vec<String>,
    metrics: Vec<String>,
    rows: Vec<SummaryRow>,
}

#[derive(Serialize)]
struct SummaryRow {
    number: usize,
    labels: Vec<LabelCell>,
    figures: Vec<FigureCell>,
}

#[derive(Serialize)]
struct LabelCell {
    text: String,
    /// What it sorts by, if not its text.
    key: Option<f64>,
}

#[derive(Serialize)]
struct FigureCell {
    exact: Option<String>,
    simulated: Option<String>,
    key: Option<f64>,
}

impl Summary {
    pub fn new(results: &Results, cases: &[&CaseFigures]) -> Self {
        let mut dimensions = results.varying(cases);
        if dimensions.is_empty() {
            dimensions = vec![Dimension::Matchup, Dimension::Luck];
        }
        let mut metrics = Vec::from_iter(IndexSet::<Metric>::from_iter(
            leading_metrics(results, cases)
                .into_iter()
                .filter(|metric| !are_duels(cases) || results.show.metrics.contains(metric))
                .chain(METRICS),
        ));
        metrics.retain(|&metric| {
            let telling = |value: f64| metric != Metric::CritRate || value > 0.0;
            cases.iter().any(|case| figure(case, metric).best().is_some_and(telling))
        });
        let row = |case: &CaseFigures| SummaryRow {
            number: case.number,
            labels: dimensions.iter().map(|dimension| label_cell(case, *dimension)).collect(),
            figures: metrics.iter().map(|metric| figure_cell(case, *metric)).collect(),
        };
        Self {
            labels: dimensions.iter().map(|dimension| capitalised(&results.dimension_name(*dimension))).collect(),
            metrics: metrics.iter().copied().map(words::metric_title).collect(),
            rows: digest(cases).into_iter().map(row).collect(),
        }
    }
}

/// Every case if there are few; else evenly spaced ones, lucks together, and those with the extreme hit rates.
fn digest<'a>(cases: &[&'a CaseFigures]) -> Cases<'a> {
    if cases.len() <= MOST_ROWS {
        return cases.to_vec();
    }
    let settings = settings(cases);
    let evenly = spread(&settings, (DIGEST_ROWS * settings.len() / cases.len()).max(2));
    let mut digest: Cases = evenly.flat_map(|setting| setting.iter().copied()).take(MOST_ROWS).collect();
    let rated = cases.iter().filter_map(|case| Some((case.figure(Metric::HitRate).best()?, *case)));
    let extremes = [rated.clone().min_by(|a, b| a.0.total_cmp(&b.0)), rated.max_by(|a, b| a.0.total_cmp(&b.0))];
    digest.extend(extremes.into_iter().flatten().map(|(_, case)| case));
    digest.sort_by_key(|case| case.number);
    digest.dedup_by_key(|case| case.number);
    digest
}

/// The longest streak that was seen stands beside the longest that is possible.
fn figure(case: &CaseFigures, metric: Metric) -> Figure {
    let simulated = match metric {
        Metric::MaxPossibleHitStreak => Metric::MaxHitStreak,
        Metric::MaxPossibleMissStreak => Metric::MaxMissStreak,
        _ => metric,
    };
    let exact = if metric.outlasts_fight() { case.comparable(metric) } else { case.figure(metric) }.exact;
    Figure { simulated: case.figure(simulated).simulated, exact }
}

fn label_cell(case: &CaseFigures, dimension: Dimension) -> LabelCell {
    let label = case.label(dimension);
    LabelCell {
        text: label.as_ref().map(words::label).unwrap_or_default(),
        key: label.and_then(|label| label.number()),
    }
}

fn figure_cell(case: &CaseFigures, metric: Metric) -> FigureCell {
    let figure = figure(case, metric);
    let seen =
        if matches!(metric, Metric::MaxPossibleHitStreak | Metric::MaxPossibleMissStreak) { " seen" } else { "" };
    FigureCell {
        exact: figure.exact.map(|value| words::value(metric, value, 2)),
        simulated: figure.simulated.map(|value| words::value(metric, value, 2) + seen),
        key: figure.best().map(|figure| significant(figure.min(f64::MAX / 2.0))),
    }
}
