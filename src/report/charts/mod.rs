//! Which charts a run or a comparison gets, and what goes into each.

mod battles;
mod before_after;
mod distributions;
mod planner;
mod requested;
mod series;
mod single_cases;
mod styles;
mod sweeps;
mod units;

pub(super) use before_after::before_after;
use planner::ChartPlanner;

use super::cases::{Audience, examples, is_small, leading_metrics, matchups};
use crate::figures::Results;
use crate::input::listed;
use crate::plot::Chart;

/// The scenario's own charts, then the default ones that have something to say; and notes on those it asks for in vain.
pub(super) fn plan(results: &Results, audience: Audience) -> (Vec<Chart>, Vec<String>) {
    let (mut charts, mut notes) = (Vec::new(), Vec::new());
    let planner = ChartPlanner::new(results);
    let mut defaults = planner.defaults();
    if audience == Audience::Explorer {
        defaults.extend(sweeps::derived_charts(&planner));
    }
    for parts in results.charts.chunk_by(|a, b| a.file == b.file) {
        if let Some(chart) = requested::chart(results, parts) {
            charts.push(chart);
        } else {
            let (file, names) = (&parts[0].file, listed(&Vec::from_iter(defaults.iter().map(|it| &it.file)), "and"));
            notes.push(format!("this run has no default chart `{file}` for its [[chart]] to change; it has {names}"));
        }
    }
    defaults.retain(|chart| !results.charts.iter().any(|request| request.file.eq_ignore_ascii_case(&chart.file)));
    charts.extend(defaults);
    (charts, notes)
}

/// A name as part of a file's: `at_most(kills, 2)` as `at-most-kills-2`.
fn hyphenated(name: &str) -> String {
    Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-")
}

impl ChartPlanner<'_> {
    fn defaults(&self) -> Vec<Chart> {
        let results = self.results;
        let (single, swept) = (single_cases::charts(self, &examples(results)), sweeps::charts(self));
        let first = matchups(results).next().unwrap_or_default();
        let sweeps_lead = !is_small(&first) || !leading_metrics(results, &first).is_empty();
        if sweeps_lead { [swept, single] } else { [single, swept] }.into_iter().flatten().collect()
    }
}
