//! A likelihood along one chance or option, known at some points: the area under it, and where that lies.

use crate::common::number::RAREST;

/// The likelihood between two neighbouring points, with that of the best as 1.
pub(super) struct CurveSegment {
    pub ends: [f64; 2],
    /// Its share of belief before the log.
    pub width: f64,
    pub heights: [f64; 2],
}

/// A part of the belief after the log, spread evenly between two ends.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub ends: [f64; 2],
    pub weight: f64,
}

impl CurveSegment {
    /// A likelihood's log is nearer to a straight line than it is itself.
    pub fn area(&self) -> f64 {
        let [a, b] = self.heights;
        let slope = libm::log(a) - libm::log(b);
        self.width * if slope.is_finite() && slope.abs() > 1e-6 { (a - b) / slope } else { a.midpoint(b) }
    }

    /// Even a level segment may hide a peak.
    fn error_bound(&self) -> f64 {
        let [a, b] = self.heights;
        self.width * ((a - b).abs() + a.max(b) / 16.0)
    }

    pub fn share(&self) -> Share {
        Share { ends: self.ends, weight: self.area() }
    }
}

/// A likelihood as a share of the peak's, from their logs. It is 0 only for what is impossible.
pub(super) fn height(ln: f64, peak: f64) -> f64 {
    if ln.is_finite() { libm::exp(ln - peak).max(RAREST) } else { 0.0 }
}

/// The segment whose area is most in doubt, if that is by more than so much.
pub(super) fn most_doubtful(segments: &[CurveSegment], tolerance: f64) -> Option<&CurveSegment> {
    let worst = segments.iter().max_by(|a, b| a.error_bound().total_cmp(&b.error_bound()));
    worst.filter(|worst| worst.error_bound() > tolerance)
}

/// Whether a curve with these log-likelihoods, in order, stays below a floor. How far it may still rise beside its best
/// point is judged by how far it falls to the neighbours.
pub(super) fn stays_below(floor: f64, logs: &[f64]) -> bool {
    let best = (0..logs.len()).filter(|at| logs[*at].is_finite()).max_by(|a, b| logs[*a].total_cmp(&logs[*b]));
    let Some(at) = best else { return true };
    let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| logs.get(at?));
    let rise = match Vec::from_iter(neighbours.filter(|ln| ln.is_finite()).map(|ln| logs[at] - ln))[..] {
        [left, right] => left.max(right) / 2.0,
        [only] => 2.0 * only,
        _ => f64::INFINITY,
    };
    logs[at] + rise < floor
}

/// The ends of the middle 95% of the shares.
pub(super) fn middle(shares: &[Share]) -> [f64; 2] {
    let below = |point: f64| -> f64 {
        let part = |[low, high]: [f64; 2]| if point >= high { 1.0 } else { ((point - low) / (high - low)).max(0.0) };
        shares.iter().map(|share| share.weight * part(share.ends)).sum()
    };
    let last = shares.iter().map(|share| share.ends[1]).fold(0.0, f64::max);
    [0.025, 0.975].map(|part| {
        let (mut low, mut high, wanted) = (0.0_f64, last, part * below(last));
        for _ in 0..40 {
            let middle = low.midpoint(high);
            *(if below(middle) < wanted { &mut low } else { &mut high }) = middle;
        }
        low
    })
}
