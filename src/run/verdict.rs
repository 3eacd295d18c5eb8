//! Holding a case to a condition.

use crate::figures::{CaseFigures, Figure};
use crate::number::{percent, significant, trimmed};
use crate::scenario::Condition;

/// How a case stands with a condition.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub met: bool,
    pub figure: f64,
    pub is_exact: bool,
}

impl Condition {
    /// Judges the exact figure where there is one. `None` if the case has no figure at all.
    pub fn judge(&self, case: &CaseFigures) -> Option<Verdict> {
        let Figure { simulated, exact } = case.comparable(self.metric);
        // Only what cannot happen has a chance of 0, and no simulation can show that.
        let unproved = |figure: f64| if self.metric.is_chance() { figure.max(f64::MIN_POSITIVE) } else { figure };
        let figure = exact.or(simulated.map(unproved))?;
        Some(Verdict { met: self.is_met_by(figure), figure, is_exact: exact.is_some() })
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
