//! The figures of one candidate: its evidence, and its likeliest options, chance and likelihood.

use std::borrow::Cow;

use super::candidate::{Candidate, LuckForm};
use super::chain::{LuckChain, Recording};
use super::chance_search::{Thoroughness, estimate, interval};
use super::curve::middle;
use super::evidence::MeanEvidence;
use super::forward::Likelihood;
use super::likelihood::LogScorer;
use super::option_search::{FormFit, Member, OptionSearch, WORK_AT_SHOWN_CHANCE};
use super::surprise::surprises;
use super::waits::WaitCounts;
use crate::dice::Halt;
use crate::figures::{Exclusion, LuckFit, OptionInterval};
use crate::log::{Chances, Log};
use crate::luck::NamedLuck;

/// A candidate's figures, still without a weight.
pub(super) struct FittedLuck {
    pub figures: LuckFit,
    pub notes: Vec<String>,
    /// Its likeliest member, unless none can be played.
    pub luck: Option<NamedLuck>,
}

pub(super) fn fit_luck(
    candidate: &Candidate,
    log: &Log,
    waits: &WaitCounts,
    recording: Recording,
) -> Result<FittedLuck, Halt> {
    let (label, is_estimated) = (&candidate.label, candidate.has_free_options());
    let fits = fit_forms(candidate, log, waits, recording)?;
    let is_complete = fits.len() == candidate.forms.len() && fits.iter().all(|(_, fit)| fit.is_complete);
    let all = MeanEvidence::mean(fits.iter().map(|(_, fit)| (1.0 / candidate.forms.len() as f64, &fit.all)));
    // A form with more options is chosen only if the log pays for them.
    let is_ahead = |a: &FormFit, b: &FormFit| match b.best.likelihood.is_possible() {
        true => a.all.evidence > b.all.evidence + 1e-9,
        false => a.best.likelihood > b.best.likelihood,
    };
    let (form, fit) = fits.iter().fold(&fits[0], |best, other| if is_ahead(&other.1, &best.1) { other } else { best });

    let mut luck =
        form.member(&fit.best.places).ok().filter(|_| fit.best.likelihood != Likelihood::NONE || !is_estimated);
    luck.iter_mut().for_each(|luck| luck.label = label.clone());
    let best = match &luck {
        Some(luck) if is_estimated => {
            exact(&mut LuckChain::new(luck, recording)?, &fit.best, LogScorer::exact(log, waits))?
        }
        _ => fit.best.clone(),
    };
    let is_possible = best.likelihood.is_possible();
    let estimated = best.chance.filter(|_| is_possible);
    let chances = log.chances.as_ref().map(Cow::Borrowed).or(estimated.map(Chances::Fixed).map(Cow::Owned));

    // A family that is ruled out has no one member whose surprises stand for it.
    let played = luck.as_ref().zip(chances.as_deref()).filter(|_| is_possible || !is_estimated);
    let surprises = surprises(log, played, Recording { errors: 0.0, ..recording })?;

    let mut notes = Vec::from_iter((!is_complete).then(|| incomplete_note(candidate, log)));
    if played.is_some() && surprises.iter().take(log.measures()).any(|surprise| surprise.at_most.is_none()) {
        notes.push(format!("Under {label}, some surprises are missing: it has too many states to follow."));
    }
    notes.extend(luck.iter().flat_map(|luck| luck.runtime_notes()));
    let figures = LuckFit {
        luck: label.clone(),
        options: (is_possible || !is_estimated).then(|| form.spelling(&best.places)),
        chance: if let Some(Chances::Fixed(chance)) = chances.as_deref() { Some(*chance) } else { None },
        chance_interval: estimated.zip(all.shares.first()).map(|(chance, shares)| interval(shares, chance)),
        log_likelihood: is_possible.then(|| best.likelihood.ln()),
        impossible_at: if let Likelihood::ImpossibleAt(at) = best.likelihood { Some(at as u64 + 1) } else { None },
        weight: 0.0,
        surprises,
        evidence: if is_possible { all.evidence } else { f64::NEG_INFINITY },
        kind: form.kind(),
        colour: luck.as_ref().map_or(0, |luck| luck.kind),
        remembers: fits.iter().any(|(_, fit)| fit.remembers),
        is_estimated,
        is_family: !candidate.is_named,
        scope: scope(candidate, is_complete),
        intervals: option_intervals(form, fit),
        exclusion: exclusion(candidate, &fits).filter(|_| is_possible),
    };
    Ok(FittedLuck { figures, notes, luck })
}

/// Each form that the work allows. It must allow the first.
fn fit_forms<'a>(
    candidate: &'a Candidate,
    log: &Log,
    waits: &WaitCounts,
    recording: Recording,
) -> Result<Vec<(&'a LuckForm, FormFit)>, Halt> {
    let mut scorer =
        if candidate.has_free_options() { LogScorer::for_search(log, waits) } else { LogScorer::exact(log, waits) };
    let mut fits = Vec::new();
    for form in &candidate.forms {
        match OptionSearch::new(form, &mut scorer, recording, candidate.is_named).run() {
            Ok(fit) => fits.push((form, fit)),
            Err(halt) if fits.is_empty() || matches!(halt, Halt::Failed(_)) => return Err(halt),
            Err(_) => {}
        }
    }
    Ok(fits)
}

/// The member that a search found best, with none of the search's shortcuts.
fn exact(chain: &mut LuckChain<'_>, member: &Member, mut scorer: LogScorer<'_>) -> Result<Member, Halt> {
    if let Some(shown) = &scorer.log.chances {
        chain.allow(WORK_AT_SHOWN_CHANCE);
        return Ok(Member { likelihood: scorer.likelihood(chain, shown)?, ..member.clone() });
    }
    let found = estimate(chain, &mut scorer, Thoroughness::Peak { guess: member.chance }, &mut 0)?;
    Ok(Member { likelihood: found.best, chance: Some(found.chance), ..member.clone() })
}

fn incomplete_note(candidate: &Candidate, log: &Log) -> String {
    let (untried, remedy) = match (candidate.has_free_options(), candidate.is_named) {
        (true, true) => ("options", "Narrow their ranges"),
        (true, false) => ("options", "Name it in --luck with the ranges to try"),
        (false, _) => ("chances", "Fit a shorter log"),
    };
    let chance = if log.chances.is_none() { ", or give --chance if you know it" } else { "" };
    format!(
        "Under {}, some {untried} took too much work to try, so a better fit may have been missed. {remedy}{chance}.",
        candidate.label
    )
}

/// The options that were tried, after "with".
fn scope(candidate: &Candidate, is_complete: bool) -> Option<String> {
    match &candidate.forms[..] {
        _ if !is_complete && candidate.has_free_options() => Some("the options that were tried".to_owned()),
        [only] => only.options_in_words(),
        _ => Some("any options".to_owned()),
    }
}

/// The 95% interval of each free option, widened to hold the likeliest value.
fn option_intervals(form: &LuckForm, fit: &FormFit) -> Vec<OptionInterval> {
    let options = form.free.iter().zip(&fit.best.places).zip(fit.all.shares.iter().skip(1).rev());
    let intervals = options.filter(|((option, _), _)| option.has_order()).map(|((option, best), shares)| {
        let [low, high] = middle(shares).map(|end| (end as usize).min(option.values.len() - 1));
        OptionInterval {
            name: option.name.clone(),
            low: option.text(low.min(*best)),
            high: option.text(high.max(*best)),
        }
    });
    intervals.collect()
}

/// The part of a candidate that is ruled out: its usual form, or the low values of its only option.
fn exclusion(candidate: &Candidate, fits: &[(&LuckForm, FormFit)]) -> Option<Exclusion> {
    let (form, fit) = fits.first().filter(|(_, fit)| fit.is_complete)?;
    match (fit.best.likelihood, &form.free[..]) {
        (Likelihood::ImpossibleAt(attack), _) => {
            Some(Exclusion { scope: form.options_in_words()?, attack: Some(attack as u64 + 1) })
        }
        (_, [only]) if candidate.forms.len() == 1 && only.has_order() && fit.ruled_out > 0 => {
            Some(Exclusion { scope: form.lowest_in_words(fit.ruled_out)?, attack: None })
        }
        _ => None,
    }
}
