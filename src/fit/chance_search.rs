//! Estimates the chance behind a log where none was shown, by adaptive quadrature of the likelihood.
//!
//! Before the log, every chance is as likely as any other. A luck's evidence is then the area under its likelihood, so
//! one that needs a very particular chance pays for it. That curve can be a spike as narrow as one hit in the whole
//! log, with nothing around it. Spikes stand at the log's own hit rate or at round chances, so the search starts with
//! those, and then halves whichever segment leaves the area most in doubt.

use super::chain::{LuckChain, if_affordable};
use super::curve::{CurveSegment, Share, height, middle, most_doubtful, stays_below};
use super::forward::Likelihood;
use super::likelihood::LogScorer;
use crate::common::budget::Budget;
use crate::common::number::{decimals_for, exact_percent};
use crate::dice::Halt;
use crate::log::Chances;
use crate::statistics::interval::Interval;

pub(super) const WORK_PER_CHANCE: Budget = Budget(1_000_000_000);
/// For the round chances, which are tried from the hit rate outwards.
const WORK_FOR_ROUND_CHANCES: u64 = 4_000_000_000;
/// A thorough search gives up after so many chances that were too much work.
const MOST_SKIPPED: usize = 6;
const MOST_HALVINGS: usize = 200;
const MOST_STEPS: usize = 10;
/// A segment is halved while its area is in doubt by this share of the whole.
const TOLERANCE: f64 = 1.0 / 200.0;
const QUICK_TOLERANCE: f64 = 1.0 / 4.0;

#[derive(Clone, Copy)]
pub(super) enum Thoroughness {
    /// Tries every round chance.
    Thorough,
    /// Climbs from the hit rate and from a guess, and stops once the log-likelihood cannot reach the floor.
    Quick { guess: Option<f64>, floor: f64 },
    /// Climbs in the same way, to the very top.
    Peak { guess: Option<f64> },
}

pub(super) struct ChanceEstimate {
    pub best: Likelihood,
    /// The likeliest chance, or the one that gets furthest.
    pub chance: f64,
    /// The log of the area under the likelihood.
    pub evidence: f64,
    /// Where that area lies. The weights add up to 1, unless there is none.
    pub shares: Vec<Share>,
    /// Whether every chance that the search wanted was tried.
    pub is_complete: bool,
}

struct ChanceSearch<'a, 'luck, 'log> {
    chain: &'a mut LuckChain<'luck>,
    scorer: &'a mut LogScorer<'log>,
    /// By rising chance.
    tried: Vec<(f64, Likelihood)>,
    work: &'a mut u64,
    skipped: usize,
    most_skipped: usize,
}

/// Adds the work that it takes to `work`.
pub(super) fn estimate(
    chain: &mut LuckChain<'_>,
    scorer: &mut LogScorer<'_>,
    effort: Thoroughness,
    work: &mut u64,
) -> Result<ChanceEstimate, Halt> {
    let most_skipped = if let Thoroughness::Thorough = effort { MOST_SKIPPED } else { 1 };
    let mut search = ChanceSearch { chain, scorer, tried: Vec::new(), work, skipped: 0, most_skipped };
    let mut tried_all = true;
    match effort {
        Thoroughness::Thorough => tried_all = search.cover()?,
        Thoroughness::Quick { guess, floor } => search.climb(guess, floor)?,
        Thoroughness::Peak { guess } => search.climb(guess, f64::NEG_INFINITY)?,
    }
    let (chance, best) = if let Thoroughness::Quick { .. } = effort { search.best() } else { search.refine_peak()? };
    if search.skipped >= most_skipped {
        return Err(Halt::Moves);
    }
    let mut shares =
        Vec::from_iter(search.segments().iter().map(CurveSegment::share).filter(|share| share.weight > 0.0));
    let area: f64 = shares.iter().map(|share| share.weight).sum();
    shares.iter_mut().for_each(|share| share.weight /= area);
    let is_complete = tried_all && search.skipped == 0;
    Ok(ChanceEstimate { best, chance, evidence: best.ln() + libm::log(area), shares, is_complete })
}

impl ChanceSearch<'_, '_, '_> {
    /// Says whether the chance was new, and could be tried.
    fn try_chance(&mut self, chance: f64) -> Result<bool, Halt> {
        let Err(at) = self.tried.binary_search_by(|(known, _)| known.total_cmp(&chance)) else { return Ok(false) };
        if self.skipped >= self.most_skipped {
            return Ok(false);
        }
        self.chain.allow(WORK_PER_CHANCE);
        let in_context = |halt| match halt {
            Halt::Failed(error) => Halt::Failed(error.note(format!("with p = {}", exact_percent(chance)))),
            other => other,
        };
        let found = match self.chain.prepare::<()>(chance, &mut []) {
            // A luck gives no log at a chance that it refuses.
            Err(Halt::Failed(_)) => Some(Likelihood::NONE),
            _ => if_affordable(self.scorer.likelihood(self.chain, &Chances::Fixed(chance))).map_err(in_context)?,
        };
        *self.work += WORK_PER_CHANCE.0 - self.chain.work_left();
        self.skipped += usize::from(found.is_none());
        self.tried.insert(at, (chance, found.unwrap_or(Likelihood::NONE)));
        Ok(true)
    }

    fn try_all(&mut self, chances: impl IntoIterator<Item = f64>) -> Result<(), Halt> {
        chances.into_iter().try_for_each(|chance| self.try_chance(chance).map(drop))
    }

    /// The hit rate of the first so many attacks, with the slips taken out.
    fn rate(&self, attacks: usize) -> f64 {
        let (rate, errors) = (self.scorer.log.hits_in(attacks) as f64 / attacks as f64, self.chain.recording.errors);
        ((rate - errors) / (1.0 - 2.0 * errors)).clamp(0.0, 1.0)
    }

    /// Looks at the whole range of chances. Says whether the work allowed that.
    fn cover(&mut self) -> Result<bool, Halt> {
        let (attacks, before) = (self.scorer.log.attacks(), *self.work);
        self.try_around(attacks)?;
        let tried_all = self.try_round_chances(self.rate(attacks))?;
        self.extend_possible_prefix(|search, attacks| match *search.work - before < 2 * WORK_FOR_ROUND_CHANCES {
            true => search.try_around(attacks),
            false => Ok(()),
        })?;
        self.refine_area(TOLERANCE, f64::NEG_INFINITY)?;
        Ok(tried_all)
    }

    /// Finds one peak, and the area around it.
    fn climb(&mut self, guess: Option<f64>, floor: f64) -> Result<(), Halt> {
        let attacks = self.scorer.log.attacks();
        let rate = self.rate(attacks);
        self.try_all([rate, (rate * 100.0).round() / 100.0].into_iter().chain(guess))?;
        self.extend_possible_prefix(|search, attacks| search.try_all([search.rate(attacks)]))?;
        if !self.best().1.is_possible() {
            // A luck that adds to the chance needs a lower one.
            self.try_all([rate / 2.0, rate / 16.0, rate.midpoint(1.0)])?;
        }
        let one_hit = 1.0 / attacks as f64;
        let mut step = 1.5 * ((rate * (1.0 - rate) + one_hit) * one_hit).sqrt();
        for _ in 0..MOST_STEPS {
            let (peak, Likelihood::Ln(_)) = self.best() else { return Ok(()) };
            self.try_beside(peak, step)?;
            if self.best().0 == peak {
                break;
            }
            step *= 2.0;
        }
        if !self.stays_below(floor) {
            self.try_beside(self.best().0, 3.0 * step)?;
            self.try_all(self.vertex())?;
        }
        self.refine_area(QUICK_TOLERANCE, floor)
    }

    /// The top of the parabola through the best chance and its neighbours.
    fn vertex(&self) -> Option<f64> {
        let (peak, best) = self.best();
        let at = self.tried.partition_point(|(chance, _)| *chance < peak);
        let [(left, left_fall), (right, right_fall)] = [self.tried.get(at.checked_sub(1)?)?, self.tried.get(at + 1)?]
            .map(|(chance, found)| ((chance - peak).abs(), best.ln() - found.ln()));
        let shift = (right * right * left_fall - left * left * right_fall) / (right * left_fall + left * right_fall);
        Some(peak + shift / 2.0).filter(|vertex| vertex.is_finite())
    }

    /// Tries a step to each side of a chance, unless one about as far away has been tried.
    fn try_beside(&mut self, chance: f64, step: f64) -> Result<(), Halt> {
        for side in [(chance - step).max(chance / 4.0), (chance + step).min(1.0 - (1.0 - chance) / 4.0)] {
            if self.tried.iter().all(|(known, _)| (known - side).abs() > (chance - side).abs() / 2.0) {
                self.try_chance(side)?;
            }
        }
        Ok(())
    }

    /// Tries the hit rate of the first so many attacks, and chances ever further to each side of it.
    fn try_around(&mut self, attacks: usize) -> Result<(), Halt> {
        let rate = self.rate(attacks);
        let gaps = std::iter::successors(Some(0.25 / attacks as f64), |gap| Some(gap * 3.0));
        let chances = gaps.take_while(|gap| *gap < 0.01).flat_map(|gap| [rate - gap, rate + gap]);
        self.try_all([rate].into_iter().chain(chances.filter(|chance| *chance > rate / 2.0 && *chance < 1.0)))
    }

    /// Every half percent, and every tenth near the hit rate. Says whether the work allowed them all.
    fn try_round_chances(&mut self, rate: f64) -> Result<bool, Halt> {
        let is_near = |chance: f64| (chance - rate).abs() < 0.01f64.min(rate / 2.0);
        let thousandths = (1..1_000).filter(|count| count % 5 == 0 || is_near(f64::from(*count) / 1e3));
        let mut chances = Vec::from_iter(thousandths.map(|count| f64::from(count) / 1e3));
        chances.sort_by(|a, b| (a - rate).abs().total_cmp(&(b - rate).abs()));
        let before = *self.work;
        for chance in chances {
            if *self.work - before > WORK_FOR_ROUND_CHANCES {
                return Ok(false);
            }
            self.try_chance(chance)?;
        }
        Ok(true)
    }

    /// While no chance gives the whole log, looks for one that gets further, in the attacks before the best ends.
    fn extend_possible_prefix(&mut self, look: impl Fn(&mut Self, usize) -> Result<(), Halt>) -> Result<(), Halt> {
        let mut reached = None;
        while let Likelihood::ImpossibleAt(attack) = self.best().1
            && reached.replace(attack) != Some(attack)
        {
            look(self, attack + 1)?;
        }
        Ok(())
    }

    fn stays_below(&self, floor: f64) -> bool {
        stays_below(floor, &Vec::from_iter(self.tried.iter().map(|(_, found)| found.ln())))
    }

    fn refine_area(&mut self, tolerance: f64, floor: f64) -> Result<(), Halt> {
        for _ in 0..MOST_HALVINGS {
            let segments = self.segments();
            let area: f64 = segments.iter().map(CurveSegment::area).sum();
            match most_doubtful(&segments, area * tolerance).filter(|_| !self.stays_below(floor)) {
                Some(CurveSegment { ends: [low, high], .. }) if self.try_chance(low.midpoint(*high))? => {}
                _ => break,
            }
        }
        Ok(())
    }

    /// Closes in on the peak. Of chances that are equally likely, gives the one with the fewest digits.
    fn refine_peak(&mut self) -> Result<(f64, Likelihood), Halt> {
        for _ in 0..8 {
            let (peak, Likelihood::Ln(_)) = self.best() else { return Ok(self.best()) };
            let at = self.tried.partition_point(|(chance, _)| *chance < peak);
            let sides = [at.checked_sub(1), Some(at + 1)].map(|at| self.tried.get(at?).map(|(chance, _)| *chance));
            self.try_all(sides.into_iter().flatten().map(|side| peak.midpoint(side)))?;
        }
        let best = self.best();
        let as_likely = self.tried.iter().copied().filter(|(_, found)| found.ln() >= best.1.ln() - 1e-10);
        Ok(as_likely.min_by_key(|(chance, _)| chance.to_string().len()).unwrap_or(best))
    }

    fn best(&self) -> (f64, Likelihood) {
        let better = |best: (f64, Likelihood), other: (f64, Likelihood)| if other.1 > best.1 { other } else { best };
        self.tried.iter().copied().reduce(better).unwrap_or((0.0, Likelihood::NONE))
    }

    /// From 0 to 1. Beyond the outermost chances tried, the curve is taken to go on falling as it did, or to be level.
    fn segments(&self) -> Vec<CurveSegment> {
        let points = Vec::from_iter(self.tried.iter().map(|(chance, found)| (*chance, found.ln())));
        let end = |end: f64, inwards: &mut dyn Iterator<Item = &(f64, f64)>| {
            let (outer, inner) = (inwards.next()?, inwards.next());
            let fall = inner.map_or(0.0, |inner| (inner.1 - outer.1) * (end - outer.0) / (outer.0 - inner.0));
            Some((end, outer.1 - if fall > 0.0 { fall } else { 0.0 }))
        };
        let (first, last) = (end(0.0, &mut points.iter()), end(1.0, &mut points.iter().rev()));
        let points = Vec::from_iter(first.iter().chain(&points).chain(&last));
        let peak = self.best().1.ln();
        let segment = |[a, b]: &[&(f64, f64); 2]| CurveSegment {
            ends: [a.0, b.0],
            width: b.0 - a.0,
            heights: [a.1, b.1].map(|ln| height(ln, peak)),
        };
        points.array_windows().map(segment).collect()
    }
}

/// The middle 95% of the belief, widened to hold the likeliest chance, and rounded outwards to the known digits.
pub(super) fn interval(shares: &[Share], likeliest: f64) -> Interval {
    let [low, high] = middle(shares);
    let (low, high) = (low.min(likeliest), high.max(likeliest));
    let scale = libm::exp10(decimals_for(high - low, 3) as f64);
    Interval { low: (low * scale).floor() / scale, high: (high * scale).ceil() / scale }
}
