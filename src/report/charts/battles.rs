//! How a battle stands after each round.

use super::distributions::{likely_range, sample_points, zip_figures};
use super::planner::ChartPlanner;
use super::series::{Capacity, omission};
use crate::figures::{CaseFigures, Figure, words};
use crate::metric::{Measure, Metric, Unit};
use crate::plot::{Chart, ChartBody, Curve, CurveKind, CurvePoint, Curves, Panel, Quantity, SeriesStyle};
use crate::report::cases::Cases;

/// In the order of the endings, each with the place of its style.
const CURVES: [(&str, usize); 4] =
    [("the attacker has won", 0), ("the defender has won", 1), ("drawn", 2), ("still fighting", 6)];

fn endings(case: &CaseFigures) -> &[(u64, [Figure; 3])] {
    case.featured().map_or(&[], |details| &details.endings)
}

/// The share of battles that have ended each way by the end of a round, and then of those that go on.
fn shares_after(case: &CaseFigures, round: u64) -> [Figure; 4] {
    let zero =
        endings(case).first().map(|(_, figures)| zip_figures(figures[0], figures[0], |_, _| 0.0)).unwrap_or_default();
    let so_far = || endings(case).iter().take_while(|(ended, _)| *ended <= round);
    let [won, lost, drawn] =
        [0, 1, 2].map(|ending| so_far().fold(zero, |sum, (_, own)| zip_figures(sum, own[ending], |a, b| a + b)));
    [won, lost, drawn, case.figure(Metric::AtLeast(Measure::Rounds, round + 1))]
}

impl ChartPlanner<'_> {
    pub(super) fn battle_progress(&self, cases: &[&CaseFigures]) -> Option<Chart> {
        const VISIBLE: f64 = 1e-3;
        let battles: Cases = cases.iter().copied().filter(|case| !endings(case).is_empty()).collect();
        let shown = battles.get(..battles.len().min(Capacity::CURVES.panels)).filter(|shown| !shown.is_empty())?;
        let dimensions = self.results.varying(shown);
        let (first, last) = self.asked_or((0, likely_range(shown, Measure::Rounds, VISIBLE).1));
        let has_draws = shown.iter().any(|case| shares_after(case, last)[2].best() > Some(VISIBLE));
        let panel = |case: &&CaseFigures| {
            let last = last.min(case.rounds.unwrap_or(last));
            let by_round =
                Vec::from_iter(sample_points((first.min(last), last)).map(|round| (round, shares_after(case, round))));
            let curve = |(place, (name, style)): (usize, (&str, usize))| Curve {
                name: name.into(),
                style: SeriesStyle::nth(style),
                points: by_round.iter().map(|(round, shares)| CurvePoint::new(*round as f64, shares[place])).collect(),
            };
            let curves = CURVES.into_iter().enumerate().filter(|(place, _)| has_draws || *place != 2);
            Panel { title: self.case_name(case, &dimensions), items: curves.map(curve).collect() }
        };
        let noun = words::battle(shown);
        let (x, y) =
            (Quantity::linear("After round", Unit::Whole), Quantity::linear(format!("Share of {noun}s"), Unit::Chance));
        let body = ChartBody::Curves(vec![Curves::new(x, y, CurveKind::Line, shown.iter().map(panel).collect())]);
        let omissions = Vec::from_iter(omission(shown.len(), battles.len(), "cases"));
        Some(self.chart(&format!("How the {noun} stands"), shown, &omissions, body))
    }
}
