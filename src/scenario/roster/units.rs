//! A matchup's `units`: a roster whose rows are not swept, but listed by name.

use super::Roster;
use crate::common::error::Result;
use crate::input::Table;
use crate::scenario::files::Files;
use crate::scenario::formulas::FormulaTable;
use crate::scenario::known_keys::{Keys, UNITS};
use crate::scenario::outline::Outline;
use crate::scenario::setting::{BadCell, SweepValue, align_decimals};
use crate::scenario::sides::Side;
use crate::scenario::unit::RosterUnit;
use crate::scenario::unit_roster::UnitRoster;

pub(crate) fn read(
    matchup: &Table,
    keys: &Keys<'_>,
    outline: &Outline,
    files: &mut Files<'_>,
) -> Result<Option<UnitRoster>> {
    let Some(entry) = matchup.entries.iter().find(|entry| entry.key == UNITS) else { return Ok(None) };
    let (roster, mut rows) = Roster::read(entry, matchup, keys, outline, files)?;
    if rows.iter().all(|row| !row.is_named) {
        let error = entry.node.place.error(format!("no row of {} has a name, so no side can list one", roster.title));
        let error = roster.left_out.iter().fold(error, |error, left_out| error.note(left_out));
        return Err(error.help("give each a `name`"));
    }
    align_decimals(&mut rows);
    let unit = |SweepValue { label, settings, faults, .. }: SweepValue| {
        let mut cells = FormulaTable::new(&entry.node.place);
        for setting in &settings {
            setting.key.field_on(Side::Attacker).into_iter().for_each(|field| setting.write(&mut cells, field));
        }
        let fault = |BadCell { key, error }| (key.and_then(|key| key.field_on(Side::Attacker).cloned()), error);
        RosterUnit { name: label.to_string(), cells, faults: faults.into_iter().map(fault).collect() }
    };
    Ok(Some(UnitRoster::new(roster.title, rows.into_iter().filter(|row| row.is_named).map(unit).collect())))
}
