//! What all of a run's charts are planned with: sorting cases into panels and series, and captioning them.

use indexmap::IndexMap;

use super::series::{Capacity, CaseSeries};
use super::styles::Palette;
use crate::common::number::counted;
use crate::figures::{CaseFigures, Results, editions, words};
use crate::model::label::{Dimension, SweepKind};
use crate::plot::{Chart, ChartBody, Panel, shared};
use crate::report::cases::{Cases, are_battles, grouped_by, without};
use crate::request::Appearance;

pub(super) type SeriesPanels<'a> = Vec<Panel<CaseSeries<'a>>>;

pub(super) struct ChartPlanner<'a> {
    pub results: &'a Results,
    pub appearance: Appearance,
    /// Of the charts with curves or cells.
    pub capacity: Capacity,
    /// What was asked to have a panel for each of its values.
    pub facet: Option<Dimension>,
    pub palette: Palette<'a>,
}

impl<'a> ChartPlanner<'a> {
    pub fn new(results: &'a Results) -> Self {
        let appearance = Appearance { style: results.inputs.style, ..Appearance::default() };
        Self { results, appearance, capacity: Capacity::CURVES, facet: None, palette: Palette::new(results) }
    }

    /// Where lucks are compared, a panel for each comparison; otherwise all series in one. `along` is the x axis.
    pub fn panels(&self, cases: &[&'a CaseFigures], along: &[Dimension]) -> SeriesPanels<'a> {
        let others = without(&self.results.varying(cases), &[along, &[Dimension::Luck]].concat());
        let panels = self.faceted(cases, along, None, &others);
        if panels.iter().any(|panel| panel.items.len() > 1) { panels } else { self.faceted(cases, along, None, &[]) }
    }

    /// A panel for each combination of `facets`, with a series for whatever else differs, named by `lead` first.
    pub fn faceted(
        &self,
        cases: &[&'a CaseFigures],
        along: &[Dimension],
        lead: Option<Dimension>,
        facets: &[Dimension],
    ) -> SeriesPanels<'a> {
        let mut dimensions = without(&self.results.varying(cases), &[along, facets].concat());
        dimensions.sort_by_key(|dimension| Some(*dimension) != lead);
        let firsts: Cases = grouped_by(cases, &dimensions).iter().map(|cases| cases[0]).collect();
        let names = firsts.iter().map(|case| self.case_name(case, &dimensions));
        let styles = IndexMap::<_, _>::from_iter(names.zip(self.palette.styles(&firsts, &dimensions)));
        let has_one_luck = dimensions.is_empty() && !along.contains(&Dimension::Luck);
        let series = |cases: Cases<'a>| {
            let name = self.case_name(cases[0], &dimensions);
            CaseSeries { style: if has_one_luck { self.palette.of_luck(cases[0]) } else { styles[&name] }, name, cases }
        };
        let panel = |cases: &Cases<'a>| Panel {
            title: self.case_name(cases[0], facets),
            items: grouped_by(cases, &dimensions).into_iter().map(series).collect(),
        };
        grouped_by(cases, facets).iter().map(panel).collect()
    }

    /// What the rows of a dimension's roster are: `attacker`, `defender` or `row`.
    pub fn roster_of(&self, dimension: Dimension) -> Option<&'static str> {
        let Dimension::Sweep(column) = dimension else { return None };
        if let SweepKind::Roster(subject) = self.results.columns[column].swept { Some(subject) } else { None }
    }

    /// Whether a figure could be taken for the defender's, which has a name or strikes back.
    pub fn must_name_sides(&self, case: &CaseFigures) -> bool {
        let names_defender = |key: Dimension| self.roster_of(key) == Some("defender") && case.label(key).is_some();
        case.is_battle() || self.results.dimensions().into_iter().any(names_defender)
    }

    /// A case by its labels in `dimensions`, with the side that a roster's row is on: `attacker Cleric · entropy`.
    pub fn case_name(&self, case: &CaseFigures, dimensions: &[Dimension]) -> String {
        let part = |&dimension: &Dimension| {
            let (label, name) = (case.label(dimension)?, self.results.case_name(case, &[dimension]));
            let is_bare = self.results.is_name(dimension, &label) && self.must_name_sides(case);
            let side = self.roster_of(dimension).filter(|subject| is_bare && *subject != "row");
            Some(side.map_or(name.clone(), |side| format!("{side} {name}")))
        };
        Vec::from_iter(dimensions.iter().filter_map(part)).join(" · ")
    }

    /// A chart of these cases, still without a file name.
    pub fn chart(&self, title: &str, cases: &[&CaseFigures], omissions: &[String], body: ChartBody) -> Chart {
        let chart = Chart::new(title, self.context(cases, !body.is_exact()), body);
        Chart { cases: cases.len(), omissions: omissions.to_vec(), ..chart.with_appearance(&self.appearance) }
    }

    /// What the cases have in common: `Ranger · entropy · 100,000 fights of 100 attacks`.
    fn context(&self, cases: &[&CaseFigures], simulated: bool) -> String {
        let Some(first) = cases.first() else { return String::new() };
        let shared = |of: fn(&CaseFigures) -> u64| shared(cases.iter().map(|case| of(case)));
        let fights = shared(|case| case.fights).filter(|_| simulated);
        let rounds = shared(|case| case.rounds.unwrap_or(0))
            .filter(|rounds| *rounds > 0)
            .map(|most| format!("up to {}", counted(most, "round")));
        let attacks = shared(|case| case.attacks_per_fight().unwrap_or(0))
            .filter(|attacks| *attacks > 0)
            .map(|attacks| counted(attacks, "attack"));
        let (fight, length) = if are_battles(cases) { (words::battle(cases), rounds) } else { ("fight", attacks) };
        let size = match (fights, length) {
            (Some(fights), Some(length)) => format!("{} of {length}", counted(fights, fight)),
            (Some(fights), None) => counted(fights, fight),
            (None, Some(length)) => format!("{fight}s of {length}"),
            (None, None) if are_battles(cases) => format!("{fight}s"),
            (None, None) => String::new(),
        };
        let name = self.case_name(first, &without(&self.results.dimensions(), &self.results.varying(cases)));
        let is_swept = self.results.columns.iter().any(|column| column.swept == SweepKind::Edition);
        let editions = editions(cases.iter().filter(|_| !is_swept).map(|case| (&*case.rules, case.edition)));
        [name, editions.join(", "), size].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }
}
