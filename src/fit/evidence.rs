//! Means of evidence over the values of an option, and where the belief lies after them.

use std::collections::BTreeMap;

use super::curve::{CurveSegment, Share, height};
use super::free_option::FreeOption;

/// Smaller shares of belief change no interval.
const NEGLIGIBLE: f64 = 1e-7;

/// What the log says of some members together.
#[derive(Clone)]
pub(super) struct MeanEvidence {
    /// The log of their mean likelihood.
    pub evidence: f64,
    /// The best of their log-likelihoods.
    pub peak: f64,
    /// Where the belief in the chance lies, and then that in each option that varies among them, the last first.
    pub shares: Vec<Vec<Share>>,
}

impl MeanEvidence {
    pub const NOTHING: Self = Self { evidence: f64::NEG_INFINITY, peak: f64::NEG_INFINITY, shares: Vec::new() };

    /// The mean of some parts, each with the belief in it.
    pub fn mean<'a>(parts: impl Iterator<Item = (f64, &'a Self)> + Clone) -> Self {
        let most = |figure: fn(&Self) -> f64| parts.clone().map(|(_, it)| figure(it)).fold(f64::NEG_INFINITY, f64::max);
        let (top, peak) = (most(|part| part.evidence), most(|part| part.peak));
        if top == f64::NEG_INFINITY {
            return Self::NOTHING;
        }
        let areas = parts.map(|(belief, part)| (belief * libm::exp(part.evidence - top), part));
        let (total, mut shares) = (areas.clone().map(|(area, _)| area).sum::<f64>(), Vec::new());
        for (area, part) in areas {
            shares.resize(shares.len().max(part.shares.len()), Vec::new());
            for (all, own) in shares.iter_mut().zip(&part.shares) {
                let scaled = own.iter().map(|share| Share { weight: share.weight * area / total, ..*share });
                all.extend(scaled.filter(|share| share.weight > NEGLIGIBLE));
            }
        }
        Self { evidence: top + libm::log(total), peak, shares }
    }
}

/// The area at each place that was tried, and the gaps between them, with the best evidence as 1.
pub(super) fn areas(option: &FreeOption, tried: &BTreeMap<usize, MeanEvidence>) -> (Vec<f64>, Vec<CurveSegment>) {
    let top = tried.values().map(|weighed| weighed.evidence).fold(f64::MIN, f64::max);
    let points = Vec::from_iter(tried.iter().map(|(place, weighed)| (*place, height(weighed.evidence, top))));
    let gaps = points.array_windows().map(|[(low, a), (high, b)]| CurveSegment {
        ends: [low + 1, *high].map(|place| place as f64),
        width: option.belief(low + 1, *high),
        heights: [*a, *b],
    });
    (points.iter().map(|(place, height)| option.belief(*place, place + 1) * height).collect(), gaps.collect())
}

/// The mean over an option. Each place that was tried stands for its part of the gaps beside it.
pub(super) fn mean(option: &FreeOption, tried: &BTreeMap<usize, MeanEvidence>) -> MeanEvidence {
    let (points, gaps) = areas(option, tried);
    let mut beliefs = Vec::from_iter(tried.keys().map(|place| option.belief(*place, place + 1)));
    for (at, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.area() > 0.0) {
        let belief = gap.area() / (gap.heights[0] + gap.heights[1]);
        beliefs[at..at + 2].iter_mut().for_each(|own| *own += belief);
    }
    let mut mean = MeanEvidence::mean(beliefs.into_iter().zip(tried.values()));
    let at_points =
        tried.keys().zip(points).map(|(place, weight)| Share { ends: [*place as f64, (place + 1) as f64], weight });
    let mut shares =
        Vec::from_iter(at_points.chain(gaps.iter().map(CurveSegment::share)).filter(|share| share.weight > 0.0));
    let total: f64 = shares.iter().map(|share| share.weight).sum();
    shares.iter_mut().for_each(|share| share.weight /= total);
    mean.shares.extend((!shares.is_empty()).then_some(shares));
    mean
}
