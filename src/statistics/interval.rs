//! 95% intervals. Fights are the independent unit, since the attacks within one are not.

use std::sync::OnceLock;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::moments::{mean, variance};

/// A 95% interval around a simulated figure.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// What the interval leaves out on each side.
const TAIL: f64 = 0.025;

/// Wilson's interval, for as many independent trials as would vary as much as these fights do.
pub(crate) fn of_hit_rate(hits: impl Iterator<Item = (u64, f64)> + Clone, attacks: u64) -> Interval {
    // As if two more fights were one hit off: with few fights that differ, their spread is easily underrated.
    const UNSEEN_SQUARES: f64 = 2.0;
    let (fights, attacks) = (hits.clone().map(|(_, fights)| fights).sum::<f64>(), attacks as f64);
    let rate = mean(hits.clone()).unwrap_or(0.0) / attacks;
    let variance = variance(hits).filter(|variance| *variance > 0.0);
    let error =
        variance.map(|variance| ((variance * fights + UNSEEN_SQUARES) / (fights - 1.0) / fights).sqrt() / attacks);
    of_rate(rate, error, fights)
}

/// The same, from the rate's standard error.
pub(crate) fn of_rate(rate: f64, standard_error: Option<f64>, fights: f64) -> Interval {
    let Some(error) = standard_error.filter(|error| *error > 0.0) else {
        // No fight differed, but up to this share of fights might, and by any amount.
        let unseen = -libm::expm1(libm::log(TAIL) / fights);
        return around(rate, rate * (1.0 - unseen), rate + unseen * (1.0 - rate));
    };
    wilson(rate, rate * (1.0 - rate) / (error * error), quantile(fights - 1.0))
}

/// For something that happens in a fight or does not.
pub(crate) fn of_share(count: u64, fights: u64) -> Interval {
    wilson(count as f64 / fights as f64, fights as f64, quantile(f64::INFINITY))
}

fn wilson(rate: f64, trials: f64, quantile: f64) -> Interval {
    let shift = quantile * quantile / trials;
    let centre = (rate + shift / 2.0) / (1.0 + shift);
    let reach = (shift * rate * (1.0 - rate) + shift * shift / 4.0).sqrt() / (1.0 + shift);
    around(rate, centre - reach, centre + reach)
}

/// Keeps the rate inside, and the ends apart in the 12 digits that results carry.
fn around(rate: f64, low: f64, high: f64) -> Interval {
    const FINEST: f64 = 1e-11;
    Interval { low: low.min(rate * (1.0 - FINEST)).max(0.0), high: high.max(rate * (1.0 + FINEST)).min(1.0) }
}

/// Student's t, which from this many degrees of freedom on is the normal distribution to three digits.
pub(crate) fn quantile(freedom: f64) -> f64 {
    const AS_NORMAL: usize = 999;
    // Inverting is slow, and every figure of a sweep asks for the same few.
    static KNOWN: [OnceLock<f64>; AS_NORMAL + 1] = [const { OnceLock::new() }; AS_NORMAL + 1];
    let freedom = (freedom as usize).min(AS_NORMAL);
    *KNOWN[freedom].get_or_init(|| {
        let student = StudentsT::new(0.0, 1.0, freedom as f64).ok().filter(|_| freedom < AS_NORMAL);
        let quantile =
            student.map_or_else(|| Normal::standard().inverse_cdf(1.0 - TAIL), |t| t.inverse_cdf(1.0 - TAIL));
        // Its last digits come from the system's logarithm, which differs between processors.
        (quantile * 1e6).round() / 1e6
    })
}
