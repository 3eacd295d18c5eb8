//! Which of the stats that a rule was given it has read, since one that is never read is likely misspelt.

use indexmap::IndexMap;

use crate::model::side::Side;

/// By side and stat. A stat counts as read if it was read of any of its side's units.
#[derive(Default)]
pub(crate) struct StatReads(IndexMap<(&'static str, String), bool>);

impl StatReads {
    /// The keys that were not read, such as `attacker.skill`.
    pub fn unread(&self) -> Vec<String> {
        self.keys(|_, is_read| !is_read)
    }

    /// The keys whose stat was read of neither side, for a battle, where a unit takes both roles.
    pub fn unread_on_both_sides(&self) -> Vec<String> {
        let was_read = |side: Side, name: &str| self.0.get(&(side.name(), name.to_owned())) == Some(&true);
        self.keys(|name, _| !Side::BOTH.into_iter().any(|side| was_read(side, name)))
    }

    /// Adds the stats of other units.
    pub fn merged(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(key, is_read)| *self.0.entry(key).or_default() |= is_read);
        self
    }

    /// Marks as read each of its own stats that `other` has read, on either side.
    pub fn mark_read_by(&mut self, other: &Self) {
        for ((_, name), _) in other.0.iter().filter(|(_, is_read)| **is_read) {
            for side in Side::BOTH {
                self.0.entry((side.name(), name.clone())).and_modify(|is_read| *is_read = true);
            }
        }
    }

    fn keys(&self, is_wanted: impl Fn(&str, bool) -> bool) -> Vec<String> {
        let wanted = self.0.iter().filter(|((_, name), is_read)| is_wanted(name, **is_read));
        wanted.map(|((side, name), _)| format!("{side}.{name}")).collect()
    }
}

impl<'a> FromIterator<(&'static str, &'a str, bool)> for StatReads {
    fn from_iter<T: IntoIterator<Item = (&'static str, &'a str, bool)>>(stats: T) -> Self {
        let mut reads = IndexMap::new();
        for (side, name, is_read) in stats {
            *reads.entry((side, name.to_owned())).or_insert(false) |= is_read;
        }
        Self(reads)
    }
}
