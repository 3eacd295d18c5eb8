//! What a log has to show: a verdict, a table, a chart and a page.

mod chart;
mod overview;
mod verdict;

use super::findings::Finding;
use super::{Report, page};
use crate::error::{Error, Result};
use crate::figures::Fit;

impl Fit {
    /// Words the verdict, draws the chart, and sets both in a page.
    pub fn report(&self) -> Result<Report, Error> {
        let (sentences, chart) = (self.verdict(), chart::chart(self));
        let drawing = chart.draw();
        let tables = [("The candidates", self.overview()), ("How unusual the log is", self.surprises_in_words())];
        let html = page::fit_html(self, &self.scope(), &sentences, &tables, (&chart, &drawing))?;
        let findings = vec![Finding { subject: String::new(), sentences }];
        Ok(Report { findings, charts: vec![drawing], notes: Vec::new(), html })
    }
}
