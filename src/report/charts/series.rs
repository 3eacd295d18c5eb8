//! The series of a chart, and how many of them it has room for.

use crate::common::limits;
use crate::common::number::grouped;
use crate::figures::CaseFigures;
use crate::plot::{CaseRow, CaseRows, Curve, CurvePoint, Panel, Quantity, SeriesStyle, items};
use crate::report::cases::Cases;

/// The cases that make one line or one row.
pub(super) struct CaseSeries<'a> {
    /// Empty for the only series of a chart.
    pub name: String,
    pub style: SeriesStyle,
    /// Never empty.
    pub cases: Cases<'a>,
}

/// How much a chart can hold and still be read.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    pub panels: usize,
    pub series: usize,
    pub per_panel: usize,
}

impl Capacity {
    pub const CURVES: Self = Self { panels: 6, series: 24, per_panel: 24 };
    /// For panels that were asked for, each of which holds as many series as a whole chart otherwise does.
    pub const ASKED: Self = Self { panels: limits::PANELS, series: usize::MAX, ..Self::CURVES };
    pub const SAMPLE_FIGHTS: Self = Self { panels: 4, series: 24, per_panel: 24 };
    pub const ROWS: Self = Self { panels: 20, series: 40, per_panel: 40 };

    /// The wanted series that fit. If not all panels do, those that compare something come first.
    pub fn select<'s, 'a>(
        &self,
        panels: impl IntoIterator<Item = &'s Panel<CaseSeries<'a>>>,
        wanted: impl Fn(&CaseFigures) -> bool,
    ) -> ShownSeries<'s, 'a> {
        let wanted = |panel: &'s Panel<CaseSeries<'a>>| Panel {
            title: panel.title.clone(),
            items: panel.items.iter().filter(|series| wanted(series.cases[0])).collect(),
        };
        let mut panels = Vec::from_iter(panels.into_iter().map(wanted).filter(|panel| !panel.items.is_empty()));
        let all = items(&panels).count();
        if panels.len() > self.panels {
            panels.sort_by_key(|panel| panel.items.len() == 1);
            panels.truncate(self.panels);
        }
        while panels.len() > 1 && items(&panels).count() > self.series {
            panels.pop();
        }
        panels.iter_mut().for_each(|panel| panel.items.truncate(self.per_panel));
        let omissions = Vec::from_iter(omission(items(&panels).count(), all, "series"));
        ShownSeries { panels, omissions }
    }
}

pub(super) fn omission(shown: usize, all: usize, things: &str) -> Option<String> {
    (shown < all).then(|| format!("shows {} of {} {things}", grouped(shown), grouped(all)))
}

/// The series that a chart shows.
pub(super) struct ShownSeries<'s, 'a> {
    pub panels: Vec<Panel<&'s CaseSeries<'a>>>,
    pub omissions: Vec<String>,
}

impl<'a> ShownSeries<'_, 'a> {
    pub fn cases(&self) -> Cases<'a> {
        items(&self.panels).flat_map(|series| series.cases.iter().copied()).collect()
    }

    /// A row for each series, with what `content` makes of its first case.
    pub fn rows<T>(&self, x: Quantity, content: impl Fn(&CaseFigures) -> T) -> CaseRows<T> {
        let row = |series: &&CaseSeries| CaseRow {
            name: series.name.clone(),
            style: series.style,
            content: content(series.cases[0]),
        };
        CaseRows { x, panels: self.panels.iter().map(|panel| panel.map(row)).collect() }
    }

    /// A curve for each series. `shape` sees a case of each in a panel, and returns what gives the points of a case.
    pub fn curves<F: Fn(&CaseFigures) -> Vec<CurvePoint>>(
        &self,
        shape: impl Fn(&[&CaseFigures]) -> F,
    ) -> Vec<Panel<Curve>> {
        let curves = |panel: &Panel<&CaseSeries>| {
            let points = shape(&panel.items.iter().map(|series| series.cases[0]).collect::<Cases>());
            panel.map(|series| Curve {
                name: series.name.clone(),
                style: series.style,
                points: points(series.cases[0]),
            })
        };
        self.panels.iter().map(curves).collect()
    }
}
