//! Conditions such as `hit_rate <= 25%`, for `expect` and `solve`.

use std::cmp::Ordering;
use std::fmt;

use crate::error::Result;
use crate::figures::{CaseFigures, Figure, Metric};
use crate::input::{Chance, Field, FieldType, Node, Place, Value, plain, unknown};
use crate::number::{close, percent, significant, trimmed};

pub(crate) struct Condition {
    pub metric: Metric,
    /// The sign, and the orderings of figure and value that meet it.
    sign: (&'static str, [Ordering; 2]),
    value: f64,
    written_value: String,
    pub place: Place,
}

/// How a case stands with a condition.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub met: bool,
    pub figure: f64,
    pub is_exact: bool,
}

const SIGNS: [(&str, [Ordering; 2]); 4] = [
    ("<=", [Ordering::Less, Ordering::Equal]),
    (">=", [Ordering::Greater, Ordering::Equal]),
    ("<", [Ordering::Less; 2]),
    (">", [Ordering::Greater; 2]),
];

impl Condition {
    pub fn read(node: &Node) -> Result<Self> {
        let (text, place) = (node.value.to_string().replace('≤', "<=").replace('≥', ">="), &node.place);
        let parts = SIGNS.into_iter().find_map(|sign| Some((sign, text.split_once(sign.0)?)));
        let Some((sign, (name, value))) = parts.filter(|_| text.matches(['<', '>']).count() == 1) else {
            let error = place.error(format!("cannot read the condition `{text}`"));
            return Err(error.help("write a metric, one of < <= > >=, and a value: \"hit_rate <= 25%\""));
        };
        let (metric, number) = (metric(name, place)?, Node::new(Value::typed(value), place));
        let read = match number.value.as_number() {
            _ if metric.is_chance() => Chance::read(&number, &Field::of::<Chance>("the value", ""))?.0,
            Some(number) => number,
            None => return Err(number.mismatch(&metric.to_string(), "compared with a number")),
        };
        Ok(Self { metric, sign, value: read, written_value: value.trim().to_owned(), place: place.clone() })
    }

    /// Judges the exact figure where there is one. `None` if the case has no figure at all.
    pub fn judge(&self, case: &CaseFigures) -> Option<Verdict> {
        let Figure { simulated, exact } = case.comparable(self.metric);
        // Only what cannot happen has a chance of 0, and no simulation can show that.
        let unproved = |figure: f64| if self.metric.is_chance() { figure.max(f64::MIN_POSITIVE) } else { figure };
        let figure = exact.or(simulated.map(unproved))?;
        let ordering = if close(figure, self.value) { Ordering::Equal } else { figure.total_cmp(&self.value) };
        Some(Verdict { met: self.sign.1.contains(&ordering), figure, is_exact: exact.is_some() })
    }

    /// How far a verdict's figure is from the value.
    pub fn gap(&self, verdict: Verdict) -> f64 {
        (significant(verdict.figure) - self.value).abs()
    }

    /// A verdict's figure, with as many digits as it takes to tell it from the value.
    pub fn show(&self, verdict: Verdict) -> String {
        let Verdict { figure, is_exact, .. } = verdict;
        let scale = if self.metric.is_chance() { 100.0 } else { 1.0 };
        let gap = self.gap(verdict) * scale;
        let decimals = if gap > 0.0 { (-libm::log10(gap) - 1e-6).ceil().clamp(2.0, 10.0) as usize } else { 2 };
        match figure {
            f64::INFINITY => "never".to_owned(),
            f64::MIN_POSITIVE if !is_exact => "never seen, but not shown to be impossible".to_owned(),
            0.0..1e-100 if figure > 0.0 => "all but 0".to_owned(),
            _ if self.metric.is_chance() => percent(figure, decimals),
            _ => trimmed(figure, decimals),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.metric, self.sign.0, self.written_value)
    }
}

/// Reads `hit_rate` or `hit_streak_chance(4)`.
pub(super) fn metric(text: &str, place: &Place) -> Result<Metric> {
    let (name, length) = text.split_once('(').unwrap_or((text, ""));
    let name = plain(name);
    let with_length = match name.as_str() {
        "hit_streak_chance" => Metric::HitStreakChance,
        "miss_streak_chance" => Metric::MissStreakChance,
        _ => {
            let names = Metric::SUMMARY.map(|metric| metric.to_string());
            let found = names.iter().position(|known| *known == name && !text.contains('('));
            let known = names.iter().map(String::as_str).chain(["hit_streak_chance(K)", "miss_streak_chance(K)"]);
            return found
                .map(|found| Metric::SUMMARY[found])
                .ok_or_else(|| unknown("metric", text.trim(), known, place));
        }
    };
    match length.trim_end().strip_suffix(')').map(Value::typed) {
        Some(Value::Whole(length @ 1..)) => Ok(with_length(length as u64)),
        _ => {
            Err(place.error(format!("`{name}` needs a length of at least 1")).help(format!("write such as {name}(4)")))
        }
    }
}
