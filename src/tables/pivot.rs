//! A scenario's own tables: the figures of a run, with some keys down the rows and others across.

use indexmap::{IndexMap, IndexSet};

use super::column::{Cells, Column, distinct};
use super::csv::csv;
use super::text::{ColumnGroup, LabelColumn, TextTable};
use crate::common::limits;
use crate::common::number::{counted, fixed, grouped, significant};
use crate::figures::{CaseFigures, Figure, Results, damage_metrics, words};
use crate::input::listed;
use crate::metric::{Engines, Metric};
use crate::model::label::{Dimension, Label, SweepKind};
use crate::request::{Combine, Labelled, TableRequest};

/// A `[[table]]` of a scenario, or the `grid` of its two rosters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pivot {
    /// The stem of its files in `tables/`.
    pub name: String,
    /// Whether its figures are exact. Otherwise they are simulated throughout.
    pub is_exact: bool,
    /// The keys of its rows, and then its figures. A wait that may never end is infinite.
    pub columns: Vec<Column>,
    pub(crate) text: TextTable,
}

impl Pivot {
    /// Its title.
    pub fn title(&self) -> &str {
        &self.text.title
    }

    /// What its figures are, and how they were found.
    pub fn caption(&self) -> &str {
        &self.text.caption
    }

    /// Its columns as a polars data frame.
    #[cfg(feature = "system")]
    pub fn frame(&self) -> polars::frame::DataFrame {
        super::frame::of(&self.columns)
    }

    /// The same as the bytes of a CSV file, in which no spreadsheet takes text for a formula.
    pub fn csv(&self) -> Vec<u8> {
        csv(&self.columns, true)
    }
}

impl Results {
    /// The scenario's own tables, and then the grid of its two rosters, if it has two.
    pub fn pivots(&self) -> Vec<Pivot> {
        let grid = self.grid();
        self.tables.iter().chain(&grid).map(|request| PivotBuilder { results: self, request }.pivot()).collect()
    }

    /// The leading metric, with attackers down the rows and defenders across.
    fn grid(&self) -> Option<TableRequest> {
        if self.tables.iter().any(|table| table.file.eq_ignore_ascii_case(TableRequest::GRID)) {
            return None;
        }
        let is_roster = |column: &usize| matches!(self.columns[*column].swept, SweepKind::Roster(_));
        let rosters_of = |case: &CaseFigures| {
            Vec::from_iter((0..self.columns.len()).filter(|column| is_roster(column) && case.point[*column].is_some()))
        };
        let mut rosters = self.cases.iter().map(rosters_of).find(|rosters| rosters.len() > 1)?;
        let has_them = |case: &&CaseFigures| rosters.iter().all(|column| case.point[*column].is_some());
        let cases = Vec::from_iter(self.cases.iter().filter(has_them));
        let count = |keys: &[Dimension]| PivotAxis::of(&cases, keys).labels.len();
        rosters.sort_by_key(|column| {
            let fits_across = count(&[Dimension::Sweep(*column)]) <= limits::TABLE_COLUMNS;
            (fits_across, self.columns[*column].swept == SweepKind::Roster("defender"))
        });

        let others = (0..self.columns.len()).filter(|column| !rosters.contains(column)).map(Dimension::Sweep);
        let mut rows = Vec::from_iter([Dimension::Matchup].into_iter().chain(others).chain([Dimension::Luck]));
        rows.retain(|key| count(&[*key]) > 1);
        rows.extend(rosters.iter().copied().map(Dimension::Sweep));
        // Rows of one name cannot be told apart.
        if count(&rows) < cases.len() {
            return None;
        }
        let columns = rows.split_off(rows.len() - 1);
        if count(&columns) > limits::TABLE_COLUMNS || count(&rows) * count(&columns) > limits::TABLE_CELLS {
            return None;
        }
        let usual = [Metric::WinChance].into_iter().chain(damage_metrics(cases.iter().copied()));
        let mut leading = self.show.metrics.iter().copied().chain(usual);
        let metric = leading.find(|metric| cases.iter().any(|case| case.has_figure_for(*metric)));
        Some(TableRequest {
            file: TableRequest::GRID.to_owned(),
            rows,
            columns,
            metrics: vec![metric.unwrap_or(Metric::HitRate)],
            cases: cases.iter().map(|case| case.number - 1).collect(),
            ..TableRequest::default()
        })
    }
}

/// The rows of a pivot, or its columns.
struct PivotAxis {
    /// Of each row, for each key. Each key's values keep the scenario's order, and the first key changes slowest.
    labels: Vec<Vec<Option<Label>>>,
    /// The row of each case.
    places: Vec<usize>,
}

impl PivotAxis {
    fn of(cases: &[&CaseFigures], keys: &[Dimension]) -> Self {
        let mut values = vec![IndexSet::new(); keys.len()];
        let mut ranks_of = |case: &CaseFigures| {
            let rank = |(key, values): (&Dimension, &mut IndexSet<_>)| {
                values.insert_full(case.label(*key).map(|label| label.to_string())).0
            };
            Vec::from_iter(keys.iter().zip(&mut values).map(rank))
        };
        let ranks = Vec::from_iter(cases.iter().map(|case| ranks_of(case)));
        let mut rows = IndexMap::<_, _>::from_iter(ranks.iter().zip(cases));
        rows.sort_keys();
        Self {
            labels: rows.values().map(|case| keys.iter().map(|key| case.label(*key)).collect()).collect(),
            places: ranks.iter().filter_map(|ranks| rows.get_index_of(&ranks)).collect(),
        }
    }
}

struct PivotBuilder<'a> {
    results: &'a Results,
    request: &'a TableRequest,
}

impl PivotBuilder<'_> {
    fn pivot(&self) -> Pivot {
        let TableRequest { file, metrics, .. } = self.request;
        let cases = Vec::from_iter(self.request.cases.iter().map(|index| &self.results.cases[*index]));
        let (rows, across) = (PivotAxis::of(&cases, &self.request.rows), PivotAxis::of(&cases, &self.request.columns));
        let is_only_simulated = |figure: Figure| figure.exact.is_none() && figure.simulated.is_some();
        let is_exact =
            !cases.iter().any(|case| metrics.iter().any(|metric| is_only_simulated(case.shown_figure(*metric))));

        let (mut columns, labels) = self.label_columns(&rows);
        let mut figures = Vec::new();
        let has_titles = metrics.len() > 1 && !self.request.columns.is_empty();
        for &metric in metrics {
            let (name, title) =
                (self.words(&Labelled::Metric(metric)).unwrap_or(metric.to_string()), self.title_of(metric));
            let mut texts = Vec::new();
            for (labels, cells) in across.labels.iter().zip(self.cells(&cases, [&rows, &across], metric, is_exact)) {
                let (header, heading) = match self.heading(labels) {
                    _ if labels.is_empty() => (name.clone(), title.clone()),
                    heading if has_titles => (format!("{name}, {heading}"), heading),
                    heading => (heading.clone(), heading),
                };
                texts.push((heading, cells.iter().map(|cell| self.rounded(metric, *cell)).collect()));
                columns.push(self.figure_column(&header, metric, cells));
            }
            figures.push(ColumnGroup { title: if has_titles { title } else { String::new() }, columns: texts });
        }
        let names = distinct(columns.iter().map(|column| column.name.clone()));
        columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);

        let keys = self.request.columns.iter().filter(|key| matches!(key, Dimension::Sweep(_)));
        let columns_key = Some(self.keys_in_words(keys)).filter(|keys| !keys.is_empty());
        let (title, caption) = (self.title(), self.caption(&cases, is_exact));
        let text = TextTable { title, caption, labels, figures, columns_key, footnote: None };
        Pivot { name: file.clone(), is_exact, columns, text }
    }

    /// A cell is empty if any of its cases lacks the figure, since the others alone would give a wrong one.
    fn cells(
        &self,
        cases: &[&CaseFigures],
        axes: [&PivotAxis; 2],
        metric: Metric,
        is_exact: bool,
    ) -> Vec<Vec<Option<f64>>> {
        let (mut values, mut unknown) = (Vec::new(), Vec::new());
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.has_figure_for(metric)) {
            let ([row, column], figure) = (axes.map(|axis| axis.places[index]), case.shown_figure(metric));
            let cannot_be_simulated =
                metric.declaration().engines == Engines::Exact || figure.exact == Some(f64::INFINITY);
            match if is_exact || cannot_be_simulated { figure.exact } else { figure.simulated } {
                Some(value) => values.push((row, column, value)),
                None => unknown.push((row, column)),
            }
        }
        let size = axes.map(|axis| axis.labels.len());
        let mut cells = super::pivot(&values, size, self.request.combine.unwrap_or(Combine::Mean));
        unknown.into_iter().for_each(|(row, column)| cells[column][row] = None);
        cells
    }

    fn is_whole(&self, metric: Metric) -> bool {
        metric.is_whole() && self.request.combine != Some(Combine::Mean)
    }

    fn figure_column(&self, header: &str, metric: Metric, cells: Vec<Option<f64>>) -> Column {
        if self.is_whole(metric) {
            return Column::of_numbers(header, cells.into_iter());
        }
        Column::new(header, Cells::Decimal(cells.into_iter().map(|cell| cell.map(significant)).collect()))
    }

    fn rounded(&self, metric: Metric, figure: Option<f64>) -> String {
        let Some(figure) = figure else { return "-".to_owned() };
        if figure.is_infinite() || self.is_whole(metric) || self.request.digits.is_none() && !metric.is_whole() {
            return metric.text(figure, 2, 0);
        }
        let (scale, unit) = if metric.is_chance() { (100.0, "%") } else { (1.0, "") };
        let (figure, digits) = (significant(figure * scale), self.request.digits.unwrap_or(2));
        let step = libm::exp10(-(digits as f64));
        // Nothing may pass for impossible or certain.
        let (sign, shown) = if figure > 0.0 && figure < step / 2.0 {
            ("<", step)
        } else if metric.is_chance() && figure < 100.0 && figure >= 100.0 - step / 2.0 {
            (">", 100.0 - step)
        } else {
            ("", figure)
        };
        format!("{sign}{}{unit}", grouped(fixed(shown, digits)))
    }

    /// The keys of the rows, typed and as text.
    fn label_columns(&self, rows: &PivotAxis) -> (Vec<Column>, Vec<LabelColumn>) {
        let column = |(place, key): (usize, &Dimension)| {
            let labels = Vec::from_iter(rows.labels.iter().map(|labels| self.relabelled(*key, &labels[place])));
            let texts = labels.iter().map(|label| label.as_ref().map(words::label).unwrap_or_default()).collect();
            let (name, text) = match (self.words(&Labelled::Key(*key)), key) {
                (None, Dimension::Sweep(column)) => {
                    let column = &self.results.columns[*column];
                    (column.name.clone(), LabelColumn::of_key(&column.subject().replace('_', " "), texts))
                }
                _ => (self.key_words(*key), LabelColumn::new(&self.key_words(*key), texts)),
            };
            (Column::of_labels(&name, labels.into_iter()), text)
        };
        self.request.rows.iter().enumerate().map(column).unzip()
    }

    fn heading(&self, labels: &[Option<Label>]) -> String {
        let labels = self.request.columns.iter().zip(labels).filter_map(|(key, label)| self.relabelled(*key, label));
        let labels = Vec::from_iter(labels.map(|label| label.to_string()));
        if labels.is_empty() { "not swept".to_owned() } else { labels.join(", ") }
    }

    fn words(&self, labelled: &Labelled) -> Option<String> {
        self.request.labels.iter().find(|(own, _)| own == labelled).map(|(_, words)| words.clone())
    }

    fn relabelled(&self, key: Dimension, label: &Option<Label>) -> Option<Label> {
        let label = label.clone()?;
        Some(self.words(&Labelled::Value(key, label.clone())).map_or(label, |words| Label::Text(words.into())))
    }

    fn key_words(&self, key: Dimension) -> String {
        self.words(&Labelled::Key(key)).unwrap_or_else(|| match key {
            Dimension::Matchup => "matchup".to_owned(),
            Dimension::Luck => "luck".to_owned(),
            Dimension::Sweep(column) => self.results.columns[column].in_words(),
        })
    }

    fn keys_in_words<'k>(&self, keys: impl IntoIterator<Item = &'k Dimension>) -> String {
        listed(&Vec::from_iter(keys.into_iter().map(|key| self.key_words(*key))), "and")
    }

    fn title_of(&self, metric: Metric) -> String {
        self.words(&Labelled::Metric(metric)).unwrap_or(metric.title())
    }

    fn metrics_in_words(&self) -> String {
        Vec::from_iter(self.request.metrics.iter().map(|metric| self.title_of(*metric))).join(" · ")
    }

    fn title(&self) -> String {
        let TableRequest { title, rows, columns, .. } = self.request;
        let keys = self.keys_in_words(rows.iter().chain(columns));
        title.clone().unwrap_or_else(|| format!("{} by {keys}", self.metrics_in_words()))
    }

    /// `Hit rate, exact, in fights of 100 attacks. Across: luck. Each cell is the mean over defender.`
    fn caption(&self, cases: &[&CaseFigures], is_exact: bool) -> String {
        let Self { results, request } = self;
        let shared =
            |of: fn(&CaseFigures) -> u64| Some(of(cases[0])).filter(|it| cases.iter().all(|case| of(case) == *it));
        let mut parts = vec![self.metrics_in_words()];
        parts.push(match shared(|case| case.fights) {
            _ if is_exact => "exact".to_owned(),
            Some(fights) => format!("simulated with {} a case and seed {}", counted(fights, "fight"), results.seed),
            None => format!("simulated with seed {}", results.seed),
        });
        let attacks = shared(|case| case.attacks).filter(|_| cases.iter().all(|case| !case.is_battle()));
        parts.extend(attacks.map(|attacks| format!("in fights of {}", counted(attacks, "attack"))));

        let mut combined = Vec::new();
        let keys =
            [Dimension::Matchup, Dimension::Luck].into_iter().chain((0..results.columns.len()).map(Dimension::Sweep));
        for key in keys.filter(|key| !request.rows.contains(key) && !request.columns.contains(key)) {
            let label = cases[0].label(key);
            if cases.iter().any(|case| case.label(key) != label) {
                combined.push(key);
            } else if results.cases.iter().any(|case| case.label(key) != label) {
                parts.extend(self.relabelled(key, &label).map(|label| format!("for {} {label}", self.key_words(key))));
            }
        }
        let mut caption = parts.join(", ") + ".";
        if !request.columns.is_empty() {
            caption += &format!(" Down: {}.", self.keys_in_words(&request.rows));
            caption += &format!(" Across: {}.", self.keys_in_words(&request.columns));
        }
        if request.metrics.iter().any(|metric| [Metric::WinChance, Metric::LossChance].contains(metric)) {
            caption += " Wins and losses are the attacker's.";
        }
        if let Some(combine) = request.combine {
            let over = if combined.is_empty() { "its cases".to_owned() } else { self.keys_in_words(&combined) };
            caption += &format!(" Each cell is the {} over {over}.", combine.in_words());
        }
        caption
    }
}
