//! A log that is kept as a table.

use super::columns::LogColumns;
use super::entry::{bad_entry, landing};
use super::headers::is_known;
use super::histories::Histories;
use super::hit_rule::{HitRule, number};
use super::layout::LogLayout;
use super::reading::{LogFile, OtherReading};
use super::record::{Chances, Log, Start};
use super::{sample, tally};
use crate::common::error::Result;
use crate::input::{Chance, Field, FieldType, LoadedFile, Node, Value, quoted};
use crate::model::outcome::Landing;
use crate::sheet::{Cell, Sheet, SheetQuery, SheetRow, header_words, narrow, spelling};

/// What one row says.
struct LoggedAttack {
    landing: Landing,
    chance: Option<f64>,
    /// The tries that a hit took, if the row says.
    wait: Option<usize>,
}

/// An empty file gives an empty log.
pub(super) fn read(file: LoadedFile, name: &str, layout: &LogLayout<'_>) -> Result<LogFile> {
    let query = SheetQuery {
        is_header: &|header| is_known(header) || layout.headers().any(|name| spelling(name) == spelling(header)),
        sought: "the log's outcomes",
        sheet: layout.sheet.as_ref(),
        sheet_advice: &|name| format!("add --sheet {}", quoted(name)),
    };
    let mut notices = Vec::new();
    let Some(mut sheet) = Sheet::read(file, name, &query, &mut notices)? else { return Ok(LogFile::default()) };
    let is_sample = sample::check(&sheet)?;
    let columns = match LogColumns::of(&sheet, layout) {
        Ok(columns) if layout.hit.is_some() || layout.column.is_some() => columns,
        found => tally::check_headers(&sheet).and(found)?,
    };
    if !is_sample {
        tally::check_rows(&sheet, &columns, layout.hit.as_ref())?;
    }
    while let Some(row) = sheet.body.pop_if(|row| is_summary(row)) {
        notices.push(format!("{}: row {} is a total, and is left out.", sheet.title, row.index + 1));
    }
    let attacks = attacks(&sheet, &columns, layout)?;
    if let Some((hit, column)) = layout.hit.as_ref().zip(columns.outcome) {
        notices.extend(hit.notice(sheet.cells(column).map(Cell::to_string))?);
    }
    if layout.chance.is_some() && columns.chance.is_some_and(|column| sheet.cells(column).count() == attacks.len()) {
        notices.push("--chance is not used, since the log gives the chance of every attack.".to_owned());
    }

    let arranged = |by: &[usize]| in_order(&sheet, &columns, &attacks, by, layout);
    let (log, remarks) = arranged(&Vec::from_iter(columns.histories.iter().copied().chain(columns.banner)))?;
    // If the times are in order only banner by banner, the banners are apart beyond doubt.
    let shared = columns.banner.and_then(|banner| Some((banner, arranged(&columns.histories).ok()?.0)));
    let other = shared.filter(|(_, shared)| shared.histories() < log.histories()).map(|(banner, log)| {
        let players = Vec::from_iter(columns.histories.iter().map(|column| sheet.name_of(*column)));
        OtherReading::of_banners(log, &players, &sheet.name_of(banner))
    });
    let lacks_fights = log.fights().len() == 1 && columns.fights.is_empty() && layout.fight_per_line.is_none();
    notices.extend(remarks);
    notices.extend(columns.notices(&sheet, columns.chance.is_none() && layout.hit.is_none(), lacks_fights));
    Ok(LogFile { log, other, title: sheet.title.to_string(), text: sheet.text, notices })
}

fn is_summary(row: &SheetRow) -> bool {
    const NAMES: [&str; 6] = ["total", "totals", "grandtotal", "sum", "average", "mean"];
    row.cells.first().is_some_and(|(_, cell)| NAMES.contains(&header_words(&cell.to_string()).concat().as_str()))
}

fn attacks(sheet: &Sheet, columns: &LogColumns, layout: &LogLayout<'_>) -> Result<Vec<LoggedAttack>> {
    let in_percent = columns.chance.is_some_and(|column| is_in_percent(sheet, column));
    let attack = |row: &SheetRow| {
        if let Some((spare, _)) = row.cells.last().filter(|(column, _)| *column >= sheet.header.width) {
            let error = sheet.place(row, *spare).error("this row has more cells than there are headers");
            return Err(error.help("put quotes around a cell that holds a comma: \"0,7\""));
        }
        let landing =
            columns.outcome.map(|column| read_landing(sheet, row, column, layout.hit.as_ref())).transpose()?;
        let chance = columns.chance.map(|column| read_chance(sheet, row, column, in_percent, layout.chance));
        let wait = columns.wait.and_then(|column| number(&row.cell(column)?.to_string()));
        let wait = wait.filter(|wait| *wait >= 1.0 && wait.fract() == 0.0).map(|wait| wait as usize);
        Ok(LoggedAttack { landing: landing.unwrap_or(Landing::Hit), chance: chance.transpose()?, wait })
    };
    sheet.body.iter().map(attack).collect()
}

/// The log, and notices on how it was put together.
fn in_order(
    sheet: &Sheet,
    columns: &LogColumns,
    attacks: &[LoggedAttack],
    by: &[usize],
    layout: &LogLayout<'_>,
) -> Result<(Log, Vec<String>)> {
    let histories = Histories::of(sheet, columns, by, layout)?;
    let waits = columns.wait.filter(|_| columns.outcome.is_none() || lacks_misses(&histories, attacks));
    let (mut log, mut chances) = (Log::default(), Vec::new());
    for fights in &histories.rows {
        let mut start = Start::History;
        for fight in fights {
            for &row in fight {
                let LoggedAttack { landing, chance, wait } = attacks[row];
                let tries = match waits {
                    None => 1,
                    Some(_) if landing == Landing::Miss => 0,
                    Some(column) => wait.ok_or_else(|| {
                        let error = sheet.place(&sheet.body[row], column).error("this hit has no number of tries");
                        error.help("give a whole number from 1, with the hit itself counted")
                    })?,
                };
                for left in (0..tries).rev() {
                    let landing = if left == 0 { landing } else { Landing::Miss };
                    log.push(landing, std::mem::replace(&mut start, Start::Nothing), &sheet.title)?;
                    chances.extend(chance);
                }
            }
            start = if start == Start::History { start } else { Start::Fight };
        }
    }
    log.chances = columns.chance.map(|_| Chances::of(chances));

    let mut notices = histories.notices;
    notices.extend(waits.map(|column| quoted(&sheet.name_of(column))).map(|header| {
        format!("{}: {header} is read as the tries that each hit took, so the misses are filled in.", sheet.title)
    }));
    Ok((log, notices))
}

/// Whether most hits took more tries than they have rows, as where only the rare pulls were written down.
fn lacks_misses(histories: &Histories, attacks: &[LoggedAttack]) -> bool {
    let ends_wait = |row: &usize| attacks[*row].landing == Landing::Hit;
    let waits = histories.rows.iter().flatten().flat_map(|fight| {
        // A history's first wait may have begun before its first row.
        let waits = Vec::from_iter(fight.split_inclusive(ends_wait).filter(|rows| rows.last().is_some_and(ends_wait)));
        let whole = usize::from(waits.len() > 1);
        waits.into_iter().skip(whole)
    });
    let lacks_rows = |rows: &[usize]| attacks[rows[rows.len() - 1]].wait.is_some_and(|wait| wait > rows.len());
    let (short, whole): (Vec<&[usize]>, Vec<_>) = waits.partition(|rows| lacks_rows(rows));
    short.len() > whole.len()
}

fn narrowed(text: &str) -> String {
    text.chars().map(narrow).collect()
}

/// Whether a column's header says that its bare numbers go up to 100, and some do go above 1.
fn is_in_percent(sheet: &Sheet, column: usize) -> bool {
    let has_unit = header_words(&sheet.header_text(column)).iter().any(|word| word == "percent" || word == "pct");
    let number = |cell: &Cell| Value::typed(&narrowed(&cell.to_string()).replace(',', ".")).as_number();
    has_unit && sheet.cells(column).filter_map(number).any(|number| number > 1.0)
}

fn read_chance(sheet: &Sheet, row: &SheetRow, column: usize, in_percent: bool, default: Option<f64>) -> Result<f64> {
    let place = sheet.place(row, column);
    let value = match row.cell(column).filter(|cell| !cell.is_dash()) {
        // No chance is in the thousands, so its comma needs no locale.
        Some(Cell::Text(text)) => Value::typed(&narrowed(text).replace(',', ".")),
        Some(cell) => cell.value(&place)?,
        None => {
            let empty = || place.error("this attack has no chance").help("fill it in, or give one with --chance");
            return default.ok_or_else(empty);
        }
    };
    let is_bare = value.as_number().is_some();
    let value = if is_bare && in_percent { Value::Text(format!("{value}%")) } else { value };
    let advice =
        || (is_bare && !in_percent).then(|| "if the whole column is in percent, end its header with %".to_owned());
    let chance = Chance::read(&Node::new(value, &place), &Field::of::<Chance>("chance", ""));
    chance.map(|chance| chance.0).map_err(|error| error.more_help(advice()))
}

fn read_landing(sheet: &Sheet, row: &SheetRow, column: usize, hit: Option<&HitRule>) -> Result<Landing> {
    let place = sheet.place(row, column);
    let empty = || place.error("this attack has no outcome").help("fill it in, or take the row out");
    let entry = narrowed(&row.cell(column).ok_or_else(empty)?.value(&place)?.to_string());
    if let Some(hit) = hit {
        return hit.landing(&entry, || place);
    }
    // Spreadsheets write 1.0 for 1, and TRUE in their own language.
    let as_flag = || bool::read(&Node::new(Value::typed(&entry), &place), &Field::of::<bool>("", "")).ok();
    let is_signed = entry.starts_with('-');
    let flag = || as_flag().filter(|_| !is_signed).map(Landing::of);
    landing(&entry).or_else(flag).ok_or_else(|| bad_entry(&entry, &place))
}
