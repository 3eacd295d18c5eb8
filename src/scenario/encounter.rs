//! What an encounter is called where it has no name of its own: its list of units.

use super::setting::{Key, SweepValue};
use super::unit::{COUNT, ListedUnit};
use crate::input::normalized;
use crate::model::label::Label;

/// Such as `3 Goblin, Ogre`. It leaves out each count that one of the keys takes the place of.
pub(super) fn label(row: &SweepValue, keys: &[Key]) -> Option<Label> {
    let lists = Vec::from_iter(row.settings.iter().filter(|setting| !setting.units().is_empty()));
    let [list] = lists[..] else { return None };
    let Key::Units(side) = list.key else { return None };
    let sets_count = |key: &Key, unit: &ListedUnit| {
        let reaches = match key {
            Key::OfUnit(named, _) => unit.names().any(|name| normalized(&name) == *named.canonical_name),
            _ => matches!(key, Key::Stat(..)),
        };
        reaches && key.field_on(side).is_some_and(|field| **field == *COUNT)
    };
    let names = list.units().iter().map(|unit| match keys.iter().any(|key| sets_count(key, unit)) {
        true => unit.names().next(),
        false => unit.label(),
    });
    Some(Label::Text(names.collect::<Option<Vec<_>>>()?.join(", ").into()))
}

/// Takes the counts that no longer hold out of such a name, unless a key goes by that name.
pub(super) fn relabel(row: &mut SweepValue, keys: &[Key]) {
    let is_addressed = keys.iter().any(|key| matches!(key, Key::OfUnit(named, _) if row.is_of(named)));
    if !is_addressed
        && label(row, &[]).as_ref() == Some(&row.label)
        && let Some(label) = label(row, keys)
    {
        row.label = label;
    }
}
