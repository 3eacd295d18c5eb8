//! The tables of the results, as polars frames.

use polars::prelude::{Column, DataFrame, PolarsResult};

use crate::figures::{CaseFigures, ColumnKind, Details, Label, Measure, Metric, SweepColumn};
use crate::input::Value;
use crate::number::significant;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Table {
    Summary,
    Outcomes,
    Distributions,
    Derived,
    Timeline,
    Attackers,
}

impl Table {
    pub const ALL: [Self; 6] =
        [Self::Summary, Self::Outcomes, Self::Distributions, Self::Derived, Self::Timeline, Self::Attackers];

    pub fn name(self) -> &'static str {
        ["summary", "outcomes", "distributions", "derived", "timeline", "attackers"][self as usize]
    }

    /// The rows of these cases. `for_spreadsheets` keeps text from being taken for a formula.
    pub fn frame(
        self,
        cases: &[CaseFigures],
        sweep: &[SweepColumn],
        for_spreadsheets: bool,
    ) -> PolarsResult<DataFrame> {
        let source = Source { cases, sweep, for_spreadsheets };
        let columns = match self {
            Self::Summary => summary(source),
            Self::Outcomes => {
                let mut table = source.rows(|details| details.outcomes.iter());
                table.text("outcome", |row| Some(row.outcome.name()));
                table.whole("count", |row| row.count);
                table.decimal("share", |row| row.share.simulated);
                table.decimal("exact", |row| row.share.exact);
                table.columns
            }
            Self::Distributions => {
                let mut table = source.rows(|details| {
                    Measure::ALL
                        .into_iter()
                        .flat_map(|measure| details.distribution(measure).iter().map(move |row| (measure, row)))
                });
                table.text("measure", |(measure, _)| Some(measure.name()));
                table.whole("value", |(_, row)| Some(row.value));
                table.whole("count", |(_, row)| row.count);
                table.decimal("share", |(_, row)| row.share.simulated);
                table.decimal("exact", |(_, row)| row.share.exact);
                table.decimal("at_least", |(_, row)| row.at_least.simulated);
                table.decimal("at_least_exact", |(_, row)| row.at_least.exact);
                table.columns
            }
            Self::Derived => {
                let mut table = source.rows(|details| details.derived.iter());
                table.whole("attacker", |row| Some(row.attacker as u64));
                table.text("stat", |row| Some(row.stat));
                table.decimal("value", |row| Some(row.value));
                table.columns
            }
            Self::Timeline => {
                let mut table = source.rows(|details| (1..).zip(&details.timeline));
                table.whole("attack", |(attack, _)| Some(*attack));
                table.decimal("hit_rate_exact", |(_, chance)| Some(**chance));
                table.columns
            }
            Self::Attackers => {
                let mut table = source.rows(|details| (1..).zip(&details.attackers));
                table.whole("attacker", |(attacker, _)| Some(*attacker));
                table.users_text("name", |(_, row)| row.name.clone());
                table.decimal("hit_rate_exact", |(_, row)| row.hit_rate);
                table.decimal("shutout_chance_exact", |(_, row)| row.shutout_chance);
                table.columns
            }
        };
        DataFrame::new_infer_height(columns)
    }
}

fn summary(source: Source<'_>) -> Vec<Column> {
    let mut table = source.rows_of_cases(std::iter::once);
    let is_swept = |name: &str| source.sweep.iter().any(|column| column.name == name);
    table.users_text("rules", |case| Some(case.rules.to_string()));
    if !is_swept("edition") {
        table.text("edition", |case| case.edition);
    }
    table.whole("fights", |case| Some(case.fights));
    if !is_swept("attacks") {
        table.whole("attacks", |case| Some(case.attacks));
    }
    for metric in Metric::SUMMARY {
        let names = match metric {
            Metric::MaxHitStreak | Metric::MaxMissStreak => [Some(metric.to_string()), None],
            Metric::MaxPossibleHitStreak | Metric::MaxPossibleMissStreak => [None, Some(metric.to_string())],
            _ => [Some(metric.to_string()), Some(format!("{metric}_exact"))],
        };
        for (name, is_exact) in
            names.iter().zip([false, true]).filter_map(|(name, is_exact)| Some((name.as_ref()?, is_exact)))
        {
            let figure =
                |case: &&CaseFigures| if is_exact { case.figure(metric).exact } else { case.figure(metric).simulated };
            match metric.is_whole() {
                true => table.whole(name, |case| figure(case).map(|figure| figure as u64)),
                false => table.decimal(name, figure),
            }
        }
        let interval = match metric {
            Metric::HitRate => |case: &CaseFigures| case.hit_rate_interval,
            Metric::DeathChance => |case: &CaseFigures| case.death_chance_interval,
            _ => continue,
        };
        table.decimal(&format!("{metric}_low"), |case| Some(interval(case)?.low));
        table.decimal(&format!("{metric}_high"), |case| Some(interval(case)?.high));
    }
    table.users_text("notes", |case| (!case.notes.is_empty()).then(|| case.notes.join(" ")));
    table.columns
}

#[derive(Clone, Copy)]
struct Source<'a> {
    cases: &'a [CaseFigures],
    sweep: &'a [SweepColumn],
    for_spreadsheets: bool,
}

/// A table that grows a column at a time.
struct Builder<'a, Row> {
    source: Source<'a>,
    rows: Vec<Row>,
    columns: Vec<Column>,
}

impl<'a> Source<'a> {
    fn rows<I: Iterator>(self, rows_of: impl Fn(&'a Details) -> I + Copy) -> Builder<'a, I::Item> {
        self.rows_of_cases(|case| case.details.as_deref().into_iter().flat_map(rows_of))
    }

    /// Starts a table with the columns that say which case each row is of.
    fn rows_of_cases<I: Iterator>(self, rows_of: impl Fn(&'a CaseFigures) -> I) -> Builder<'a, I::Item> {
        let (mut rows, mut owners) = (Vec::new(), Vec::new());
        for (index, case) in self.cases.iter().enumerate() {
            rows.extend(rows_of(case));
            owners.resize(rows.len(), index);
        }
        let texts = |name: &str, text: &dyn Fn(&CaseFigures) -> Option<String>| {
            let texts: Vec<_> = self.cases.iter().map(|case| text(case).map(|text| self.guarded(text))).collect();
            Column::new(name.into(), owners.iter().map(|owner| texts[*owner].as_deref()).collect::<Vec<_>>())
        };
        let mut columns = vec![
            Column::new("case".into(), owners.iter().map(|owner| self.cases[*owner].number as i64).collect::<Vec<_>>()),
            texts("matchup", &|case| Some(case.matchup.to_string())),
            texts("luck", &|case| Some(case.luck.to_string())),
        ];
        for (index, SweepColumn { name, kind }) in self.sweep.iter().enumerate() {
            let labels: Vec<_> = self.cases.iter().map(|case| label(case, index, name)).collect();
            let numbers = owners.iter().map(|owner| labels[*owner].as_ref().and_then(Label::number));
            columns.push(match kind {
                ColumnKind::Whole => {
                    Column::new(name.into(), numbers.map(|number| Some(number? as i64)).collect::<Vec<_>>())
                }
                ColumnKind::Decimal | ColumnKind::Chance => Column::new(name.into(), numbers.collect::<Vec<_>>()),
                ColumnKind::Text => texts(name, &|case| Some(label(case, index, name)?.to_string())),
            });
        }
        Builder { source: self, rows, columns }
    }

    /// A spreadsheet shows text as text after an apostrophe.
    fn guarded(self, text: String) -> String {
        let is_formula =
            text.starts_with(['=', '+', '-', '@', '\t', '\r']) && Value::typed(&text).as_number().is_none();
        if self.for_spreadsheets && is_formula { format!("'{text}") } else { text }
    }
}

/// A swept `edition` or `attacks` stands once in the summary, so it is filled in for every matchup.
fn label(case: &CaseFigures, column: usize, name: &str) -> Option<Label> {
    match name {
        "edition" => case.edition.map(|edition| Label::Text(edition.into())),
        "attacks" => Some(Label::Number(case.attacks as f64)),
        _ => case.point[column].clone(),
    }
}

impl<Row> Builder<'_, Row> {
    fn whole(&mut self, name: &str, cell: impl Fn(&Row) -> Option<u64>) {
        self.columns
            .push(Column::new(name.into(), self.rows.iter().map(|row| Some(cell(row)? as i64)).collect::<Vec<_>>()));
    }

    fn decimal(&mut self, name: &str, cell: impl Fn(&Row) -> Option<f64>) {
        self.columns
            .push(Column::new(name.into(), self.rows.iter().map(|row| cell(row).map(significant)).collect::<Vec<_>>()));
    }

    fn text(&mut self, name: &str, cell: impl Fn(&Row) -> Option<&'static str>) {
        self.columns.push(Column::new(name.into(), self.rows.iter().map(cell).collect::<Vec<_>>()));
    }

    fn users_text(&mut self, name: &str, cell: impl Fn(&Row) -> Option<String>) {
        let cells = self.rows.iter().map(|row| cell(row).map(|text| self.source.guarded(text)));
        self.columns.push(Column::new(name.into(), cells.collect::<Vec<_>>()));
    }
}
