//! How the charts and the page put metrics, numbers and users' text.

use super::{CaseFigures, Figure};
use crate::common::number::{exact_percent, grouped, percent, significant};
use crate::metric::Metric;
use crate::model::label::Label;

/// What a streak is of.
pub(crate) const ATTACKS: [&str; 2] = ["misses", "hits"];

/// What to call the battles of these cases.
pub(crate) fn battle(cases: &[&CaseFigures]) -> &'static str {
    if cases.iter().any(|case| case.has_several_units()) { "battle" } else { "duel" }
}

/// A metric's value, with this many decimals unless it is a whole number.
pub(crate) fn value(metric: Metric, value: f64, decimals: usize) -> String {
    if metric.is_chance() { chance(value, decimals) } else { metric.text(value, decimals, 0) }
}

/// A metric's value in a sentence, marked if it is only simulated.
pub(crate) fn quoted(metric: Metric, figure: Figure) -> Option<String> {
    let best = figure.best()?;
    if best == f64::INFINITY {
        return Some("endless".into());
    }
    Some(match (NearEnd::on(best, nearness(1)).filter(|_| metric.is_chance()), figure.exact) {
        (Some(NearEnd::Below(bound)), _) => format!("less than {}", exact_percent(bound)),
        (Some(NearEnd::Above(bound)), _) => format!("more than {}", exact_percent(bound)),
        (None, None) => format!("about {}", value(metric, best, 1)),
        (None, Some(_)) => value(metric, best, 1),
    })
}

/// The same, with all the digits that a figure deserves if it was asked for by name.
pub(crate) fn quoted_in_full(metric: Metric, figure: Figure) -> Option<String> {
    match (figure.exact, figure.simulated) {
        (Some(exact), _) if exact.is_finite() => Some(metric.text(exact, 0, 4)),
        (None, Some(simulated)) if simulated.is_finite() => Some(format!("about {}", metric.text(simulated, 0, 3))),
        _ => quoted(metric, figure),
    }
}

/// A percent that never passes for impossible or certain.
pub(crate) fn chance(chance: f64, decimals: usize) -> String {
    bounded_chance(chance, decimals, nearness(decimals))
}

/// How near to an end a percent with so many decimals may come.
fn nearness(decimals: usize) -> f64 {
    libm::exp10(-3.0 - decimals as f64)
}

/// A percent, or a bound on one that is within `near` of an end.
pub(crate) fn bounded_chance(chance: f64, decimals: usize, near: f64) -> String {
    match NearEnd::on(chance, near) {
        Some(NearEnd::Below(bound)) => format!("<{}", exact_percent(bound)),
        Some(NearEnd::Above(bound)) => format!(">{}", exact_percent(bound)),
        None => percent(significant(chance), decimals),
    }
}

/// What is said of a chance that is too near an end to be given in full.
enum NearEnd {
    Below(f64),
    Above(f64),
}

impl NearEnd {
    fn on(chance: f64, near: f64) -> Option<Self> {
        match significant(chance) {
            chance if chance > 0.0 && chance < significant(near) => Some(Self::Below(near)),
            chance if chance < 1.0 && chance > significant(1.0 - near) => Some(Self::Above(1.0 - near)),
            _ => None,
        }
    }
}

pub(crate) fn label(label: &Label) -> String {
    match label {
        Label::Number(number) => grouped(number),
        _ => label.to_string(),
    }
}

/// A count as prose has it: in words up to ten.
pub(crate) fn spelled(count: u64) -> String {
    const WORDS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    WORDS.get(count as usize).map_or_else(|| grouped(count), |word| (*word).into())
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A title within a sentence. One that starts with an abbreviation keeps it.
pub(crate) fn in_lower_case(title: &str) -> String {
    let (first, rest) = title.split_at(title.ceil_char_boundary(1));
    if rest.starts_with(char::is_uppercase) { title.to_owned() } else { first.to_lowercase() + rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_impossible_reads_as_zero() {
        let shown = [0.0, f64::MIN_POSITIVE, 0.25, 1.0 - 1e-9, 1.0].map(|value| chance(value, 1));
        assert_eq!(shown, ["0%", "<0.01%", "25.0%", ">99.99%", "100%"]);
    }
}
