//! Putting a table's rows in the order of play: each history apart, and each fight with its oldest attack first.

use indexmap::IndexMap;

use super::columns::LogColumns;
use super::hit_rule::some_of;
use super::layout::LogLayout;
use super::time::{Time, TimeOrder, direction};
use crate::common::error::Result;
use crate::input::{listed, normalized, quoted};
use crate::sheet::{Sheet, SheetRow, narrow};

/// The places in the sheet's body of the rows of each fight of each history.
pub(super) struct Histories {
    pub rows: Vec<Vec<Vec<usize>>>,
    /// On what the flags did not ask for.
    pub notices: Vec<String>,
}

/// The last name in each of some columns. People give a name on its first row alone, as often as on every row.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct LastNames(Vec<Option<String>>);

impl LastNames {
    /// Takes a row's names. `None` if it has none, and otherwise whether one is new.
    fn update(&mut self, sheet: &Sheet, row: &SheetRow, columns: &[usize]) -> Result<Option<bool>> {
        self.0.resize(columns.len(), None);
        let mut is_renamed = None;
        for (&column, so_far) in columns.iter().zip(&mut self.0) {
            let Some(cell) = row.cell(column) else { continue };
            let text = String::from_iter(cell.name(&sheet.place(row, column))?.to_string().chars().map(narrow));
            let name = Some(normalized(text.trim_end_matches('.')));
            is_renamed = is_renamed.max(Some(name != *so_far));
            *so_far = name;
        }
        Ok(is_renamed)
    }
}

impl Histories {
    /// Each combination of the values of the columns `by` is a history.
    pub fn of(sheet: &Sheet, columns: &LogColumns, by: &[usize], layout: &LogLayout<'_>) -> Result<Self> {
        let has_gap = |above: &SheetRow, below: &SheetRow| below.index > above.index + 1;
        let is_double_spaced = sheet.body.len() > 2 && sheet.body.array_windows().all(|[a, b]| has_gap(a, b));
        let mut histories = IndexMap::<LastNames, (LastNames, Vec<Vec<usize>>)>::new();
        let mut owner = LastNames::default();
        for (at, row) in sheet.body.iter().enumerate() {
            owner.update(sheet, row, by)?;
            let (fight_names, fights) = histories.entry(owner.clone()).or_default();
            let follows_gap =
                at > 0 && columns.gaps_end_fights && !is_double_spaced && has_gap(&sheet.body[at - 1], row);
            let starts_fight = fight_names.update(sheet, row, &columns.fights)?.unwrap_or(follows_gap);
            match fights.last_mut() {
                Some(fight) if !starts_fight => fight.push(at),
                _ => fights.push(vec![at]),
            }
        }
        let (owners, mut rows): (Vec<_>, Vec<_>) =
            histories.into_iter().map(|(owner, (_, rows))| (owner, rows)).unzip();
        let shows_newest_first = layout.newest_first.is_none() && is_newest_first(sheet, &columns.times, &rows)?;
        if layout.newest_first.unwrap_or(shows_newest_first) {
            rows.iter_mut().for_each(|fights| fights.reverse());
            rows.iter_mut().flatten().for_each(|fight| fight.reverse());
        }

        let (header, mut notices) = (|column: &usize| quoted(&sheet.name_of(*column)), Vec::new());
        if owners.len() > 1 && layout.by.is_none() {
            let names = Vec::from_iter(
                owners.iter().map(|LastNames(names)| Vec::from_iter(names.iter().flatten().cloned()).join(", ")),
            );
            let headers = listed(&Vec::from_iter(by.iter().map(header)), "and");
            notices.push(format!("each {headers} has a luck of its own: {}", some_of(&names)));
        }
        if shows_newest_first {
            let header = header(&columns.times[0]);
            notices.push(format!("{header} shows the newest attack first, so the log is read from the bottom up"));
        }
        let has_gaps = !is_double_spaced && sheet.body.array_windows().any(|[a, b]| has_gap(a, b));
        if has_gaps && !columns.gaps_end_fights && columns.fights.is_empty() {
            notices.push("luck carries on over empty rows; to start it afresh, add a column `fight`".to_owned());
        }
        Ok(Self { rows, notices: notices.iter().map(|notice| format!("{}: {notice}.", sheet.title)).collect() })
    }
}

fn is_newest_first(sheet: &Sheet, columns: &[usize], histories: &[Vec<Vec<usize>>]) -> Result<bool> {
    let Some(&column) = columns.first() else { return Ok(false) };
    let text =
        |row: &SheetRow| Vec::from_iter(columns.iter().filter_map(|column| Some(row.cell(*column)?.to_string())));
    // A row with a part missing is passed over, and of two cells that make no time, one may.
    let time = |cells: Vec<String>| {
        let together = || Time::read(&cells.join(" ")).or_else(|| cells.iter().rev().find_map(|cell| Time::read(cell)));
        (cells.len() == columns.len()).then(together)?
    };
    let times = Vec::from_iter(sheet.body.iter().map(text).map(time));
    let flags = "say how the rows stand with --oldest-first or --newest-first";
    match direction(&times, histories.iter().flatten()) {
        TimeOrder::OldestFirst => Ok(false),
        TimeOrder::NewestFirst => Ok(true),
        TimeOrder::Ambiguous => {
            let error = sheet.place(&sheet.header, column).error("these dates do not show which attack came first");
            Err(error.note("the day may stand before the month, or after it").help(flags))
        }
        TimeOrder::Unsorted(row) => {
            let error =
                sheet.place(&sheet.body[row], column).error("this time is out of order, and a log's order counts");
            Err(error
                .help("sort the rows by time")
                .more_help(Some("if they are several players' or banners', name that column with --by".to_owned()))
                .more_help(Some(flags.to_owned())))
        }
    }
}
