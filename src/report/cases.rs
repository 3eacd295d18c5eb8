//! Grouping cases, and naming them by what tells them apart.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::words;
use crate::figures::{CaseFigures, Dimension, Label, Metric, Results};

pub(super) type Cases<'a> = Vec<&'a CaseFigures>;

/// A sweep of more points than this is shown by its trend, and not point by point.
const FEW_POINTS: usize = 6;

/// A label that can be hashed.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Number(u64),
    Text(Arc<str>),
}

impl From<Label> for Key {
    fn from(label: Label) -> Self {
        match label {
            Label::Number(number) | Label::Chance(number) => Self::Number(number.to_bits()),
            Label::Text(text) => Self::Text(text),
        }
    }
}

/// The cases of each matchup.
pub(super) fn matchups(results: &Results) -> impl Iterator<Item = Cases<'_>> {
    results.cases.chunk_by(|a, b| a.matchup == b.matchup).map(|cases| cases.iter().collect())
}

/// Runs of cases that differ in their luck alone.
pub(super) fn settings<'s, 'a>(cases: &'s [&'a CaseFigures]) -> Vec<&'s [&'a CaseFigures]> {
    cases.chunk_by(|a, b| a.matchup == b.matchup && a.point == b.point).collect()
}

/// Whether a matchup has so few cases that each can be shown.
pub(super) fn is_small(matchup: &[&CaseFigures]) -> bool {
    matchup.iter().all(|case| case.featured().is_some()) && settings(matchup).len() <= FEW_POINTS
}

/// The cases to show one by one: all of a small matchup, and one point of a larger sweep.
pub(super) fn examples(results: &Results) -> Cases<'_> {
    let mut examples = Vec::new();
    for mut matchup in matchups(results) {
        if is_small(&matchup) {
            examples.extend(matchup);
        } else {
            matchup.retain(|case| case.featured().is_some());
            let settings = settings(&matchup);
            examples.extend(settings.get(settings.len().saturating_sub(1) / 2).copied().unwrap_or_default());
        }
    }
    examples
}

/// The cases that agree on all of `dimensions`, in order of first appearance.
pub(super) fn grouped_by<'a>(cases: &[&'a CaseFigures], dimensions: &[Dimension]) -> Vec<Cases<'a>> {
    let mut groups: IndexMap<Vec<Option<Key>>, Cases, FxBuildHasher> = IndexMap::default();
    for case in cases {
        let key = dimensions.iter().map(|dimension| case.label(*dimension).map(Key::from)).collect();
        groups.entry(key).or_default().push(case);
    }
    groups.into_values().collect()
}

/// The labels that a dimension takes: numbers rising, anything else in order of first appearance.
pub(super) fn labels(cases: &[&CaseFigures], dimension: Dimension) -> IndexMap<Key, Label, FxBuildHasher> {
    let found = cases.iter().filter_map(|case| case.label(dimension));
    let mut labels: IndexMap<Key, Label, _> = found.map(|label| (label.clone().into(), label)).collect();
    if labels.values().all(|label| label.number().is_some()) {
        labels.sort_by(|_, a, _, b| a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default()));
    }
    labels
}

/// The longest streak that at least `share` of a featured case's fights hold. `chance` says of which kind.
pub(super) fn longest_streak(case: &CaseFigures, chance: fn(u64) -> Metric, share: f64) -> u64 {
    let (mut length, mut too_long) = (0, case.attacks.saturating_add(1));
    while too_long - length > 1 {
        let middle = u64::midpoint(length, too_long);
        if case.figure(chance(middle)).best() >= Some(share) { length = middle } else { too_long = middle }
    }
    length
}

/// At most `most` items, evenly spaced, with the first and the last.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |place| &items[place * (items.len() - 1) / (count - 1).max(1)])
}

pub(super) fn without(dimensions: &[Dimension], dropped: &[Dimension]) -> Vec<Dimension> {
    dimensions.iter().copied().filter(|dimension| !dropped.contains(dimension)).collect()
}

impl Results {
    pub(super) fn dimensions(&self) -> Vec<Dimension> {
        let sweeps = (0..self.columns.len()).map(Dimension::Sweep);
        [Dimension::Matchup].into_iter().chain(sweeps).chain([Dimension::Luck]).collect()
    }

    /// The dimensions in which the cases differ.
    pub(super) fn varying(&self, cases: &[&CaseFigures]) -> Vec<Dimension> {
        let mut dimensions = self.dimensions();
        dimensions
            .retain(|&dimension| cases.windows(2).any(|pair| pair[0].label(dimension) != pair[1].label(dimension)));
        dimensions
    }

    /// The sweep keys in which the cases differ.
    pub(super) fn swept(&self, cases: &[&CaseFigures]) -> Vec<Dimension> {
        without(&self.varying(cases), &[Dimension::Matchup, Dimension::Luck])
    }

    /// A dimension in prose: `defender evasion`.
    pub(super) fn dimension_name(&self, dimension: Dimension) -> String {
        match dimension {
            Dimension::Matchup => "matchup".into(),
            Dimension::Luck => "luck".into(),
            Dimension::Sweep(column) => self.columns[column].name.trim_end_matches("_name").replace(['.', '_'], " "),
        }
    }

    /// A case by its labels in `dimensions`: `Ranger · defender evasion 2,000 · entropy`.
    pub(super) fn case_name(&self, case: &CaseFigures, dimensions: &[Dimension]) -> String {
        let part = |&dimension: &Dimension| {
            let label = case.label(dimension)?;
            let speaks_for_itself = match dimension {
                Dimension::Sweep(column) => self.columns[column].name.ends_with("_name") && label.number().is_none(),
                _ => true,
            };
            let label = words::label(&label);
            Some(if speaks_for_itself { label } else { format!("{} {label}", self.dimension_name(dimension)) })
        };
        dimensions.iter().filter_map(part).collect::<Vec<_>>().join(" · ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_keeps_both_ends() {
        let taken = |count: u32, most| spread(&Vec::from_iter(0..count), most).copied().collect::<Vec<_>>();
        assert_eq!(taken(101, 5), [0, 25, 50, 75, 100]);
        assert_eq!(taken(3, 5), [0, 1, 2]);
        assert_eq!(taken(1, 5), [0]);
        assert!(taken(0, 5).is_empty());
    }
}
