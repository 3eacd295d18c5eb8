//! Dota 2's pseudo-random distribution: try N since the last pass has chance C·N.

use std::f64::consts::FRAC_PI_2;

use super::{Luck, LuckKind, LuckState, rising_check};
use crate::dice::Dice;
use crate::error::Result;

pub const KIND: LuckKind = LuckKind {
    name: "prd",
    about: "Dota 2: the chance starts low and grows with each failure, for the same long-run rate",
    options: &[],
    build: |_| Ok(Box::new(Prd)),
};

struct Prd;

impl Luck for Prd {
    /// Solves for the C whose long-run rate is `p`, by bisection.
    fn tune(&self, p: f64) -> f64 {
        // From a half up, the second try is certain, so the mean is 2 - C tries.
        if p >= 2.0 / 3.0 {
            return 2.0 - 1.0 / p;
        }
        let (mut low, mut high) = (p * p, p.min(2.0 * p * p));
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = low.midpoint(high);
            *(if mean_tries(middle) * p > 1.0 { &mut low } else { &mut high }) = middle;
        }
        high
    }

    fn check(&self, c: f64, state: &mut LuckState, dice: &mut dyn Dice) -> Result<bool> {
        Ok(rising_check(c * (state[0] + 1) as f64, state, dice))
    }
}

/// The mean number of tries to a pass.
fn mean_tries(c: f64) -> f64 {
    if c < 1e-7 {
        // The sum below is Ramanujan's Q(1/c). Here it has too many terms, and its series is as precise as a float.
        let root = (FRAC_PI_2 / c).sqrt();
        return root - 1.0 / 3.0 + root * c / 12.0 - 4.0 * c / 135.0;
    }
    let (mut mean, mut unpassed, mut tries) = (0.0, 1.0, 0.0);
    while unpassed > 1e-20 {
        mean += unpassed;
        tries += 1.0;
        unpassed *= 1.0 - c * tries;
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_are_the_published_ones() {
        assert!((Prd.tune(0.25) - 0.0847440919).abs() < 1e-10);
        assert!((Prd.tune(0.5) - 0.3021030253).abs() < 1e-10);
        assert_eq!([Prd.tune(0.0), Prd.tune(1.0)], [0.0, 1.0]);
    }

    #[test]
    fn every_chance_keeps_its_long_run_rate() {
        for p in [1e-6, 0.0002, 0.0003, 0.01, 0.4, 0.66, 0.67, 0.99] {
            assert!((mean_tries(Prd.tune(p)) * p - 1.0).abs() < 1e-12, "{p}");
        }
    }

    #[test]
    fn the_series_meets_the_sum() {
        assert!((mean_tries(1e-7f64.next_down()) / mean_tries(1e-7) - 1.0).abs() < 1e-12);
    }
}
