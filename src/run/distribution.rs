//! A measure's counts and exact chances, merged into the rows of its distribution.

use crate::exact::Expected;
use crate::figures::{DistributionRow, Figure};
use crate::metric::Measure;
use crate::simulate::Histogram;

/// A value that was never seen gets a row only from this exact share up.
const WORTH_A_ROW: f64 = 1e-12;

pub(super) fn rows(
    measure: Measure,
    counts: Option<&Histogram>,
    exact: Option<&Expected>,
    fights: u64,
) -> Vec<DistributionRow> {
    let (all_counted, all_expected) = match Measure::STREAKS.contains(&measure) {
        true => (counts.map_or(0, Histogram::total), exact.map_or(0.0, Expected::total)),
        false => (fights, 1.0),
    };
    let seen: Vec<(u64, u64)> = counts.into_iter().flat_map(Histogram::iter).collect();
    let likely =
        exact.into_iter().flat_map(Expected::iter).filter(|(_, expected)| expected / all_expected >= WORTH_A_ROW);
    let mut values: Vec<u64> = seen.iter().map(|(value, _)| *value).chain(likely.map(|(value, _)| value)).collect();
    values.sort();
    values.dedup();

    let sums = exact.map(Expected::at_least);
    let share = |count: u64| counts.filter(|_| all_counted > 0).map(|_| count as f64 / all_counted as f64);
    let (mut left, mut seen) = (seen.iter().map(|(_, count)| count).sum::<u64>(), seen.iter().peekable());
    let row = |value: u64| {
        let count = seen.next_if(|(seen, _)| *seen == value).map_or(0, |(_, count)| *count);
        let exact_share = |list: &[f64], index: Option<u64>| {
            index.and_then(|index| list.get(index as usize)).map_or(0.0, |expected| (expected / all_expected).min(1.0))
        };
        let own = exact.map(|exact| exact_share(&exact.per_fight, value.checked_sub(exact.first)));
        let upwards =
            exact.zip(sums.as_ref()).map(|(exact, sums)| exact_share(sums, Some(value.saturating_sub(exact.first))));
        let at_least = Figure { simulated: share(left), exact: upwards };
        left -= count;
        DistributionRow {
            value,
            count: counts.map(|_| count),
            share: Figure { simulated: share(count), exact: own },
            at_least,
        }
    };
    values.into_iter().map(row).collect()
}
