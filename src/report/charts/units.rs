//! The charts that have a bar for each unit.

use super::planner::ChartPlanner;
use super::series::{Capacity, CaseSeries, omission};
use crate::figures::{CaseFigures, FEW_UNITS, UnitMetric};
use crate::metric::Metric;
use crate::model::label::Dimension;
use crate::model::side::Side;
use crate::plot::{Bar, CaseRow, CaseRows, Chart, ChartBody, Panel, Quantity};
use crate::report::cases::{Cases, without};

/// The bars of one chart, and the rows of one side.
const MOST_BARS: usize = 120;
const MOST_ROWS: usize = 2 * FEW_UNITS;

impl<'a> ChartPlanner<'a> {
    /// A panel for each side of each battle, in which each unit has a bar for each luck.
    pub(super) fn units(&self, cases: &[&'a CaseFigures], metric: UnitMetric) -> Option<Chart> {
        let cases = Cases::from_iter(
            cases.iter().copied().filter(|case| case.has_several_units() && case.knows(Metric::WinChance)),
        );
        // Only the cases of one sweep point have the same units.
        let keys = without(&self.results.varying(&cases), &[Dimension::Luck]);
        let settings = self.faceted(&cases, &[], None, &keys);
        let selection = Capacity::CURVES.select(&settings, |_| true);
        let (mut panels, mut shown, mut omissions) = (Vec::new(), Vec::new(), selection.omissions.clone());
        let mut bars = 0;
        for setting in &selection.panels {
            let name = self.results.case_name(setting.items[0].cases[0], &keys);
            let mut sides = Side::BOTH.map(|side| side_panel(&name, &setting.items, side, metric));
            for side in &mut sides {
                omissions.extend(omission(MOST_ROWS, side.items.len(), "kinds of unit on a side"));
                side.items.truncate(MOST_ROWS);
                bars += side.items.len() * setting.items.len();
            }
            if bars > MOST_BARS && !panels.is_empty() {
                break;
            }
            panels.extend(sides);
            shown.extend(setting.items.iter().map(|series| series.cases[0]));
        }
        omissions.extend(omission(shown.len(), selection.cases().len(), "cases"));
        omissions.dedup();
        let (title, axis) = match metric {
            UnitMetric::DeathChance => ("Who dies", metric.title().to_owned()),
            _ => ("Who does the damage", format!("{} by one unit in a battle", metric.title())),
        };
        let body = ChartBody::Bars(CaseRows { x: Quantity::linear(axis, metric.like().declaration().unit), panels });
        (!shown.is_empty()).then(|| self.chart(title, &shown, &omissions, body))
    }
}

fn side_panel(setting: &str, lucks: &[&CaseSeries], side: Side, metric: UnitMetric) -> Panel<CaseRow<Vec<Bar>>> {
    let lucks = Vec::from_iter(lucks.iter().map(|series| (series, series.cases[0].unit_groups(side, FEW_UNITS))));
    let row = |place: usize| {
        let bars = lucks.iter().filter_map(|(series, groups)| {
            Some(Bar { name: series.name.clone(), style: series.style, figure: groups.get(place)?.mean(metric) })
        });
        CaseRow { name: lucks[0].1[place].label(), style: lucks[0].0.style, content: bars.collect() }
    };
    let title = match setting {
        "" => ["Attackers", "Defenders"][side].to_owned(),
        name => format!("{name} · {side}s"),
    };
    Panel { title, items: (0..lucks[0].1.len()).map(row).collect() }
}
