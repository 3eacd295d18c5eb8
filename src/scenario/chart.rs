//! `[[chart]]`: a figure of one's own, checked against the cases before any is played.

use std::collections::{BTreeMap, BTreeSet};

use super::appearance::{self, AppearanceKeys};
use super::matchup::Matchup;
use super::selection::{CaseSelector, Filter, file_stem};
use crate::case::CaseName;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{Field, Fields, Node, Table, Value, fields, named};
use crate::metric::{Measure, Metric};
use crate::model::label::{ColumnKind, Dimension, SweepColumn};
use crate::request::{Appearance, ChartRequest, ChartStyle, Plot};

fields! {
    struct ChartKeys {
        /// The file's name, without folder or extension.
        file: Option<String>,
        /// The title.
        title: Option<String>,
        /// Lines, or a heatmap over `x` and `series`.
        kind: ChartKind = "lines",
        /// A sweep key, "luck" or "matchup".
        x: Option<String>,
        /// A metric.
        y: Option<String>,
        /// A distribution, in place of `x` and `y`.
        measure: Option<Measure>,
        /// What tells the lines apart.
        series: Option<String>,
        /// What has a panel for each of its values.
        panels: Option<String>,
        /// Whether the figures are on a logarithmic scale.
        log: bool = false,
        /// Whether a distribution is summed from each value up.
        at_least: bool = false,
        /// The default chart to give this title and look to, in place of all the keys that say what to draw.
        default: Option<String>,
    }
}

named! { enum ChartKind { Lines = "lines" | "line", Heatmap = "heatmap" } }

/// All of a chart's keys but `only`.
pub(crate) fn chart_fields() -> impl Iterator<Item = &'static Field> + Clone {
    ChartKeys::FIELDS.iter().chain(AppearanceKeys::FIELDS)
}

pub(super) fn read_all(
    node: &Node,
    matchups: &[Matchup],
    columns: &[SweepColumn],
    style: Option<ChartStyle>,
) -> Result<Vec<ChartRequest>> {
    if let Some(extra) = node.items().get(limits::CHARTS) {
        return Err(extra.place.error(format!("there are more charts than the limit of {}", limits::CHARTS)));
    }
    let (selector, mut requests) = (CaseSelector { matchups, columns }, Vec::<ChartRequest>::new());
    for (number, item) in (1..).zip(node.items()) {
        let table = item.table("chart")?;
        table.allow("chart key", chart_fields().map(|field| field.name).chain(["only"]))?;
        let parts = one_for_each_metric(table)?;
        let read = |table| ChartReader { table, selector, metrics: parts.len() }.request(number, style);
        let own: Vec<_> = parts.iter().map(read).collect::<Result<_>>()?;
        // Some file systems ignore letter case.
        if requests.iter().any(|earlier| earlier.file.to_lowercase() == own[0].file.to_lowercase()) {
            return Err(table.error("file", format!("two charts would be written to `{}`", own[0].file)));
        }
        requests.extend(own);
    }
    Ok(requests)
}

/// Splits a chart whose `y` or `measure` is a list. The keys of the axes may then be lists too, with an item for each.
fn one_for_each_metric(table: &Table) -> Result<Vec<Table>> {
    let lead = if table.has("y") { "y" } else { "measure" };
    let count = table.get(lead).map_or(Ok(1), |node| node.some_items(lead).map(<[_]>::len))?;
    if count > limits::PANELS {
        return Err(table.error(lead, format!("a chart holds {} panels at most", limits::PANELS)).help("make it two"));
    }
    let mut parts = vec![table.clone(); count];
    for key in [lead, "log", "at_least", "x_label", "y_label", "x_range", "y_range"] {
        let Some(Node { value: Value::List(items), .. }) = table.get(key) else { continue };
        let is_one_range = key.ends_with("_range") && !items.iter().any(|item| matches!(item.value, Value::List(_)));
        if is_one_range {
            continue;
        }
        if items.len() != count {
            let error = table.error(key, format!("`{key}` lists {}, and `{lead}` {count}", items.len()));
            return Err(error.help(format!("give one `{key}` for all panels, or one for each `{lead}`")));
        }
        parts.iter_mut().zip(items).for_each(|(part, item)| part.set(key, item.clone()));
    }
    Ok(parts)
}

/// Reads the part of a chart that shows one metric or measure.
struct ChartReader<'a> {
    table: &'a Table,
    selector: CaseSelector<'a>,
    /// How many the whole chart shows.
    metrics: usize,
}

impl ChartReader<'_> {
    fn request(&self, number: usize, style: Option<ChartStyle>) -> Result<ChartRequest> {
        let (chart, appearance) = (ChartKeys::read(self.table)?, appearance::read(self.table, style)?);
        let (series, panels) = (self.dimension("series", &chart.series)?, self.dimension("panels", &chart.panels)?);
        let plot = self.plot(&chart, series)?;
        let axes = match plot {
            Plot::Lines { x, .. } => vec![x],
            Plot::Heatmap { x, y, .. } => vec![x, y],
            Plot::Distribution { .. } | Plot::Default => Vec::new(),
        };
        if panels.is_some_and(|panels| axes.contains(&panels) || series == Some(panels)) {
            return Err(self.table.error("panels", "`panels` must differ from `x` and `series`"));
        }
        self.check_ranges(&plot, axes.first().copied(), &appearance, chart.log)?;
        let only = self.selector.filter(self.table)?;
        let cases = self.cases(&plot, &Vec::from_iter(axes.iter().copied().chain(panels)), &only)?;
        if matches!(plot, Plot::Heatmap { .. }) {
            self.check_cells(&cases, &axes, &only)?;
        } else if let Some(error) = self.too_many_panels(&cases, panels.as_slice()) {
            return Err(error.help("choose among them with `only`"));
        }
        let file = file_stem(&chart.default.or(chart.file).unwrap_or_default());
        Ok(ChartRequest {
            file: if file.is_empty() { format!("chart-{number}") } else { file },
            title: chart.title,
            plot,
            series: series.filter(|_| chart.kind != ChartKind::Heatmap),
            panels,
            cases: cases.into_iter().map(|(index, _)| index).collect(),
            log: chart.log,
            appearance,
        })
    }

    fn dimension(&self, key: &str, name: &Option<String>) -> Result<Option<Dimension>> {
        name.as_ref().map(|name| self.selector.dimension(name, self.table.place_of(key))).transpose()
    }

    fn check_ranges(&self, plot: &Plot, x: Option<Dimension>, appearance: &Appearance, log: bool) -> Result<()> {
        let is_chance = !plot.measures().is_empty() || plot.metrics().iter().any(|metric| metric.is_chance());
        if log && plot.metrics().iter().any(|metric| metric.lag().is_some()) {
            let error = self.table.error("log", "an autocorrelation may be 0 or less, which no log scale can show");
            return Err(error.help("take `log` out"));
        }
        if let Some(range) = appearance.x_range {
            let kind = x.map(|x| match x {
                Dimension::Sweep(column) => self.selector.columns[column].kind,
                Dimension::Matchup | Dimension::Luck => ColumnKind::Text,
            });
            if kind == Some(ColumnKind::Text) {
                let error = self.table.error("x_range", "`x` has names, and so no range");
                return Err(error.help("choose among them with `only`"));
            }
            appearance::check_range(self.table, "x_range", range, kind == Some(ColumnKind::Chance), false)?;
            let mut values = self.selector.names().filter_map(|(_, name)| self.selector.label(&name, x?)?.number());
            if x.is_some() && !values.any(|value| (range.0..=range.1).contains(&value)) {
                return Err(self.table.error("x_range", "no value of `x` lies in `x_range`").help("widen it"));
            }
        }
        appearance.y_range.map_or(Ok(()), |range| appearance::check_range(self.table, "y_range", range, is_chance, log))
    }

    fn plot(&self, chart: &ChartKeys, series: Option<Dimension>) -> Result<Plot> {
        let refuse = |key: &str, message: &str| Err(self.table.error(key, message));
        if chart.default.is_some() {
            let own = ["file", "kind", "x", "y", "measure", "series", "panels", "only", "log", "at_least"];
            return own.into_iter().find(|key| self.table.has(key)).map_or(Ok(Plot::Default), |key| {
                refuse(key, &format!("a default chart keeps its name and what it shows; take `{key}` or `default` out"))
            });
        }
        let (x, y) = match (&chart.x, &chart.y, chart.measure) {
            (_, Some(_), Some(_)) => return refuse("y", "a chart has `y` or `measure`, not both"),
            (Some(_), _, Some(_)) => return refuse("x", "a distribution runs along its own values; take `x` out"),
            (.., Some(_)) if chart.kind == ChartKind::Heatmap => {
                return refuse("kind", "a heatmap needs `y`, not `measure`");
            }
            (.., Some(measure)) => return Ok(Plot::Distribution { measure, at_least: chart.at_least }),
            (Some(x), Some(y), None) => {
                (self.selector.dimension(x, self.table.place_of("x"))?, Metric::read(y, self.table.place_of("y"))?)
            }
            _ => return refuse("x", "a chart needs `x` (a sweep key) and `y` (a metric), or else `measure`"),
        };
        match (chart.kind, series) {
            _ if chart.at_least => refuse("at_least", "`at_least` sums a distribution, so it needs `measure`"),
            _ if series == Some(x) => refuse("series", "`series` must differ from `x`"),
            (ChartKind::Lines, _) => Ok(Plot::Lines { x, y }),
            (ChartKind::Heatmap, Some(rows)) => Ok(Plot::Heatmap { x, y: rows, colour: y }),
            (ChartKind::Heatmap, None) => refuse("kind", "a heatmap needs a second sweep key in `series`"),
        }
    }

    /// The cases that pass `only`, have a label in each of `dimensions`, and can be measured.
    fn cases(&self, plot: &Plot, dimensions: &[Dimension], only: &Filter) -> Result<Vec<(usize, CaseName)>> {
        let needs = match *plot {
            Plot::Lines { y: metric, .. } | Plot::Heatmap { colour: metric, .. } => metric.needs(),
            Plot::Distribution { measure, .. } => measure.needs(),
            Plot::Default => return Ok(Vec::new()),
        };
        let mut cases = Vec::new();
        for (index, (matchup, name)) in self.selector.names().enumerate() {
            let has_labels = dimensions.iter().all(|dimension| self.selector.label(&name, *dimension).is_some());
            if has_labels && matchup.unmet_need(needs).is_none() && self.selector.passes(&name, only) {
                cases.push((index, name));
            }
        }
        if cases.is_empty() {
            let needs: String = needs.iter().map(|need| format!("`{}`, and ", need.key())).collect();
            let error = self.table.place.error("no case fits this chart");
            return Err(error.note(format!("a case needs {needs}the keys and values that the chart names")));
        }
        Ok(cases)
    }

    fn labels(&self, name: &CaseName, dimensions: &[Dimension]) -> Vec<Option<String>> {
        dimensions.iter().map(|dimension| Some(self.selector.label(name, *dimension)?.to_string())).collect()
    }

    /// The error, if a panel for each combination of `dimensions` is too many.
    fn too_many_panels(&self, cases: &[(usize, CaseName)], dimensions: &[Dimension]) -> Option<Error> {
        let count =
            self.metrics * BTreeSet::from_iter(cases.iter().map(|(_, name)| self.labels(name, dimensions))).len();
        let message = format!("this chart would have {count} panels, and the limit is {}", limits::PANELS);
        (count > limits::PANELS).then(|| self.table.error("panels", message))
    }

    /// A heatmap has one case a cell, and a panel for whatever else differs among its cases.
    fn check_cells(&self, cases: &[(usize, CaseName)], axes: &[Dimension], only: &Filter) -> Result<()> {
        let all = Vec::from_iter(self.selector.dimensions().map(|(_, dimension)| dimension));
        let others = Vec::from_iter(all.iter().copied().filter(|dimension| !axes.contains(dimension)));
        if let Some(error) = self.too_many_panels(cases, &others) {
            return Err(error.help(self.selector.narrowing_help(&cases[0].1, axes, only)));
        }
        let mut cells = BTreeMap::new();
        for (_, name) in cases {
            if let Some(earlier) = cells.insert(self.labels(name, &all), name) {
                let error = self.table.error("kind", "several cases fall in one cell of this heatmap");
                let error = error.note(format!("such as {earlier} and {name}"));
                return Err(error.help(self.selector.narrowing_help(earlier, axes, only)));
            }
        }
        Ok(())
    }
}
