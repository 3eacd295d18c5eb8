//! Fields whose names are everyday words, so that a column with such a header often means something else.

use crate::input::Value;
use crate::scenario::sides::Side;

/// What a matchup does with a field.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub script_reads_it: bool,
    pub random_order: bool,
}

pub(super) struct Guarded {
    side: Side,
    field: &'static str,
    /// Whether its header alone has a column read. One that `columns` names is always read.
    pub by_header: fn(Usage) -> bool,
    /// Why it was not, after "since".
    pub why_not: &'static str,
    /// Under its header alone, the values that count. Any other cell is as good as empty, unless a script reads it.
    pub only: Option<fn(&Value) -> bool>,
}

/// No header is refused for looking like one of these.
const GUARDED: &[Guarded] = &[Guarded {
    side: Side::Attacker,
    field: "weight",
    by_header: |usage| usage.random_order || usage.script_reads_it,
    why_not: "`weight` is how often an attacker is drawn under order = \"random\"",
    only: None,
}];

pub(super) fn guarded(side: Side, field: &str) -> Option<&'static Guarded> {
    GUARDED.iter().find(|guarded| guarded.side == side && guarded.field == field)
}
