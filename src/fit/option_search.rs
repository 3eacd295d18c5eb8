//! Weighs a luck whose options are free: the mean of its evidence over their values, each by the belief in it.
//!
//! The mean over the first option is taken of the mean over the next, and so on down to the chance. Where the values
//! are few, or any one may be a spike, all are tried. Otherwise the gap that leaves the mean most in doubt is halved.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::candidate::LuckForm;
use super::chain::{LuckChain, Recording};
use super::chance_search::{Thoroughness, WORK_PER_CHANCE, estimate};
use super::curve::{CurveSegment, most_doubtful, stays_below};
use super::evidence::{MeanEvidence, areas, mean};
use super::forward::Likelihood;
use super::free_option::{FreeOption, LikelihoodShape};
use super::likelihood::LogScorer;
use crate::common::budget::Budget;
use crate::dice::Halt;
use crate::model::outcome::Landing;

/// The work allowed for the likelihood at a shown chance.
pub(super) const WORK_AT_SHOWN_CHANCE: Budget = Budget(10_000_000_000);
/// For one form of a family, and for a luck that was asked for by name. Each grows with the log.
const WORK: [u64; 2] = [2_500_000_000, 20_000_000_000];
const WORK_PER_ATTACK: u64 = 30_000;
const WORK_PER_MEMBER: u64 = 3_000;
const WORK_PER_FRESH_STATE: u64 = 150;
/// A form with no more members has them all tried, and one with no more than these has every round chance tried.
const FEW_MEMBERS: u64 = 1_000;
const FEWEST_MEMBERS: [u64; 2] = [2, 32];
/// A gap is halved while its area is in doubt by this share of the whole.
const TOLERANCE: f64 = 1.0 / 5.0;
/// What cannot come this near to the best log-likelihood is only estimated roughly.
const REACH: f64 = 12.0;
const MISSED_PEAK: f64 = 1.0;

/// One luck of a form.
#[derive(Clone)]
pub(super) struct Member {
    /// Of the values of the free options.
    pub places: Vec<usize>,
    pub likelihood: Likelihood,
    /// The likeliest chance, if none was shown.
    pub chance: Option<f64>,
}

pub(super) struct FormFit {
    pub all: MeanEvidence,
    /// The likeliest, or the one that gets furthest.
    pub best: Member,
    /// How many of the first option's lowest values are impossible.
    pub ruled_out: usize,
    /// Whether in any member one check can affect another.
    pub remembers: bool,
    /// Whether the work allowed all that the search wanted to try.
    pub is_complete: bool,
}

pub(super) struct OptionSearch<'a, 'log> {
    form: &'a LuckForm,
    scorer: &'a mut LogScorer<'log>,
    recording: Recording,
    is_named: bool,
    longest_streak: usize,
    /// Of the member that is being tried.
    places: Vec<usize>,
    /// Those of all that have been.
    seen: BTreeSet<Vec<usize>>,
    best: Option<Member>,
    last_chance: Option<f64>,
    ruled_out: usize,
    remembers: bool,
    work: u64,
    /// Why something was not tried.
    skip_reason: Option<Halt>,
    is_complete: bool,
}

impl<'a, 'log> OptionSearch<'a, 'log> {
    pub fn new(form: &'a LuckForm, scorer: &'a mut LogScorer<'log>, recording: Recording, is_named: bool) -> Self {
        Self {
            longest_streak: scorer.log.longest_streak(Landing::Miss).len(),
            places: vec![0; form.free.len()],
            form,
            scorer,
            recording,
            is_named,
            seen: BTreeSet::new(),
            best: None,
            last_chance: None,
            ruled_out: 0,
            remembers: false,
            work: 0,
            skip_reason: None,
            is_complete: true,
        }
    }

    pub fn run(mut self) -> Result<FormFit, Halt> {
        let mut all = self.weigh(0)?;
        self.climb()?;
        // A peak that the first pass missed is where the second starts.
        if self.best.as_ref().is_some_and(|best| best.likelihood.ln() > all.peak + MISSED_PEAK) && self.has_work_left()
        {
            let again = self.weigh(0)?;
            all = if self.is_complete || again.evidence > all.evidence { again } else { all };
            self.climb()?;
        }
        let has_gaps = !self.has_few_members() && self.form.free.iter().any(|it| it.shape == LikelihoodShape::Unknown);
        let Some(best) = self.best else { return Err(self.skip_reason.unwrap_or(Halt::Moves)) };
        // A script may be possible between two values at which it is not.
        let may_hide_a_fit = has_gaps && !best.likelihood.is_possible();
        let is_complete = self.is_complete && self.skip_reason.is_none() && !may_hide_a_fit;
        Ok(FormFit { all, best, ruled_out: self.ruled_out, remembers: self.remembers, is_complete })
    }

    /// Weighs the members whose options before this one are as in `places`.
    fn weigh(&mut self, depth: usize) -> Result<MeanEvidence, Halt> {
        let Some(option) = self.form.free.get(depth) else { return self.weigh_member() };
        let tries_all = option.shape == LikelihoodShape::Spiky || self.has_few_members();
        let mut queue =
            if tries_all { Vec::from_iter(0..option.values.len()) } else { self.first_places(option, depth) };
        queue.reverse();
        let mut tried = BTreeMap::new();
        while let Some(place) = queue.pop().or_else(|| self.next_place(option, &tried)) {
            if tried.contains_key(&place) {
                continue;
            } else if !tried.is_empty() && !self.has_work_left() {
                self.is_complete = false;
                break;
            }
            self.places[depth] = place;
            tried.insert(place, self.weigh(depth + 1)?);
        }
        if depth == 0 && (tries_all || option.shape != LikelihoodShape::Unknown) {
            let impossible = tried.iter().take_while(|(_, weighed)| weighed.evidence == f64::NEG_INFINITY);
            self.ruled_out = impossible.last().map_or(0, |(place, _)| place + 1);
        }
        Ok(mean(option, &tried))
    }

    /// A few likelihoods cost no more than the search for the best of them, and give the exact mean.
    fn has_few_members(&self) -> bool {
        let is_open_to_search = |option: &FreeOption| option.shape != LikelihoodShape::Unknown && !self.is_named;
        self.form.members() <= FEW_MEMBERS && !self.form.free.iter().any(is_open_to_search)
    }

    fn has_work_left(&self) -> bool {
        self.work < WORK[usize::from(self.is_named)] + WORK_PER_ATTACK * self.scorer.log.attacks() as u64
    }

    /// The best place so far, those at which a count starts to matter in this log, the middle and the ends.
    fn first_places(&self, option: &FreeOption, depth: usize) -> Vec<usize> {
        let count = option.values.len();
        let mut places = Vec::from_iter(self.best.as_ref().map(|best| best.places[depth]));
        match option.shape {
            LikelihoodShape::Streak(idle) if !self.scorer.log.is_tally => {
                let counts = (0..3).filter_map(|less| (self.longest_streak + idle).checked_sub(less));
                places.extend(counts.filter_map(|count| option.place_of(count)));
            }
            LikelihoodShape::Unknown => places.extend((1..8).map(|eighth| count * eighth / 8)),
            _ => {}
        }
        places.extend([option.median(0, count), 0, count - 1]);
        places
    }

    fn next_place(&self, option: &FreeOption, tried: &BTreeMap<usize, MeanEvidence>) -> Option<usize> {
        if stays_below(self.floor(), &Vec::from_iter(tried.values().map(|weighed| weighed.peak))) {
            return None;
        }
        let (points, gaps) = areas(option, tried);
        let area = points.iter().sum::<f64>() + gaps.iter().map(CurveSegment::area).sum::<f64>();
        most_doubtful(&gaps, area * TOLERANCE).map(|gap| option.median(gap.ends[0] as usize, gap.ends[1] as usize))
    }

    fn floor(&self) -> f64 {
        self.best.as_ref().map_or(f64::NEG_INFINITY, |best| best.likelihood.ln() - REACH)
    }

    /// Moves the best member a step at a time, while that makes it likelier.
    fn climb(&mut self) -> Result<(), Halt> {
        let mut reached = None;
        while let Some(best) = self.best.clone().filter(|best| best.likelihood.is_possible())
            && reached.replace(best.places.clone()).as_ref() != Some(&best.places)
        {
            for places in neighbours(&self.form.free, &best.places) {
                if !self.seen.contains(&places) && self.has_work_left() {
                    self.places = places;
                    self.weigh_member()?;
                }
            }
        }
        Ok(())
    }

    fn weigh_member(&mut self) -> Result<MeanEvidence, Halt> {
        self.work += WORK_PER_MEMBER;
        self.seen.insert(self.places.clone());
        let (member, weighed) = match self.try_member() {
            Ok(found) => found,
            Err(halt @ Halt::Failed(_)) => return Err(halt),
            Err(halt) => {
                self.skip_reason = Some(halt);
                return Ok(MeanEvidence::NOTHING);
            }
        };
        // Of members that are equally likely, the one with the lowest values is the plainest.
        let is_better = |best: &Member| match (member.likelihood.ln() - best.likelihood.ln()).abs() < 1e-9 {
            true => member.places < best.places,
            false => member.likelihood > best.likelihood,
        };
        self.last_chance = member.chance.filter(|_| member.likelihood.is_possible()).or(self.last_chance);
        if self.best.as_ref().is_none_or(is_better) {
            self.best = Some(member);
        }
        Ok(weighed)
    }

    fn try_member(&mut self) -> Result<(Member, MeanEvidence), Halt> {
        let (log, places) = (self.scorer.log, self.places.clone());
        // Options that clash, with each other or with a shown chance, give no log. Given ones are the user's to mend.
        let usable = self
            .form
            .member(&places)
            .and_then(|luck| log.chances.as_ref().map(|shown| luck.prepare(shown.least())).transpose().map(|_| luck));
        let luck = match usable {
            Ok(luck) => luck,
            Err(error) if places.is_empty() => return Err(error.into()),
            Err(_) => {
                return Ok((Member { places, likelihood: Likelihood::NONE, chance: None }, MeanEvidence::NOTHING));
            }
        };
        let mut chain = LuckChain::new(&luck, self.recording)?;
        self.work += WORK_PER_FRESH_STATE * chain.fresh.len() as u64;
        if let Some(shown) = &log.chances {
            let allowed = if places.is_empty() { WORK_AT_SHOWN_CHANCE } else { WORK_PER_CHANCE };
            chain.allow(allowed);
            let likelihood = self.scorer.likelihood(&mut chain, shown);
            self.work += allowed.0 - chain.work_left();
            self.remembers |= chain.remembers;
            let (likelihood, shares) = (likelihood?, vec![Vec::new()]);
            let weighed = MeanEvidence { evidence: likelihood.ln(), peak: likelihood.ln(), shares };
            return Ok((Member { places, likelihood, chance: None }, weighed));
        }
        let effort = match self.form.members() <= FEWEST_MEMBERS[usize::from(self.is_named)] {
            true => Thoroughness::Thorough,
            false => Thoroughness::Quick { guess: self.last_chance, floor: self.floor() },
        };
        let found = estimate(&mut chain, self.scorer, effort, &mut self.work)?;
        self.is_complete &= found.is_complete;
        self.remembers |= chain.remembers;
        let weighed = MeanEvidence { evidence: found.evidence, peak: found.best.ln(), shares: vec![found.shares] };
        Ok((Member { places, likelihood: found.best, chance: Some(found.chance) }, weighed))
    }
}

/// The places a few steps away in one option or in two, since a later pity goes with a steeper one.
fn neighbours(options: &[FreeOption], places: &[usize]) -> Vec<Vec<usize>> {
    let steps = |from: &[usize], depths: Range<usize>| {
        let moves = depths.filter(|depth| options[*depth].shape != LikelihoodShape::Spiky);
        let moved = moves.flat_map(|depth| [-4, -1, 1, 4].map(|step| (depth, step))).filter_map(|(depth, step)| {
            let mut places = from.to_vec();
            places[depth] = places[depth].checked_add_signed(step).filter(|it| *it < options[depth].values.len())?;
            Some((depth, places))
        });
        Vec::from_iter(moved)
    };
    let single = steps(places, 0..options.len());
    let double = Vec::from_iter(single.iter().flat_map(|(depth, places)| steps(places, 0..*depth)));
    single.into_iter().chain(double).map(|(_, places)| places).collect()
}
