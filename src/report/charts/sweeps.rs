//! Charts of a metric across cases: lines along one dimension, a heatmap over two.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::hyphenated;
use super::planner::ChartPlanner;
use super::series::{CaseSeries, omission};
use crate::common::number::close;
use crate::figures::words::{capitalised, in_lower_case};
use crate::figures::{CaseFigures, Figure};
use crate::input::listed;
use crate::metric::{Measure, Metric, Unit};
use crate::model::label::{ColumnKind, Dimension, Label};
use crate::plot::{
    AxisScale, Chart, ChartBody, Curve, CurveKind, CurvePoint, Curves, Heatmap, Panel, Quantity, extent,
};
use crate::report::cases::{
    Cases, LabelId, are_battles, evenly_spaced, exactly_equal, grouped_by, is_small, labels, leading_metrics, matchups,
    without,
};
use crate::report::derived;
use crate::request::{AxisRange, Plot};
use crate::statistics::interval::Interval;

/// How many different sweeps get default charts.
const MOST_SWEEPS: usize = 6;
const MOST_POINTS: usize = 500;
/// Along each side of a heatmap, and along an axis of names.
const MOST_BANDS: usize = 80;
/// Exact chances go far smaller, but none matters to a game.
const LOG_FLOOR: f64 = 1e-12;

const METRICS: [Metric; 4] =
    [Metric::HitRate, Metric::DeathChance, Metric::MeanLongestMissStreak, Metric::MeanLongestHitStreak];

/// The end of a default chart's file name, such as `hit-rate` or `longest-miss-streak`.
fn stem(metric: Metric) -> String {
    let name = metric.to_string();
    hyphenated(name.strip_prefix("mean_").unwrap_or(&name))
}

/// The default charts of each sweep. Matchups that sweep the same keys share theirs.
pub(super) fn charts(planner: &ChartPlanner) -> Vec<Chart> {
    let results = planner.results;
    // Each sweep's cases, and whether their streaks are worth charts beside those of single cases.
    let mut sweeps: IndexMap<Vec<Dimension>, (Cases, bool)> = IndexMap::new();
    for matchup in matchups(results) {
        let keys = results.swept(&matchup);
        let is_long =
            keys.len() > 1 || keys.first().is_some_and(|key| traces_a_line(&matchup, *key) || !is_small(&matchup));
        if is_long || !leading_metrics(results, &matchup).is_empty() {
            let sweep = sweeps.entry(if keys.is_empty() { vec![Dimension::Matchup] } else { keys }).or_default();
            sweep.0.extend(matchup);
            sweep.1 |= is_long;
        }
    }
    sweeps.retain(|keys, (cases, _)| labels(cases, keys[0]).len() > 1);
    sweeps.sort_by(|_, a, _, b| b.1.cmp(&a.1));

    let mut charts = Vec::new();
    for (place, (keys, (cases, is_long))) in sweeps.iter().enumerate().take(MOST_SWEEPS) {
        let prefix = if place == 0 { "sweep".into() } else { format!("sweep-{}", place + 1) };
        let mut axes = keys.clone();
        // Of two rosters of one length, the attackers are the rows, or the lines.
        axes.sort_by_cached_key(|key| {
            (Reverse(labels(cases, *key).len()), planner.roster_of(*key) == Some("attacker"))
        });
        let lines = match (&axes[..], few_lines(cases, &axes)) {
            (&[x], _) => Some((x, planner.panels(cases, &[x]))),
            (_, Some([x, series])) => {
                let facets = without(&results.varying(cases), &[x, series]);
                Some((x, planner.faceted(cases, &[x], None, &facets)))
            }
            _ => None,
        };
        let requested = |y: Metric| {
            let plot = lines.as_ref().map(|(x, _)| Plot::Lines { x: *x, y });
            results.charts.iter().any(|request| Some(request.plot) == plot && request.cases.len() == cases.len())
        };
        let mut metrics = leading_metrics(results, cases);
        metrics[results.show.metrics.len()..].sort_by_key(|metric| !metric.outlasts_fight());
        metrics.extend(METRICS.into_iter().filter(|_| *is_long && !are_battles(cases)));
        for missed in cases.iter().flat_map(|case| &case.missed) {
            metrics.extend(metrics.iter().all(|own| own.canonical() != missed.canonical()).then_some(missed));
        }
        let mut stems = BTreeSet::new();
        metrics.retain(|&metric| is_informative(cases, metric) && !requested(metric) && stems.insert(stem(metric)));
        for metric in metrics {
            let log = axes.len() > 1 && wants_log_scale(cases, metric);
            let chart = match &lines {
                Some((x, panels)) => planner.lines(panels, *x, metric, log),
                None => planner.heatmap(cases, [axes[0], axes[1]], metric, log),
            };
            charts.push(Chart { file: format!("{prefix}-{}", stem(metric)), ..chart });
        }
    }
    if let Some(last) = charts.last_mut() {
        last.omissions.extend(omission(MOST_SWEEPS, sweeps.len(), "sweeps with the charts before it"));
    }
    charts
}

/// A chart of each derived stat that differs along a matchup's longest sweep key.
pub(super) fn derived_charts(planner: &ChartPlanner) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (cases, number) in matchups(planner.results).take(MOST_SWEEPS).zip(1..) {
        // No luck changes such a stat.
        let cases = grouped_by(&cases, &[Dimension::Luck]).swap_remove(0);
        let keys = planner.results.swept(&cases);
        let Some(along) = keys.into_iter().max_by_key(|key| labels(&cases, *key).len()) else { continue };
        let panels = planner.faceted(&cases, &[along], None, &[]);
        for stat in derived::stats(&cases) {
            let values = extent(cases.iter().filter_map(|case| derived::value(case, stat)));
            if values.is_none_or(|(low, high)| close(low, high)) {
                continue;
            }
            let unit = if derived::is_chance(stat) { Unit::Chance } else { Unit::Mean };
            let plotted = Plotted {
                title: derived::title(stat),
                axis: &|_| Quantity::new(derived::title(stat), unit, AxisScale::Linear),
                applies: &|case| derived::value(case, stat).is_some(),
                figure: &|case| (Figure { exact: derived::value(case, stat), simulated: None }, None),
                log: false,
            };
            let file = format!("derived-{number}-{}", hyphenated(stat));
            charts.push(Chart { file, ..planner.curves(&panels, along, &plotted) });
        }
    }
    charts
}

/// Whether on a linear scale the largest figures would leave the others no room.
fn wants_log_scale(cases: &[&CaseFigures], metric: Metric) -> bool {
    let values = cases.iter().filter_map(|case| case.figure(metric).best());
    metric.outlasts_fight() && extent(values).is_some_and(|(low, high)| high > 10.0 * low)
}

/// Whether a metric differs among the cases. In a fight of one attack, streaks only repeat the hit rate.
fn is_informative(cases: &[&CaseFigures], metric: Metric) -> bool {
    let values = extent(cases.iter().filter_map(|case| case.figure(metric).best()));
    let is_of_streaks = Measure::LONGEST.map(Metric::Mean).contains(&metric.canonical());
    values.is_some_and(|(low, high)| !close(low, high)) && (!is_of_streaks || cases.iter().any(|case| case.attacks > 1))
}

/// The side that a metric is about, unless it is about both or its title names one.
fn owner(metric: Metric) -> Option<&'static str> {
    match (metric, metric.measure()) {
        (Metric::DrawChance | Metric::MeanSeconds, _) => None,
        (_, Some(measure)) if measure.is_of_battles() => None,
        (Metric::DeathChance, _) => Some("Defender"),
        _ => Some("Attacker"),
    }
}

/// Whether a key has enough numbers to draw a line along.
fn traces_a_line(cases: &[&CaseFigures], key: Dimension) -> bool {
    let values = labels(cases, key);
    values.len() > 2 && values.values().all(|label| label.number().is_some())
}

/// Of keys in falling order of length, the one to draw lines along and the one that tells them apart, if the others
/// have few values. Past that, a heatmap shows more.
fn few_lines(cases: &[&CaseFigures], keys: &[Dimension]) -> Option<[Dimension; 2]> {
    const FEW_NUMBERS: usize = 3;
    const FEW_NAMES: usize = 6;
    let along = *keys.iter().find(|key| traces_a_line(cases, **key))?;
    let (others, count) = (without(keys, &[along]), |key: &Dimension| labels(cases, *key).len());
    let has_few = |key: &Dimension| count(key) <= if traces_a_line(cases, *key) { FEW_NUMBERS } else { FEW_NAMES };
    let series = others.iter().copied().max_by_key(count)?;
    others.iter().all(has_few).then_some([along, series])
}

/// A dimension's labels, each in a band of its own.
struct Bands {
    dimension: Dimension,
    labels: IndexMap<LabelId, Label>,
    omission: Option<String>,
}

impl Bands {
    fn place(&self, case: &CaseFigures) -> Option<usize> {
        self.labels.get_index_of(&LabelId::from(case.label(self.dimension)?))
    }
}

/// What a chart's curves show of each case.
struct Plotted<'a> {
    title: String,
    axis: &'a dyn Fn(&[&CaseFigures]) -> Quantity,
    applies: &'a dyn Fn(&CaseFigures) -> bool,
    figure: &'a dyn Fn(&CaseFigures) -> (Figure, Option<Interval>),
    log: bool,
}

impl ChartPlanner<'_> {
    /// Its title says whose figure it is, where there could be a doubt.
    pub(super) fn metric_axis(&self, cases: &[&CaseFigures], metric: Metric, log: bool) -> Quantity {
        let owner = owner(metric).filter(|_| cases.iter().any(|case| self.must_name_sides(case)));
        let title = owner.map_or(metric.title(), |owner| format!("{owner}'s {}", in_lower_case(&metric.title())));
        Quantity::new(title, metric.declaration().unit, if log { AxisScale::Log(LOG_FLOOR) } else { AxisScale::Linear })
    }

    fn bands(&self, cases: &[&CaseFigures], dimension: Dimension, range: Option<AxisRange>) -> (Bands, Quantity) {
        let is_wanted =
            |label: &Label| range.zip(label.number()).is_none_or(|((low, high), value)| (low..=high).contains(&value));
        let all: Vec<Label> = labels(cases, dimension).into_values().filter(is_wanted).collect();
        let shown: Vec<Label> = evenly_spaced(&all, MOST_BANDS).cloned().collect();
        let name = self.results.dimension_name(dimension);
        let omission = omission(shown.len(), all.len(), &format!("values of {name}"));
        let labels = shown.iter().map(|label| (label.clone().into(), label.clone())).collect();
        let quantity = Quantity::new(capitalised(&name), Unit::Whole, AxisScale::Bands(shown));
        (Bands { dimension, labels, omission }, quantity)
    }

    /// The scale of a dimension whose labels are all numbers: logarithmic if they grow by factors.
    fn numeric_axis(&self, cases: &[&CaseFigures], dimension: Dimension) -> Option<Quantity> {
        let Dimension::Sweep(column) = dimension else { return None };
        let values: Vec<f64> = labels(cases, dimension).values().map(Label::number).collect::<Option<_>>()?;
        let unit = match self.results.columns[column].kind {
            ColumnKind::Whole => Unit::Whole,
            ColumnKind::Chance => Unit::Chance,
            ColumnKind::Decimal | ColumnKind::Text => Unit::Mean,
        };
        let (low, middle, high) = (*values.first()?, values[values.len() / 2], *values.last()?);
        let is_geometric = low > 0.0 && high >= 50.0 * low && middle <= 0.2 * high;
        let starts_above_zero = self.appearance.x_range.is_none_or(|(low, _)| low > 0.0);
        let scale = if is_geometric && starts_above_zero { AxisScale::Log(low) } else { AxisScale::Linear };
        Some(Quantity::new(capitalised(&self.results.dimension_name(dimension)), unit, scale))
    }

    pub(super) fn lines(&self, panels: &[Panel<CaseSeries>], along: Dimension, metric: Metric, log: bool) -> Chart {
        let plotted = Plotted {
            title: metric.title(),
            axis: &|cases| self.metric_axis(cases, metric, log),
            applies: &|case| along == Dimension::Matchup || case.has_figure_for(metric),
            figure: &|case| (case.figure(metric), case.interval(metric)),
            log,
        };
        self.curves(panels, along, &plotted)
    }

    fn curves(&self, panels: &[Panel<CaseSeries>], along: Dimension, plotted: &Plotted) -> Chart {
        let selection = self.capacity.select(panels, plotted.applies);
        let cases = selection.cases();
        let mut omissions = selection.omissions.clone();
        let (bands, x, kind) = match self.numeric_axis(&cases, along) {
            Some(x) => (None, x, CurveKind::Line),
            None => {
                let (bands, x) = self.bands(&cases, along, None);
                omissions.extend(bands.omission.clone());
                (Some(bands), x, if plotted.log { CurveKind::Level } else { CurveKind::Bar })
            }
        };
        let has_a_bar_for_each_luck = along == Dimension::Luck && selection.panels.iter().all(|it| it.items.len() == 1);
        let point = |case: &&CaseFigures| {
            let x = match &bands {
                Some(bands) => bands.place(case)? as f64,
                None => case.label(along)?.number()?,
            };
            let style = has_a_bar_for_each_luck.then(|| self.palette.of_luck(case));
            let (Figure { simulated, exact }, interval) = (plotted.figure)(case);
            let [simulated, exact] = [simulated, exact].map(|value| value.filter(|value| value.is_finite()));
            Some(CurvePoint { x, y: Figure { simulated, exact }, interval, style })
        };
        let curve = |series: &&CaseSeries| {
            let mut points: Vec<CurvePoint> = series.cases.iter().filter_map(point).collect();
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
            let points = evenly_spaced(&points, MOST_POINTS).copied().collect();
            Curve { name: series.name.clone(), style: series.style, points }
        };
        if bands.is_none() {
            omissions.extend(omission(MOST_POINTS, labels(&cases, along).len(), "points"));
        }
        let title = format!("{} by {}", plotted.title, self.results.dimension_name(along));
        // Panels of one sweep are there to be compared.
        let shares_scale = self.facet.is_some() || self.results.swept(&cases).len() > 1;
        let (y, panels) = ((plotted.axis)(&cases), selection.panels.iter().map(|it| it.map(curve)).collect());
        let body = ChartBody::Curves(vec![Curves { x, y, kind, panels, shares_scale }]);
        self.chart(&title, &cases, &omissions, body)
    }

    /// A panel for each combination of whatever else differs. Lucks with the same exact figures share one.
    pub(super) fn heatmap(&self, cases: &[&CaseFigures], axes: [Dimension; 2], metric: Metric, log: bool) -> Chart {
        let [(columns, x), (rows, y)] =
            [self.bands(cases, axes[0], self.appearance.x_range), self.bands(cases, axes[1], None)];
        let cell_of = |case: &CaseFigures| Some(rows.place(case)? * columns.labels.len() + columns.place(case)?);
        let missed_cells = |cases: &Cases| {
            let missing =
                cases.iter().filter(|case| case.missed.iter().any(|own| own.canonical() == metric.canonical()));
            Vec::from_iter(missing.filter_map(|case| cell_of(case)))
        };
        let cells = |cases: &Cases| {
            let mut cells = vec![Figure::default(); columns.labels.len() * rows.labels.len()];
            for case in cases {
                if let Some(cell) = cell_of(case) {
                    cells[cell] = case.shown_figure(metric);
                }
            }
            cells
        };
        let others = without(&self.results.varying(cases), &axes);
        let mut groups = grouped_by(cases, &others);
        groups.retain(|cases| cases.iter().any(|case| case.figure(metric).best().is_some()));
        let mut panels: Vec<_> = (groups.iter().take(self.capacity.panels))
            .map(|cases| Panel { title: self.case_name(cases[0], &others), items: cells(cases) })
            .collect();
        let mut missed = Vec::from_iter(groups.iter().take(panels.len()).map(missed_cells));
        let omissions = [columns.omission, rows.omission, omission(panels.len(), groups.len(), "panels")];

        let same = |(a, b): (&Figure, &Figure)| exactly_equal([*a, *b]);
        let are_alike = panels.windows(2).all(|pair| pair[0].items.iter().zip(&pair[1].items).all(same));
        if are_alike && others == [Dimension::Luck] && self.facet.is_none() {
            let title = listed(&Vec::from_iter(panels.iter().map(|panel| panel.title.clone())), "and");
            panels = Vec::from_iter(panels.pop().map(|panel| Panel { title, ..panel }));
            missed.truncate(1);
        }
        let [across, up] = axes.map(|dimension| self.results.dimension_name(dimension));
        let title = format!("{} by {across} and {up}", metric.title());
        let body = ChartBody::Heatmaps(vec![Heatmap {
            x,
            y,
            colour: self.metric_axis(cases, metric, log),
            metric,
            panels,
            missed,
        }]);
        self.chart(&title, cases, &Vec::from_iter(omissions.into_iter().flatten()), body)
    }
}
