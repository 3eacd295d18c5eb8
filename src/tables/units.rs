//! How each unit fares, as the terminal, the page, LaTeX and Markdown show it.

use super::column::{Column, TableBuilder};
use super::overview::label_columns;
use super::pivot::Pivot;
use super::run::TableKind;
use super::text::{ColumnGroup, LabelColumn, TextTable};
use crate::common::number::grouped;
use crate::figures::{CaseFigures, Results, UnitGroup, UnitMetric, words};
use crate::model::side::Side;

/// It takes no further case once it has so many rows.
const MOST_ROWS: usize = 150;

type CaseAndGroup<'a> = (&'a CaseFigures, UnitGroup<'a>);

impl Results {
    /// Of the featured battles, if there are any. On a side of more than `most` units, those of one name share a row.
    pub(crate) fn unit_table(&self, most: usize) -> Option<Pivot> {
        let (battles, mut rows) = (self.cases.iter().filter(|case| case.is_battle()), Vec::<CaseAndGroup>::new());
        for case in battles.clone() {
            if rows.len() < MOST_ROWS {
                rows.extend(
                    Side::BOTH.into_iter().flat_map(|side| case.unit_groups(side, most)).map(|group| (case, group)),
                );
            }
        }
        rows.retain(|(_, group)| group.mean(UnitMetric::DeathChance).best().is_some());
        let cases = Vec::from_iter(rows.iter().map(|(case, _)| *case));
        let (shown, all) = (cases.chunk_by(|a, b| a.number == b.number).count(), battles.count());
        if shown == 0 {
            return None;
        }
        let mut labels = label_columns(self, &cases);
        labels.push(LabelColumn::new("side", rows.iter().map(|(_, group)| group.side.to_string()).collect()));
        labels.push(LabelColumn::new("unit", rows.iter().map(|(_, group)| group.label()).collect()));

        let is_exact =
            rows.iter().all(|(_, group)| UnitMetric::ALL.iter().all(|metric| group.mean(*metric).exact.is_some()));
        let figure = |(_, group): &CaseAndGroup, metric| {
            if is_exact { group.mean(metric).exact } else { group.mean(metric).simulated.or(group.mean(metric).exact) }
        };
        let texts = |metric: UnitMetric| {
            let text = |row: &CaseAndGroup| {
                figure(row, metric).map_or("-".to_owned(), |it| words::value(metric.like(), it, 2))
            };
            (metric.title().to_lowercase(), rows.iter().map(text).collect())
        };
        let mut caption = format!("{} means over battles.", if is_exact { "Exact" } else { "Simulated" });
        if rows.iter().any(|(_, group)| group.units.len() > 1) {
            caption += " A row of several units has the mean of one.";
        }
        let footnote = (shown < all)
            .then(|| format!("These are {shown} of {} cases; the units table has them all.", grouped(all)));
        let figures =
            UnitMetric::ALL.map(|metric| ColumnGroup { title: String::new(), columns: vec![texts(metric)] }).into();

        let mut table = TableBuilder::of(&rows);
        table
            .columns
            .extend(labels.iter().map(|label| Column::of_text(&label.heading_in_a_line(), label.cells.iter())));
        UnitMetric::ALL.into_iter().for_each(|metric| table.decimal(metric.name(), |row| figure(row, metric)));
        let text = TextTable { title: "Units".to_owned(), caption, labels, figures, columns_key: None, footnote };
        Some(Pivot { name: TableKind::Units.name().to_owned(), is_exact, columns: table.columns, text })
    }
}
