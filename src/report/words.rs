//! How the charts and the page put metrics, numbers and users' text.

use crate::figures::{Label, Measure, Metric};
use crate::number::{grouped, percent};

/// A metric as the heading of an axis or a column.
pub(super) fn metric_title(metric: Metric) -> String {
    match metric {
        Metric::HitRate => "Hit rate",
        Metric::CritRate => "Crit rate",
        Metric::HitsSd => "SD of hits in a fight",
        Metric::MeanHitStreak => "Mean hit streak",
        Metric::MeanMissStreak => "Mean miss streak",
        Metric::MeanLongestHitStreak => "Mean longest hit streak",
        Metric::MeanLongestMissStreak => "Mean longest miss streak",
        Metric::MaxHitStreak => "Longest hit streak seen",
        Metric::MaxMissStreak => "Longest miss streak seen",
        Metric::MaxPossibleHitStreak => "Longest possible hit streak",
        Metric::MaxPossibleMissStreak => "Longest possible miss streak",
        Metric::DeathChance => "Chance of death",
        Metric::MedianAttacksToKill => "Median attacks to kill",
        Metric::HitStreakChance(length) => return format!("Chance of {}+ hits in a row", grouped(length)),
        Metric::MissStreakChance(length) => return format!("Chance of {}+ misses in a row", grouped(length)),
    }
    .into()
}

/// The title of a measure's chart, the heading of its values, and what its shares are of.
pub(super) fn measure_titles(measure: Measure) -> (&'static str, &'static str, &'static str) {
    match measure {
        Measure::HitStreak => ("How long hit streaks last", "Hits in a row", "hit streaks"),
        Measure::MissStreak => ("How long miss streaks last", "Misses in a row", "miss streaks"),
        Measure::LongestHitStreak => ("The longest hit streak in a fight", "Hits in a row", "fights"),
        Measure::LongestMissStreak => ("The longest miss streak in a fight", "Misses in a row", "fights"),
        Measure::HitsPerFight => ("Hits per fight", "Hits in a fight", "fights"),
        Measure::AttacksToKill => ("Attacks to kill", "The attack that kills", "fights"),
    }
}

/// A metric's value, with this many decimals unless it is a whole number.
pub(super) fn value(metric: Metric, value: f64, decimals: usize) -> String {
    if metric.is_chance() {
        chance(value, decimals)
    } else {
        grouped(format!("{value:.*}", if metric.is_whole() { 0 } else { decimals }))
    }
}

/// A percent, or a bound on one that is too near an end to be worth its digits.
pub(super) fn chance(chance: f64, decimals: usize) -> String {
    const NEAR: f64 = 1e-6;
    const FLOAT_ERROR: f64 = 1e-12;
    if chance > 0.0 && chance < NEAR {
        "<0.0001%".into()
    } else if chance > 1.0 - NEAR && chance < 1.0 - FLOAT_ERROR {
        ">99.9999%".into()
    } else {
        percent(if chance > 1.0 - NEAR { 1.0 } else { chance }, decimals)
    }
}

pub(super) fn label(label: &Label) -> String {
    match label {
        Label::Number(number) => grouped(number),
        _ => label.to_string(),
    }
}

/// A count as prose has it: in words up to ten.
pub(super) fn spelled(count: u64) -> String {
    const WORDS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    WORDS.get(count as usize).map_or_else(|| grouped(count), |word| (*word).into())
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a`, `a and b`, `a, b and c`.
pub(super) fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Replaces the characters that XML forbids, and those that would reverse the text around them.
pub(super) fn printable(text: &str) -> String {
    let shown = |character| match character {
        '\r' => None,
        '\n' | '\t' => Some(character),
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => Some('\u{FFFD}'),
        _ => Some(if character.is_control() { '\u{FFFD}' } else { character }),
    };
    text.chars().filter_map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_impossible_reads_as_zero() {
        let shown = [0.0, f64::MIN_POSITIVE, 0.25, 1.0 - 1e-9, 1.0 - 1e-15].map(|value| chance(value, 1));
        assert_eq!(shown, ["0%", "<0.0001%", "25.0%", ">99.9999%", "100%"]);
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!([listed(&["a"]), listed(&["a", "b"]), listed(&["a", "b", "c"])], ["a", "a and b", "a, b and c"]);
    }
}
