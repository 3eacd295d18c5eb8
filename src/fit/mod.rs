//! Which luck made a log. Every figure comes from the lucks' own code, played with dice that try every branch.

mod baseline;
mod candidate;
mod chain;
mod chance_search;
mod curve;
mod evidence;
mod forward;
mod free_option;
mod likelihood;
mod luck_fit;
mod option_search;
mod request;
mod scaled_probability;
mod simulated_logs;
mod stationary;
mod surprise;
mod tails;
mod tally;
mod waits;

use chain::Recording;
use luck_fit::{FittedLuck, fit_luck};
pub use request::FitOptions;
pub(crate) use request::FitRequest;
use waits::WaitCounts;

use crate::common::error::{Error, Result};
use crate::common::number::{RAREST, grouped};
use crate::common::parallel::{try_map, with_threads};
use crate::dice::Halt;
use crate::figures::{Fit, LuckFit, Misfit};
use crate::input::{Loader, listed};
use crate::log::{Chances, Log};
use crate::luck::NamedLuck;
use crate::machine::Machine;

/// A baseline that explains the log this many times better than the best luck shows that luck to be wrong.
/// If the luck is right, that happens in no more than one of so many logs.
const MISFIT_BAYES_FACTOR: f64 = 1_000.0;

impl Fit {
    /// Holds the log of this name against some lucks. It and any luck scripts come from the loader.
    pub fn load_from(loader: &dyn Loader, name: &str, options: &FitOptions) -> Result<Self, Error> {
        Self::of(FitRequest::read(loader.title(name), |most| loader.read(name, most), loader, options)?)
    }

    /// The same for one fight, with `true` for each attack that hit.
    pub fn of_attacks(loader: &dyn Loader, attacks: &[bool], options: &FitOptions) -> Result<Self, Error> {
        let text = attacks.iter().map(|hit| if *hit { b'H' } else { b'M' });
        Self::of(FitRequest::read("log.txt".to_owned(), |_| Ok(text.collect()), loader, options)?)
    }

    /// The same for a tally such as `"178/200"`: the hits in so many attacks of one fight, in no known order.
    pub fn of_tally(loader: &dyn Loader, tally: &str, options: &FitOptions) -> Result<Self, Error> {
        Self::of(FitRequest::of_tally(tally, loader, options)?)
    }

    pub(crate) fn of(request: FitRequest) -> Result<Self> {
        let mut fit = Self::of_log(&request, &request.log)?;
        let Some(reading) = &request.other_reading else { return Ok(fit) };
        let other = Self::of_log(&request, &reading.log)?;
        if !fit.allows(&other) || !other.allows(&fit) {
            let [first, second] = reading.names;
            return Err(Error::input(format!("the verdict depends on whether {}", reading.doubt))
                .note(format!("{first}, {}", fit.conclusion()))
                .note(format!("{second}, {}", other.conclusion()))
                .help(&reading.help));
        }
        fit.notes.push(reading.note.to_owned());
        Ok(fit)
    }

    /// The labels of the lucks that fit, the best first.
    fn fitting(&self) -> Vec<&str> {
        self.leaders().into_iter().filter(|_| !self.fits_badly).map(|luck| &*luck.luck).collect()
    }

    /// Whether the other's best luck is one of those that fit, or neither has any.
    fn allows(&self, other: &Self) -> bool {
        other.fitting().first().map_or(self.fits_badly, |best| self.fitting().contains(best))
    }

    fn conclusion(&self) -> String {
        if self.fits_badly {
            "no luck fits".to_owned()
        } else {
            format!("the best fit is {}", listed(&self.fitting(), "or"))
        }
    }

    fn of_log(request: &FitRequest, log: &Log) -> Result<Self> {
        let (recording, waits) = (request.recording, WaitCounts::of(log, request.recording.midway));
        with_threads(None, || {
            let results = try_map(&request.candidates, |candidate| Ok(fit_luck(candidate, log, &waits, recording)))?;
            let (mut lucks, mut members, mut notes) = (Vec::new(), Vec::new(), request.inputs.notices.clone());
            for (candidate, result) in request.candidates.iter().zip(results) {
                let label = &candidate.label;
                match result.map_err(|halt| refusal(halt, label)) {
                    Ok(FittedLuck { figures, notes: remarks, luck }) => {
                        lucks.push(figures);
                        members.extend(luck);
                        notes.extend(remarks);
                    }
                    Err(error) if candidate.is_named => return Err(error.note(format!("while fitting {label}"))),
                    Err(error) => notes.push(format!("{label} is left out: {}.", error.message())),
                }
            }
            set_posterior_weights(&mut lucks);
            notes.extend(simulated_note(&lucks));
            let (title, log, inputs) = (request.title.clone(), log.clone(), request.inputs.clone());
            let Recording { midway, errors } = recording;
            let mut fit = Self { title, lucks, fits_badly: false, notes, log, misfit: None, midway, errors, inputs };
            let best = fit.best().and_then(|best| Some((best, members.iter().find(|luck| luck.label == best.luck)?)));
            let misfit =
                best.map(|(best, luck)| misfit(best, luck, &fit.log, recording).map_err(|it| refusal(it, &best.luck)));
            fit.misfit = misfit.transpose()?.flatten();
            fit.fits_badly = fit.misfit.is_some() || fit.best().is_none();
            Ok(fit)
        })
    }
}

/// What speaks against the best candidate, whose likeliest member this is.
fn misfit(best: &LuckFit, luck: &NamedLuck, log: &Log, recording: Recording) -> Result<Option<Misfit>, Halt> {
    // The surprises that are shown know nothing of slips.
    let chances = log.chances.clone().or(best.chance.map(Chances::Fixed));
    let surprises = match recording.errors > 0.0 {
        true => surprise::surprises(log, Some(luck).zip(chances.as_ref()), recording)?,
        false => best.surprises,
    };
    let is_outdone = |ln: f64| !log.is_tally && baseline::evidence(log) - ln > libm::log(MISFIT_BAYES_FACTOR);
    Ok(if surprises[0].is_extreme && log.chances.is_some() {
        Some(Misfit::Hits)
    } else if surprises.iter().any(|surprise| surprise.is_extreme) || best.log_likelihood.is_some_and(is_outdone) {
        Some(Misfit::Pattern)
    } else {
        None
    })
}

fn set_posterior_weights(lucks: &mut [LuckFit]) {
    let best = lucks.iter().map(|luck| luck.evidence).fold(f64::MIN, f64::max);
    let total: f64 = lucks.iter().map(|luck| libm::exp(luck.evidence - best)).sum();
    for luck in lucks.iter_mut().filter(|luck| luck.impossible_at.is_none()) {
        luck.weight = (libm::exp(luck.evidence - best) / total).max(RAREST);
    }
}

fn simulated_note(lucks: &[LuckFit]) -> Option<String> {
    let is_simulated = |luck: &&LuckFit| luck.surprises.iter().any(|surprise| surprise.simulated_logs.is_some());
    let names = Vec::from_iter(lucks.iter().filter(is_simulated).map(|luck| &*luck.luck));
    (!names.is_empty()).then(|| {
        format!(
            "Some surprises under {} are simulated, since exact ones would take too much work. The surprise table \
             says from how many logs.",
            listed(&names, "and")
        )
    })
}

fn refusal(halt: Halt, luck: &str) -> Error {
    let error = match halt {
        Halt::Failed(error) => return error,
        Halt::States => {
            Error::input(format!("`{luck}` can be in more states than the limit of {}", grouped(Machine::MOST_STATES)))
        }
        Halt::Branches | Halt::Moves => {
            Error::input(format!("`{luck}` takes too much work to follow through this log"))
        }
    };
    error.help("give it a smaller state, such as fewer steps or a cap on what `this` remembers, or fit a shorter log")
}
