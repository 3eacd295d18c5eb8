//! The page's sortable table: a row for each case, or for a sample of them.

use indexmap::IndexSet;
use serde::Serialize;

use crate::common::number::{close, grouped, significant, trimmed};
use crate::figures::words::{self, capitalised};
use crate::figures::{CaseFigures, Figure, Missing, Results};
use crate::metric::{Engines, Measure, Metric};
use crate::model::label::Dimension;
use crate::model::side::Side;
use crate::report::cases::{Audience, Cases, are_battles, by_sweep_point, evenly_spaced, leading_metrics};
use crate::report::derived;
use crate::tables::{Column, csv, tsv};

const MOST_ROWS: usize = 120;
/// About how many rows stand for a run that has more.
const SAMPLE_ROWS: usize = 40;

#[derive(Serialize)]
pub(super) struct Summary {
    labels: Vec<String>,
    metrics: Vec<String>,
    rows: Vec<SummaryRow>,
    csv: String,
    /// The headings, as they are copied to a spreadsheet.
    copy: String,
}

#[derive(Serialize)]
struct SummaryRow {
    number: usize,
    labels: Vec<LabelCell>,
    figures: Vec<FigureCell>,
    copy: Option<String>,
}

#[derive(Serialize)]
struct LabelCell {
    /// That of its column, for a phone, which has all of a row's labels in one cell.
    heading: String,
    text: String,
    /// What it sorts by, if not its text.
    key: Option<f64>,
    /// What a luck does.
    why: Option<&'static str>,
}

#[derive(Default, Serialize)]
struct FigureCell {
    exact: Option<String>,
    simulated: Option<String>,
    /// What it sorts by, and what breaks a tie.
    key: Option<f64>,
    second_key: Option<f64>,
    /// What stands in a cell that has no figure.
    lack: Option<&'static str>,
    /// Why a figure is missing.
    why: Option<String>,
}

impl Summary {
    pub fn new(results: &Results, cases: &[&CaseFigures], audience: Audience) -> Self {
        let mut dimensions = results.varying(cases);
        if dimensions.is_empty() {
            dimensions = vec![Dimension::Matchup, Dimension::Luck];
        }
        let metrics = metrics(results, cases);
        let labels =
            Vec::from_iter(dimensions.iter().map(|dimension| capitalised(&results.dimension_name(*dimension))));
        let (shown, stats) = match audience {
            Audience::Report => (sample(cases), Vec::new()),
            Audience::Explorer => (cases.to_vec(), derived::stats(cases)),
        };
        let mut columns = columns(&shown, labels.iter().zip(dimensions.iter().copied()), &metrics);
        for stat in &stats {
            columns
                .push(Column::of_numbers(&derived::title(stat), shown.iter().map(|case| derived::value(case, stat))));
        }
        let copied = |rows: std::ops::Range<usize>| {
            let part = |column: &Column| Column { name: column.name.clone(), cells: column.cells.slice(rows.clone()) };
            String::from_utf8_lossy(&tsv(&Vec::from_iter(columns.iter().map(part)), rows.is_empty())).into_owned()
        };
        let row = |(place, case): (usize, &&CaseFigures)| SummaryRow {
            number: case.number,
            labels: dimensions
                .iter()
                .zip(&labels)
                .map(|(dimension, heading)| label_cell(case, *dimension, heading))
                .collect(),
            figures: (metrics.iter().map(|metric| figure_cell(case, *metric)))
                .chain(stats.iter().map(|stat| derived_cell(case, stat)))
                .collect(),
            copy: (audience == Audience::Report).then(|| copied(place..place + 1)),
        };
        Self {
            metrics: metrics
                .iter()
                .copied()
                .map(Metric::title)
                .chain(stats.iter().map(|stat| derived::title(stat)))
                .collect(),
            csv: String::from_utf8_lossy(&csv(&columns, true)).into_owned(),
            copy: copied(0..0),
            rows: shown.iter().enumerate().map(row).collect(),
            labels,
        }
    }
}

/// Those that lead, and then the rest of the summary, less any that say nothing of these cases.
fn metrics(results: &Results, cases: &[&CaseFigures]) -> Vec<Metric> {
    let mut metrics = IndexSet::<Metric>::from_iter(leading_metrics(results, cases));
    metrics.retain(|metric| !are_battles(cases) || results.show.metrics.contains(metric));
    let has_several = |side: &Side| cases.iter().any(|case| case.side_sizes[*side] > 1);
    let deaths =
        Vec::from_iter(Side::BOTH.into_iter().filter(has_several).map(|side| Metric::Mean(Measure::DEATHS[side])));
    let usual = [&Metric::OF_BATTLES[..], &deaths, &Metric::OF_DAMAGE, &Metric::OF_DEATHS, &Metric::OF_HITS].concat();
    metrics.extend(usual.into_iter().filter(|metric| metric.declaration().engines != Engines::Simulated));
    metrics.retain(|&metric| {
        let says_something = |value: f64| metric != Metric::CritRate || value > 0.0;
        cases.iter().any(|case| figure(case, metric).best().is_some_and(says_something))
    });
    // Beside an equal win chance, the chance that the defenders die would read as the attackers' risk.
    let repeats_wins = |case: &&CaseFigures| {
        let [death, win] = [Metric::DeathChance, Metric::WinChance].map(|metric| case.figure(metric).best());
        death.zip(win).is_some_and(|(death, win)| close(death, win))
    };
    if cases.iter().all(repeats_wins) && !results.show.metrics.contains(&Metric::DeathChance) {
        metrics.shift_remove(&Metric::DeathChance);
    }
    Vec::from_iter(metrics)
}

/// The table for a spreadsheet: exact and simulated figures each in a column of their own, with all their digits.
fn columns<'a>(
    cases: &[&CaseFigures],
    labels: impl Iterator<Item = (&'a String, Dimension)>,
    metrics: &[Metric],
) -> Vec<Column> {
    let mut columns = vec![Column::of_numbers("Case", cases.iter().map(|case| Some(case.number as f64)))];
    columns.extend(labels.map(|(name, key)| Column::of_labels(name, cases.iter().map(|case| case.label(key)))));
    for &metric in metrics {
        let figures = cases.iter().map(|case| figure(case, metric));
        let [exact, simulated] = [metric, simulated_beside(metric)].map(Metric::title);
        if figures.clone().any(|figure| figure.exact.is_some()) {
            columns.push(Column::of_numbers(&format!("{exact} (exact)"), figures.clone().map(|figure| figure.exact)));
        }
        if figures.clone().any(|figure| figure.simulated.is_some()) {
            columns
                .push(Column::of_numbers(&format!("{simulated} (simulated)"), figures.map(|figure| figure.simulated)));
        }
    }
    columns
}

/// Every case if there are few; else evenly spaced ones, lucks together, and those with the extreme hit rates.
fn sample<'a>(cases: &[&'a CaseFigures]) -> Cases<'a> {
    if cases.len() <= MOST_ROWS {
        return cases.to_vec();
    }
    let settings = by_sweep_point(cases);
    let evenly = evenly_spaced(&settings, (SAMPLE_ROWS * settings.len() / cases.len()).max(2));
    let mut sample: Cases = evenly.flat_map(|setting| setting.iter().copied()).take(MOST_ROWS).collect();
    let rated = cases.iter().filter_map(|case| Some((case.figure(Metric::HitRate).best()?, *case)));
    let extremes = [rated.clone().min_by(|a, b| a.0.total_cmp(&b.0)), rated.max_by(|a, b| a.0.total_cmp(&b.0))];
    sample.extend(extremes.into_iter().flatten().map(|(_, case)| case));
    sample.sort_by_key(|case| case.number);
    sample.dedup_by_key(|case| case.number);
    sample
}

/// The longest streak that was seen stands beside the longest that is possible.
fn simulated_beside(metric: Metric) -> Metric {
    match metric {
        Metric::MaxPossibleHitStreak => Metric::MaxHitStreak,
        Metric::MaxPossibleMissStreak => Metric::MaxMissStreak,
        _ => metric,
    }
}

fn figure(case: &CaseFigures, metric: Metric) -> Figure {
    let exact = case.shown_figure(metric).exact;
    Figure { simulated: case.figure(simulated_beside(metric)).simulated, exact }
}

fn label_cell(case: &CaseFigures, dimension: Dimension, heading: &str) -> LabelCell {
    let label = case.label(dimension);
    LabelCell {
        heading: heading.to_lowercase(),
        text: label.as_ref().map(words::label).unwrap_or_default(),
        key: label.and_then(|label| label.number()),
        why: (dimension == Dimension::Luck).then_some(case.luck_about),
    }
}

fn figure_cell(case: &CaseFigures, metric: Metric) -> FigureCell {
    let figure = figure(case, metric);
    let seen = if simulated_beside(metric) == metric { "" } else { " seen" };
    let key = |figure: f64| significant(figure.min(f64::MAX / 2.0));
    let (lack, why) = why_missing(case, metric, figure).unzip();
    FigureCell {
        exact: figure.exact.map(|value| words::value(metric, value, 2)),
        simulated: figure.simulated.map(|value| words::value(metric, value, 2) + seen),
        key: figure.best().map(key),
        second_key: figure.exact.and(figure.simulated).map(key),
        lack: lack.filter(|_| figure.best().is_none()),
        why,
    }
}

fn derived_cell(case: &CaseFigures, stat: &str) -> FigureCell {
    let value = derived::value(case, stat);
    let text = |value| if derived::is_chance(stat) { words::chance(value, 2) } else { grouped(trimmed(value, 2)) };
    FigureCell { exact: value.map(text), key: value, ..FigureCell::default() }
}

/// Why a cell lacks a figure that the engine usually gives: in a word or two, and in full.
fn why_missing(case: &CaseFigures, metric: Metric, figure: Figure) -> Option<(&'static str, String)> {
    let Some(row) = case.row(metric) else {
        let needs = Vec::from_iter(metric.needs().iter().map(|need| format!("“{}”", need.key())));
        return Some(("does not apply", format!("This figure needs {}, which the case lacks.", needs.join(" and "))));
    };
    let reason = row.missing?;
    let in_brief = match reason {
        Missing::NotSimulated | Missing::OnlyExact => return None,
        Missing::NoStreak if metric == Metric::MeanHitStreak => "no hits",
        Missing::NoStreak => "no misses",
        Missing::MayNeverDie => "never",
        Missing::TooFewAttacks => "too few attacks",
        Missing::NeverVaries => "never varies",
        _ => "not known",
    };
    let kind = if figure.exact.is_some() { "simulated" } else { "exact" };
    Some((in_brief, format!("No {kind} figure: {reason}.")))
}
