//! Which charts a run gets, and what goes into each.

mod distributions;
mod duels;
mod examples;
mod series;
mod sweeps;

use super::cases::{self, Cases, is_small, leading_metrics, matchups, without};
use super::draw::{Body, Chart};
use crate::figures::{CaseFigures, Results, editions};
use crate::label::Swept;
use crate::number::counted;
use crate::request::{ChartRequest, Plot};
use series::{Planner, Room};

/// The scenario's own charts, then the default ones that have something to say.
pub(super) fn plan(results: &Results) -> Vec<Chart> {
    let planner = Planner::new(results);
    let mut charts: Vec<Chart> = results.charts.iter().map(|request| planner.requested(request)).collect();
    let mut defaults = [examples::charts(&planner, &cases::examples(results)), sweeps::charts(&planner)];
    if matchups(results).next().is_some_and(|first| !is_small(&first) || !leading_metrics(results, &first).is_empty()) {
        defaults.reverse();
    }
    let replaced = |chart: &Chart| results.charts.iter().any(|request| request.file.eq_ignore_ascii_case(&chart.file));
    charts.extend(defaults.into_iter().flatten().filter(|chart| !replaced(chart)));
    charts
}

impl Planner<'_> {
    fn requested(&self, request: &ChartRequest) -> Chart {
        let cases: Cases = request.cases.iter().map(|&index| &self.results.cases[index]).collect();
        let chart = match request.plot {
            Plot::Lines { x, y } => self.lines(&self.overlaid(&cases, &[x], request.series), x, y, request.log),
            Plot::Heatmap { x, y, colour } => self.heatmap(&cases, [x, y], colour, request.log),
            Plot::Distribution { measure, at_least } => {
                let panels = self.overlaid(&cases, &[], request.series);
                self.distribution(&Room::CURVES.select(&panels, |_| true), measure, at_least, request.log)
            }
        };
        let title = request.title.clone().unwrap_or(chart.title);
        Chart { file: request.file.clone(), title, width: request.width, height: request.height, ..chart }
    }

    /// A chart of these cases, still without a file name.
    fn chart(&self, title: impl Into<String>, cases: &[&CaseFigures], omissions: Vec<String>, body: Body) -> Chart {
        let context = self.context(cases, body.shows_simulation(), false);
        Chart { file: String::new(), title: title.into(), context, omissions, width: None, height: None, body }
    }

    /// What the cases have in common: `Ranger · entropy · 100,000 fights of 100 attacks`.
    fn context(&self, cases: &[&CaseFigures], simulated: bool, of_duels: bool) -> String {
        let Some(first) = cases.first() else { return String::new() };
        let shared = |of: fn(&CaseFigures) -> u64| cases.iter().all(|case| of(case) == of(first)).then(|| of(first));
        let fights = shared(|case| case.fights).filter(|_| simulated);
        let (fight, length) = match of_duels {
            true => (
                "duel",
                shared(|case| case.rounds.unwrap_or(0)).map(|rounds| format!("up to {}", counted(rounds, "round"))),
            ),
            false => ("fight", shared(|case| case.attacks).map(|attacks| counted(attacks, "attack"))),
        };
        let mut size = match (fights, length) {
            (Some(fights), Some(length)) => format!("{} of {length}", counted(fights, fight)),
            (Some(fights), None) => counted(fights, fight),
            (None, Some(length)) => format!("{fight}s of {length}"),
            (None, None) => String::new(),
        };
        if !of_duels && cases.iter().any(|case| case.rounds.is_some()) {
            size = format!("{size}, unopposed").trim_start_matches(", ").to_owned();
        }
        let name = self.results.case_name(first, &without(&self.results.dimensions(), &self.results.varying(cases)));
        let is_swept = self.results.columns.iter().any(|column| column.swept == Swept::Edition);
        let editions = editions(cases.iter().filter(|_| !is_swept).map(|case| (&*case.rules, case.edition)));
        [name, editions.join(", "), size].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }
}
