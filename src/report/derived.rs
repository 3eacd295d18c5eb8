//! The stats that rules work out, such as Crawl's EV, as figures of a whole case.

use indexmap::IndexSet;

use crate::figures::CaseFigures;
use crate::figures::words::capitalised;

/// Those that have a [`value`] in some case.
pub(super) fn stats(cases: &[&CaseFigures]) -> Vec<&'static str> {
    let rows = cases.iter().flat_map(|case| &case.details).flat_map(|details| &details.derived);
    let stats = IndexSet::<_>::from_iter(rows.map(|row| row.stat));
    stats.into_iter().filter(|stat| cases.iter().any(|case| value(case, stat).is_some())).collect()
}

/// `None` unless it is the same for each of the case's attackers.
pub(super) fn value(case: &CaseFigures, stat: &str) -> Option<f64> {
    let mut values = case.details.as_ref()?.derived.iter().filter(|row| row.stat == stat).map(|row| row.value);
    values.next().filter(|first| values.all(|value| value == *first))
}

pub(super) fn is_chance(stat: &str) -> bool {
    stat.ends_with("_chance")
}

/// Words of two letters are the games' abbreviations: `evade_ds` is "Evade DS".
pub(super) fn title(stat: &str) -> String {
    let word = |word: &str| if word.len() == 2 { word.to_uppercase() } else { word.to_owned() };
    capitalised(&Vec::from_iter(stat.split('_').map(word)).join(" "))
}
