//! Fields whose names are everyday words, so that a column with such a header often means something else.

use crate::input::Value;
use crate::scenario::setting::Key;

/// What a matchup does with a field.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub is_script: bool,
    pub is_duel: bool,
    pub script_reads_it: bool,
    pub random_order: bool,
}

pub(super) struct Guarded {
    key: &'static str,
    /// Whether its header alone has a column read. One that `columns` names is always read.
    pub by_header: fn(Usage) -> bool,
    /// Why it was not, after "since".
    pub why_not: &'static str,
    /// Under its header alone, the values that count. Any other cell is as good as empty, unless a script reads it.
    pub only: Option<fn(&Value) -> bool>,
}

/// No header is refused for looking like one of these.
const GUARDED: &[Guarded] = &[
    Guarded {
        key: "attacker.weight",
        by_header: |usage| usage.random_order || usage.script_reads_it,
        why_not: "`weight` is how often an attacker is drawn under order = \"random\"",
        only: None,
    },
    Guarded {
        key: "attacker.crit_damage",
        by_header: |usage| usage.is_script || usage.is_duel,
        why_not: "`crit_damage` takes the place of a crit's whole damage",
        only: None,
    },
    Guarded {
        key: "defender.soak",
        by_header: |usage| usage.is_script || usage.is_duel,
        why_not: "`soak` is taken off every blow",
        only: None,
    },
    Guarded {
        key: "defenders",
        by_header: |_| false,
        why_not: "`defenders` is how many are attacked in a row",
        only: None,
    },
    Guarded { key: "attacker.seconds", by_header: |_| true, why_not: "", only: Some(is_time) },
    Guarded { key: "defender.seconds", by_header: |_| true, why_not: "", only: Some(is_time) },
];

fn is_time(value: &Value) -> bool {
    value.as_number().is_some_and(|seconds| seconds > 0.0)
}

pub(super) fn guarded(key: &Key) -> Option<&'static Guarded> {
    let key = key.to_string();
    GUARDED.iter().find(|guarded| guarded.key == key)
}
