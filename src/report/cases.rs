//! Grouping cases, and naming them by what tells them apart.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::common::number::{self, close};
use crate::figures::words;
use crate::figures::{CaseFigures, DistributionRow, Figure, Results, battle_costs, damage_metrics};
use crate::metric::{Measure, Metric};
use crate::model::label::{Dimension, Label, SweepKind};
use crate::model::outcome::Landing;

pub(super) type Cases<'a> = Vec<&'a CaseFigures>;

/// Whom a page's contents are for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// One file of a bounded size, from a run that kept the details of only a few cases.
    Report,
    /// It pages through every case, and has the derived stats of them all.
    Explorer,
}

/// A sweep of more points than this is shown by its trend, and not point by point.
const FEW_POINTS: usize = 6;

/// For misses and for hits.
pub(super) const STREAK_CHANCES: [fn(u64) -> Metric; 2] = [Metric::MissStreakChance, Metric::HitStreakChance];

/// A label that can be hashed.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum LabelId {
    Number(u64),
    Text(Arc<str>),
}

impl From<Label> for LabelId {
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
pub(super) fn by_sweep_point<'s, 'a>(cases: &'s [&'a CaseFigures]) -> Vec<&'s [&'a CaseFigures]> {
    cases.chunk_by(|a, b| a.matchup == b.matchup && a.point == b.point).collect()
}

/// The place of the luck that the others are held against: plain dice, or else the first.
pub(super) fn baseline(lucks: &[&CaseFigures]) -> usize {
    lucks.iter().position(|case| &*case.luck == "independent").unwrap_or(0)
}

/// What `show` names, and then what the cases say of their battles, or else of damage.
pub(super) fn leading_metrics(results: &Results, cases: &[&CaseFigures]) -> Vec<Metric> {
    let mut metrics = results.show.metrics.clone();
    let is_new = |metric: &Metric| results.show.metrics.iter().all(|shown| shown.canonical() != metric.canonical());
    let own = if are_battles(cases) {
        [vec![Metric::WinChance], battle_costs(cases)].concat()
    } else {
        damage_metrics(cases.iter().copied())
    };
    metrics.extend(own.into_iter().filter(is_new));
    metrics
}

pub(super) fn are_battles(cases: &[&CaseFigures]) -> bool {
    cases.iter().all(|case| case.is_battle())
}

/// Whether a matchup has so few cases that each can be shown.
pub(super) fn is_small(matchup: &[&CaseFigures]) -> bool {
    matchup.iter().all(|case| case.featured().is_some()) && by_sweep_point(matchup).len() <= FEW_POINTS
}

/// The cases to show one by one: all of a small matchup, and of a larger sweep the point with the middling hit rate.
pub(super) fn examples(results: &Results) -> Cases<'_> {
    let mut examples = Vec::new();
    for mut matchup in matchups(results) {
        if is_small(&matchup) {
            examples.extend(matchup);
        } else {
            matchup.retain(|case| case.featured().is_some());
            let mut settings = by_sweep_point(&matchup);
            let rate = |setting: &[&CaseFigures]| setting[0].figure(Metric::HitRate).best().unwrap_or_default();
            settings.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
            examples.extend(settings.get(settings.len().saturating_sub(1) / 2).copied().unwrap_or_default());
        }
    }
    examples
}

/// The cases that agree on all of `dimensions`, in order of first appearance.
pub(super) fn grouped_by<'a>(cases: &[&'a CaseFigures], dimensions: &[Dimension]) -> Vec<Cases<'a>> {
    let mut groups: IndexMap<Vec<Option<LabelId>>, Cases, FxBuildHasher> = IndexMap::default();
    for case in cases {
        let key = dimensions.iter().map(|dimension| case.label(*dimension).map(LabelId::from)).collect();
        groups.entry(key).or_default().push(case);
    }
    groups.into_values().collect()
}

/// The labels that a dimension takes: numbers rising, anything else in order of first appearance.
pub(super) fn labels(cases: &[&CaseFigures], dimension: Dimension) -> IndexMap<LabelId, Label, FxBuildHasher> {
    let found = cases.iter().filter_map(|case| case.label(dimension));
    let mut labels: IndexMap<LabelId, Label, _> = found.map(|label| (label.clone().into(), label)).collect();
    if labels.values().all(|label| label.number().is_some()) {
        labels.sort_by(|_, a, _, b| a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default()));
    }
    labels
}

pub(super) fn rows(case: &CaseFigures, measure: Measure) -> &[DistributionRow] {
    case.featured().map_or(&[], |details| details.distribution(measure))
}

/// Whether a measure's shares of fights are exact, or rest on enough fights to mean something.
pub(super) fn has_reliable_shares(case: &CaseFigures, measure: Measure) -> bool {
    const ENOUGH_FIGHTS: u64 = 20;
    rows(case, measure).first().is_some_and(|row| row.share.exact.is_some() || case.fights >= ENOUGH_FIGHTS)
}

/// The longest streak of a kind that at least `share` of a featured case's fights hold.
pub(super) fn longest_streak(case: &CaseFigures, landing: Landing, share: f64) -> u64 {
    let (mut length, mut too_long) = (0, case.attacks.saturating_add(1));
    while too_long - length > 1 {
        let middle = u64::midpoint(length, too_long);
        if case.figure(STREAK_CHANCES[landing](middle)).best() >= Some(share) {
            length = middle
        } else {
            too_long = middle
        }
    }
    length
}

/// Whether all are known exactly, and are the same.
pub(super) fn exactly_equal(figures: impl IntoIterator<Item = Figure>) -> bool {
    let mut exact = figures.into_iter().map(|figure| figure.exact);
    exact.next().flatten().is_some_and(|first| exact.all(|other| other.is_some_and(|other| close(first, other))))
}

/// At most `most` items, evenly spaced, with the first and the last.
pub(super) fn evenly_spaced<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    number::spread(items.len(), most).map(|place| &items[place])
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

    /// The attackers' roster and the defenders', if the cases set the one against the other and sweep nothing else.
    pub(super) fn opposed_rosters(&self, cases: &[&CaseFigures]) -> Option<[Dimension; 2]> {
        let roster =
            |side| self.columns.iter().position(|column| column.swept == SweepKind::Roster(side)).map(Dimension::Sweep);
        let (rosters, swept) = ([roster("attacker")?, roster("defender")?], self.swept(cases));
        (swept.len() == 2 && rosters.iter().all(|roster| swept.contains(roster))).then_some(rosters)
    }

    /// A dimension in prose: `defender evasion`.
    pub(super) fn dimension_name(&self, dimension: Dimension) -> String {
        match dimension {
            Dimension::Matchup => "matchup".into(),
            Dimension::Luck => "luck".into(),
            Dimension::Sweep(column) => self.columns[column].in_words().replace("to hit", "to-hit"),
        }
    }

    /// Whether a label names a matchup, a luck or a roster's row, and so needs no key before it.
    pub(super) fn is_name(&self, dimension: Dimension, label: &Label) -> bool {
        match dimension {
            Dimension::Sweep(column) => {
                matches!(self.columns[column].swept, SweepKind::Roster(_)) && label.number().is_none()
            }
            Dimension::Matchup | Dimension::Luck => true,
        }
    }

    /// A case by its labels in `dimensions`: `Ranger · defender evasion 2,000 · entropy`.
    pub(super) fn case_name(&self, case: &CaseFigures, dimensions: &[Dimension]) -> String {
        let part = |&dimension: &Dimension| {
            let label = case.label(dimension)?;
            let speaks_for_itself = self.is_name(dimension, &label);
            let label = words::label(&label);
            Some(if speaks_for_itself { label } else { format!("{} {label}", self.dimension_name(dimension)) })
        };
        dimensions.iter().filter_map(part).collect::<Vec<_>>().join(" · ")
    }
}
