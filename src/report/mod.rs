//! Charts and the HTML page, drawn from the figures alone.
//!
//! `charts` decides what to show, `plot` turns that into SVG, and `page` sets the findings, the tables and the
//! charts in one HTML file.

mod brief;
mod cases;
mod charts;
mod derived;
mod findings;
mod fit;
mod page;

use indexmap::IndexMap;
use serde_json::json;

use crate::plot::{Chart, Drawing};
pub use brief::{Brief, BriefColumn};
use cases::Audience;
pub use findings::Finding;

use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::diff::Diff;
use crate::figures::Results;
use crate::input::listed;

pub(crate) const PAGE: &str = "report.html";

/// What a run has to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What it found, in plain sentences.
    pub findings: Vec<Finding>,
    /// The scenario's own charts, then the default ones.
    pub charts: Vec<Drawing>,
    /// What to know about the charts, such as series that one left out.
    pub notes: Vec<String>,
    /// All of it as one page that loads nothing.
    pub html: String,
}

impl Results {
    /// Words the findings, draws the charts, and sets both in a page.
    pub fn report(&self) -> Result<Report, Error> {
        let (planned, mut notes) = charts::plan(self, Audience::Report);
        let (findings, charts) = (findings::findings(self), parallel::try_map(&planned, |chart| Ok(chart.draw()))?);
        let html = page::html(page::contents(self, &findings, &planned, &charts, Audience::Report)?)?;
        notes.extend(omissions(&planned));
        notes.extend(
            charts.iter().flat_map(|chart| chart.notes.iter().map(|note| format!("chart {}: {note}", chart.name))),
        );
        Ok(Report { findings, charts, notes, html })
    }

    /// What the report is filled with, for the explorer. Its shape may change in any release.
    #[doc(hidden)]
    pub fn report_contents(&self) -> Result<serde_json::Value, Error> {
        let (planned, _) = charts::plan(self, Audience::Explorer);
        let charts = Vec::from_iter(planned.iter().map(Chart::draw));
        Ok(json!(page::contents(self, &findings::findings(self), &planned, &charts, Audience::Explorer)?))
    }
}

impl Diff {
    /// Draws a before-and-after chart of each leading metric, and sets them in a page with the changes.
    pub fn report(&self) -> Result<Report, Error> {
        let planned = charts::before_after(self);
        let charts = Vec::from_iter(planned.iter().map(Chart::draw));
        let html = page::comparison::html(self, &planned, &charts)?;
        Ok(Report { findings: Vec::new(), charts, notes: Vec::new(), html })
    }

    /// Each change under its case's number and its heading in the summary, for the explorer. Its shape may change in
    /// any release.
    #[doc(hidden)]
    pub fn in_brief(&self) -> serde_json::Value {
        let (leading, rest) = self.changes.split_at(self.leading);
        let changes = leading.iter().chain(rest.iter().filter(|change| !change.is_far_in_a_tail())).map(|change| {
            let ([old, _, amount], metric) = (change.texts(), change.metric.title());
            json!({ "case": change.number, "metric": metric, "old": old, "change": amount })
        });
        json!({ "headline": self.headline(), "notes": self.notes, "changes": Vec::from_iter(changes) })
    }
}

/// One note for all the charts that left out the same thing.
fn omissions(charts: &[Chart]) -> Vec<String> {
    let mut files: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for chart in charts {
        for omission in &chart.omissions {
            files.entry(omission).or_default().push(&chart.file);
        }
    }
    let note = |(omission, files): (&str, Vec<&str>)| {
        let subject = if files.len() == 1 { "chart" } else { "charts" };
        format!("{subject} {}: {omission}; a [[chart]] with `only` can show others", listed(&files, "and"))
    };
    files.into_iter().map(note).collect()
}
