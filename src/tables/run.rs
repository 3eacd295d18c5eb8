//! The tables that every run gives.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::case_columns::{CaseLabels, case_columns};
use super::column::{Cells, Column, TableBuilder};
use super::csv::csv;
use crate::figures::{CaseFigures, Details, Figure, Results, UnitMetric};
use crate::metric::{Engines, Measure, Metric};
use crate::model::label::{SweepColumn, SweepKind};

/// One of the tables that a run gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableKind {
    /// A row for each case, with every metric.
    Summary,
    /// How often each outcome comes.
    Outcomes,
    /// How often each measure takes each value.
    Distributions,
    /// What the rule worked out from the stats.
    Derived,
    /// The chance that each attack of a fight lands.
    Timeline,
    /// Each attacker's own figures.
    Attackers,
    /// A row for each metric of each case, with its standard error and its interval.
    Figures,
    /// How each unit of a battle fares.
    Units,
}

impl TableKind {
    /// Every table.
    pub const ALL: &[Self] = &[
        Self::Summary,
        Self::Figures,
        Self::Outcomes,
        Self::Distributions,
        Self::Derived,
        Self::Timeline,
        Self::Attackers,
        Self::Units,
    ];

    /// The stem of its file, such as `"summary"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Figures => "figures",
            Self::Outcomes => "outcomes",
            Self::Distributions => "distributions",
            Self::Derived => "derived",
            Self::Timeline => "timeline",
            Self::Attackers => "attackers",
            Self::Units => "units",
        }
    }
}

impl Results {
    /// A table's columns. All but the summary and the figures hold only the cases that have their
    /// [details](CaseFigures::details).
    pub fn table(&self, table: TableKind) -> Vec<Column> {
        self.batch().table(table)
    }

    /// The same as a polars data frame.
    ///
    /// ```
    /// use tohit::{Overrides, RunOptions, Scenario, TableKind};
    ///
    /// let text = "fights = 100\n[[matchup]]\nrules = 'flat'\nsweep.attacker.hit_chance = ['25%', '50%']";
    /// let results = Scenario::parse(text, &Overrides::default())?.run(&RunOptions::default())?;
    /// let summary = results.frame(TableKind::Summary);
    /// assert_eq!(summary.column("hit_rate_exact")?.f64()?.get(1), Some(0.5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "system")]
    pub fn frame(&self, table: TableKind) -> polars::frame::DataFrame {
        super::frame::of(&self.table(table))
    }

    /// The same as the bytes of a CSV file, in which no spreadsheet takes text for a formula.
    pub fn csv(&self, table: TableKind) -> Vec<u8> {
        csv(&self.table(table), true)
    }

    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch { cases: &self.cases, sweep: &self.columns, shown: &self.show.metrics }
    }
}

/// Some cases, with the sweep columns and the shown metrics of their run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Batch<'a> {
    pub cases: &'a [CaseFigures],
    pub sweep: &'a [SweepColumn],
    pub shown: &'a [Metric],
}

impl<'a> Batch<'a> {
    pub fn table(self, kind: TableKind) -> Vec<Column> {
        match kind {
            TableKind::Summary => self.summary(),
            TableKind::Figures => {
                let mut table = self.rows_of_cases(|case| case.rows().iter());
                table.add("metric", displayed(table.rows.iter().map(|row| row.metric)));
                table.decimal("simulated", |row| row.figure.simulated);
                table.decimal("standard_error", |row| row.standard_error);
                table.decimal("low", |row| Some(row.interval?.low));
                table.decimal("high", |row| Some(row.interval?.high));
                table.decimal("exact", |row| row.figure.exact);
                table.text("reason", |row| Some(row.missing?.to_string()));
                table.columns
            }
            TableKind::Outcomes => {
                let mut table = self.rows(|details| details.outcomes.iter());
                table.text("outcome", |row| Some(row.outcome.name()));
                table.whole("count", |row| row.count);
                table.decimal("share", |row| row.share.simulated);
                table.decimal("exact", |row| row.share.exact);
                table.columns
            }
            TableKind::Distributions => {
                let mut table = self.rows(|details| {
                    let rows = |measure| details.distribution(measure).iter().map(move |row| (measure, row));
                    Measure::ALL.into_iter().flat_map(rows)
                });
                table.add("measure", displayed(table.rows.iter().map(|(measure, _)| measure.name())));
                table.whole("value", |(_, row)| Some(row.value));
                table.whole("count", |(_, row)| row.count);
                table.decimal("share", |(_, row)| row.share.simulated);
                table.decimal("exact", |(_, row)| row.share.exact);
                table.decimal("at_least", |(_, row)| row.at_least.simulated);
                table.decimal("at_least_exact", |(_, row)| row.at_least.exact);
                table.columns
            }
            TableKind::Derived => {
                let mut table = self.rows(|details| details.derived.iter());
                table.whole("attacker", |row| Some(row.attacker as u64));
                table.text("stat", |row| Some(row.stat));
                table.decimal("value", |row| Some(row.value));
                table.columns
            }
            TableKind::Timeline => {
                let mut table = self.rows(|details| (1..).zip(&details.timeline));
                table.whole("attack", |(attack, _)| Some(*attack));
                table.decimal("hit_rate_exact", |(_, chance)| Some(**chance));
                table.columns
            }
            TableKind::Attackers => {
                let mut table = self.rows(|details| (1..).zip(&details.attackers));
                table.whole("attacker", |(attacker, _)| Some(*attacker));
                table.text("name", |(_, row)| row.name.clone());
                table.decimal("hit_rate_exact", |(_, row)| row.hit_rate);
                table.decimal("shutout_chance_exact", |(_, row)| row.shutout_chance);
                table.columns
            }
            TableKind::Units => {
                let mut table = self.rows(|details| details.units.iter());
                table.add("side", displayed(table.rows.iter().map(|row| row.side)));
                table.whole("unit", |row| Some(row.unit as u64));
                table.text("name", |row| row.name.clone());
                for metric in UnitMetric::ALL {
                    table.decimal(metric.name(), |row| row.figure(metric).simulated);
                    table.decimal(&format!("{}_exact", metric.name()), |row| row.figure(metric).exact);
                }
                for metric in UnitMetric::ALL {
                    table.decimal(&format!("{}_error", metric.name()), |row| row.standard_errors[metric as usize]);
                }
                table.columns
            }
        }
    }

    fn summary(self) -> Vec<Column> {
        let mut table = self.rows_of_cases(std::iter::once);
        let is_swept = |swept: SweepKind| self.sweep.iter().any(|column| column.swept == swept);
        table.text("rules", |case| Some(case.rules.clone()));
        if !is_swept(SweepKind::Edition) {
            table.text("edition", |case| case.edition);
        }
        table.whole("fights", |case| Some(case.fights));
        if !is_swept(SweepKind::Attacks) {
            table.whole("attacks", |case| case.attacks_per_fight());
        }
        let shown = self.shown.iter().copied().filter(|metric| !metric.is_in_summary());
        for metric in Metric::all_in_summary().chain(shown) {
            add_metric(&mut table, metric);
        }
        table.text("notes", |case| (!case.notes.is_empty()).then(|| case.notes.join(" ")));
        table.columns
    }

    fn rows<I: Iterator>(self, rows_of: impl Fn(&'a Details) -> I + Copy) -> TableBuilder<I::Item> {
        self.rows_of_cases(|case| case.details.as_deref().into_iter().flat_map(rows_of))
    }

    /// Starts a table with the columns that say which case each row is of.
    fn rows_of_cases<I: Iterator>(self, rows_of: impl Fn(&'a CaseFigures) -> I) -> TableBuilder<I::Item> {
        let (mut rows, mut owners) = (Vec::new(), Vec::new());
        for (index, case) in self.cases.iter().enumerate() {
            rows.extend(rows_of(case));
            owners.resize(rows.len(), index);
        }
        let cases = Vec::from_iter(self.cases.iter().map(CaseLabels::of));
        TableBuilder { rows, columns: case_columns(self.sweep, &cases, owners) }
    }
}

/// A column of few distinct names, each of which is written once and shared.
fn displayed<T: Copy + Eq + std::hash::Hash + ToString>(names: impl Iterator<Item = T>) -> Cells {
    let mut texts = IndexMap::<T, Arc<str>, FxBuildHasher>::default();
    let mut text = |name: T| texts.entry(name).or_insert_with(|| name.to_string().into()).clone();
    Cells::Text(names.map(|name| Some(text(name))).collect())
}

fn add_metric(table: &mut TableBuilder<&CaseFigures>, metric: Metric) {
    let declaration = metric.declaration();
    // Each metric of the summary has a row under its own name, wherever it applies.
    let own = |case: &CaseFigures| case.rows().iter().find(|row| row.metric == metric).map(|row| row.figure);
    let figure =
        |case: &&CaseFigures| if metric.is_in_summary() { own(case).unwrap_or_default() } else { case.figure(metric) };
    let mut figures = TableBuilder::of(table.rows.iter().map(figure));
    let mut add = |name: &str, part: fn(&Figure) -> Option<f64>| {
        if metric.is_whole() {
            figures.whole(name, |figure| part(figure).map(|figure| figure as u64));
        } else {
            figures.decimal(name, part);
        }
    };
    match declaration.engines {
        Engines::Simulated => add(&metric.to_string(), |figure| figure.simulated),
        Engines::Exact => add(&metric.to_string(), |figure| figure.exact),
        Engines::Both => {
            add(&metric.to_string(), |figure| figure.simulated);
            add(&format!("{metric}_exact"), |figure| figure.exact);
        }
    }
    table.columns.append(&mut figures.columns);
    if declaration.summary_interval {
        table.decimal(&format!("{metric}_low"), |case| Some(case.interval(metric)?.low));
        table.decimal(&format!("{metric}_high"), |case| Some(case.interval(metric)?.high));
    }
}
