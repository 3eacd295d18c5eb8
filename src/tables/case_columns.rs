//! The columns that say which case a row is of.

use std::sync::Arc;

use super::column::{Cells, Column, TableBuilder};
use crate::figures::CaseFigures;
use crate::model::label::{ColumnKind, Label, SweepColumn, SweepKind};

#[derive(Clone)]
pub(crate) struct CaseLabels {
    pub number: usize,
    pub matchup: Arc<str>,
    pub luck: Arc<str>,
    pub edition: Option<&'static str>,
    /// A battle has no set number.
    pub attacks: Option<u64>,
    /// For each of the run's sweep columns.
    pub point: Vec<Option<Label>>,
}

impl CaseLabels {
    pub(super) fn of(case: &CaseFigures) -> Self {
        Self {
            number: case.number,
            matchup: case.matchup.clone(),
            luck: case.luck.clone(),
            edition: case.edition,
            attacks: case.attacks_per_fight(),
            point: case.point.clone(),
        }
    }

    /// A swept `edition` or `attacks` stands once in the summary, so it is filled in for every matchup.
    fn label(&self, column: usize, swept: SweepKind) -> Option<Label> {
        match swept {
            SweepKind::Edition => self.edition.map(|edition| Label::Text(edition.into())),
            SweepKind::Attacks => self.attacks.map(|attacks| Label::Number(attacks as f64)),
            SweepKind::Value | SweepKind::Roster(_) => self.point[column].clone(),
        }
    }
}

/// `owners` has the place among the cases of each row's.
pub(crate) fn case_columns(sweep: &[SweepColumn], cases: &[CaseLabels], owners: Vec<usize>) -> Vec<Column> {
    let mut table = TableBuilder::of(owners);
    table.whole("case", |owner| Some(cases[*owner].number as u64));
    table.text("matchup", |owner| Some(cases[*owner].matchup.clone()));
    table.text("luck", |owner| Some(cases[*owner].luck.clone()));
    for (index, SweepColumn { name, kind, swept }) in sweep.iter().enumerate() {
        let labels: Vec<_> = cases.iter().map(|case| case.label(index, *swept)).collect();
        let numbers = table.rows.iter().map(|owner| labels[*owner].as_ref().and_then(Label::number));
        let cells = match kind {
            ColumnKind::Whole => Cells::Whole(numbers.map(|number| Some(number? as i64)).collect()),
            ColumnKind::Decimal | ColumnKind::Chance => Cells::Decimal(numbers.collect()),
            ColumnKind::Text => {
                let texts = Vec::from_iter(labels.iter().map(|label| Some(Arc::from(label.as_ref()?.to_string()))));
                Cells::Text(table.rows.iter().map(|owner| texts[*owner].clone()).collect())
            }
        };
        table.add(name, cells);
    }
    table.columns
}
