//! What tells cases apart.

use std::fmt;
use std::sync::Arc;

use crate::common::serde_pointer;

/// A case's value for a sweep key.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Label {
    /// A stat or a count.
    Number(f64),
    /// A chance, as a fraction. It displays as a percent.
    Chance(f64),
    /// A name, a list of names, dice or a roster's row.
    Text(#[serde(with = "serde_pointer")] Arc<str>),
}

impl Label {
    /// The number or the fraction, unless it is text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Chance(number) => Some(*number),
            Self::Text(_) => None,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Chance(chance) => f.write_str(&crate::common::number::exact_percent(*chance)),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// The column of one sweep key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SweepColumn {
    /// The key, or `attacker_name`, `defender_name` or `row_name` for a roster.
    pub name: String,
    pub kind: ColumnKind,
    pub swept: SweepKind,
}

/// What a sweep column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SweepKind {
    /// A stat, or a luck's option.
    Value,
    Edition,
    Attacks,
    /// The names of a roster's rows, and what each row is: `attacker`, `defender` or `row`.
    Roster(&'static str),
}

impl SweepColumn {
    /// The key, or what a roster's rows are.
    pub fn subject(&self) -> &str {
        match self.swept {
            SweepKind::Roster(subject) => subject,
            SweepKind::Value | SweepKind::Edition | SweepKind::Attacks => &self.name,
        }
    }

    /// Its subject as a chart or a table words it, such as `defender evasion`. A variable goes by its name alone.
    pub fn in_words(&self) -> String {
        let prefixes = ["vars.", "both.", "unit."];
        let short = prefixes.iter().find_map(|prefix| self.name.strip_prefix(prefix));
        short.unwrap_or_else(|| self.subject()).replace(['.', '_'], " ")
    }
}

/// The narrowest kind that holds every value of a sweep column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ColumnKind {
    Whole,
    Decimal,
    Chance,
    Text,
}

/// Something that can differ from case to case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    Matchup,
    Luck,
    /// An index into the run's sweep columns.
    Sweep(usize),
}
