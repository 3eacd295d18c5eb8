//! Drawing charts with plotters. Lengths are in CSS pixels, and nothing here knows what a case is.

mod attack_log;
mod axis;
mod backend;
mod bars;
mod before_after;
mod canvas;
mod chart;
mod curves;
mod grouped_bars;
mod heatmap;
mod legend;
mod marker;
mod numbers;
mod panels;
mod replay;
mod rows;
mod sample_fights;
mod style;
mod svg;
mod text;
mod tooltips;

pub(crate) use attack_log::LogChart;
pub(crate) use axis::{AxisScale, Quantity};
pub(crate) use before_after::BeforeAfter;
pub use chart::Drawing;
pub(crate) use chart::{Chart, ChartBody};
pub(crate) use curves::{Curve, CurveKind, CurvePoint, Curves};
pub(crate) use grouped_bars::Bar;
pub(crate) use heatmap::Heatmap;
pub(crate) use rows::{CaseRow, CaseRows};
pub(crate) use sample_fights::SampleFights;
pub(crate) use style::SeriesStyle;
pub(crate) use text::font_file;

use crate::figures::Figure;

/// A part of a chart with a heading of its own, which may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Panel<T> {
    pub title: String,
    pub items: Vec<T>,
}

impl<T> Panel<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Panel<U> {
        Panel { title: self.title.clone(), items: self.items.iter().map(convert).collect() }
    }
}

/// Every item of every panel.
pub(crate) fn items<T>(panels: &[Panel<T>]) -> impl Iterator<Item = &T> + Clone {
    panels.iter().flat_map(|panel| &panel.items)
}

/// A panel by its heading, after what it measures if not all of a chart's panels measure the same.
fn panel_name<'a, T>(panel: &Panel<T>, own: &Quantity, all: impl Iterator<Item = &'a Quantity>) -> String {
    match shared(all.map(|quantity| &quantity.title)) {
        Some(_) => panel.title.clone(),
        None if panel.title.is_empty() => own.title.clone(),
        None => format!("{} · {}", own.title, panel.title),
    }
}

/// Where a chart's figures come from.
#[derive(Clone, Copy, PartialEq)]
enum FigureSource {
    Simulated,
    Exact,
    Both,
    /// Simulated throughout, and exact in places.
    PartlyExact,
}

impl FigureSource {
    fn of(figures: impl Iterator<Item = Figure> + Clone) -> Self {
        let any = |test: fn(Figure) -> bool| figures.clone().any(test);
        if !any(|figure| figure.simulated.is_some()) {
            Self::Exact
        } else if !any(|figure| figure.exact.is_some()) {
            Self::Simulated
        } else if any(|figure| figure.exact.is_none() && figure.simulated.is_some()) {
            Self::PartlyExact
        } else {
            Self::Both
        }
    }

    /// Says which marks stand for which figures.
    fn explained(self, exact: &str, simulated: &str) -> String {
        match self {
            Self::Simulated => "Simulated figures.".into(),
            Self::Exact => "Exact figures.".into(),
            Self::Both => format!("{exact} are exact; {simulated} are simulated."),
            Self::PartlyExact => format!("{exact} are exact where that is known; {simulated} are simulated."),
        }
    }
}

/// The least and the greatest of some numbers.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// The value that all have, if they have the same.
pub(crate) fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}
