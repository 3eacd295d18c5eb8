//! How each metric of a one-way fight is computed, from the counts and from the exact chances.

use super::solver::SolvedCase;
use crate::case::Case;
use crate::exact::MeanToKill;
use crate::figures::{CaseFigures, Figure, FigureRow, Missing};
use crate::metric::{Engines, Measure, Metric};
use crate::model::outcome::{Landing, Outcome};
use crate::simulate::{DeathSample, LagSums, Tally};
use crate::statistics::correlation::correlation;
use crate::statistics::estimate::{Counts, Estimate};
use crate::statistics::interval;
use crate::statistics::moments::of_mixture;

/// All that the engines found out about a case.
#[derive(Clone, Copy)]
pub(super) struct EngineResults<'a> {
    pub tally: Option<&'a Tally>,
    pub sample: Option<&'a DeathSample>,
    pub pairs: Option<&'a LagSums>,
    pub solved: &'a SolvedCase,
}

/// `figures` has the distributions, and the rows before this one.
pub(super) fn row(metric: Metric, case: &Case, found: EngineResults<'_>, figures: &CaseFigures) -> FigureRow {
    let canonical = metric.canonical();
    let (estimate, exact) = match canonical.measure() {
        Some(_) => figures.of_distribution(canonical),
        None => (simulated(canonical, case, found), exact(canonical, case, found)),
    };
    FigureRow::new(metric, estimate, exact, |figure| missing(canonical, figure, found, figures))
}

fn simulated(metric: Metric, case: &Case, found: EngineResults<'_>) -> Option<Estimate> {
    let tally = found.tally?;
    let (fights, attacks) = (case.fights as f64, case.attacks as f64);
    let longest =
        |measure| tally.measure(measure).weights().last().map(|(length, _)| Estimate::without_error(length as f64));
    let deaths = || {
        let own = (tally.measure(Measure::AttacksToKill), case.fights);
        let mut both = [own].into_iter().chain(found.sample.map(|sample| (&sample.attacks, sample.fights)));
        both.find(|(deaths, fights)| deaths.total() == *fights).map(|(deaths, _)| deaths.weights())
    };
    let damage_of_a_fight = || Estimate::mean_with(tally.damage as f64 / fights, tally.variances.damage, fights);
    match metric {
        Metric::HitRate => {
            let hits = tally.measure(Measure::HitsPerFight).weights();
            let interval = Some(interval::of_hit_rate(hits.clone(), case.attacks));
            Some(Estimate { interval, ..Estimate::mean(hits)?.divided_by(attacks) })
        }
        Metric::CritRate => {
            let crits = tally.outcomes[Outcome::Crit as usize] as f64 / fights;
            Some(Estimate::mean_with(crits, tally.variances.crits, fights).divided_by(attacks))
        }
        Metric::MeanHitStreak => Estimate::mean(tally.measure(Measure::HitStreak).weights()),
        Metric::MeanMissStreak => Estimate::mean(tally.measure(Measure::MissStreak).weights()),
        Metric::MaxHitStreak => longest(Measure::LongestHitStreak),
        Metric::MaxMissStreak => longest(Measure::LongestMissStreak),
        Metric::MeanDamage => Some(damage_of_a_fight().divided_by(attacks)),
        Metric::Dps => Some(damage_of_a_fight().divided_by(case.time_of(case.attacks)?)),
        Metric::MeanAttacksToKill => Estimate::mean(deaths()?),
        Metric::MeanSecondsToKill => mean_seconds(deaths()?, case),
        Metric::Autocorrelation(lag) => found.pairs?.0.get(&lag)?.correlation(),
        _ => None,
    }
}

/// In random order, the mean time is the mean number of attacks times an attack's mean time (Wald's identity).
fn mean_seconds(attacks_to_kill: impl Counts, case: &Case) -> Option<Estimate> {
    let fights: f64 = attacks_to_kill.clone().map(|(_, count)| count).sum();
    let [mean, variance] = seconds_to_kill(attacks_to_kill, case)?;
    Some(Estimate::mean_with(mean, Some(variance), fights))
}

/// The mean and the variance of the time to kill.
pub(super) fn seconds_to_kill(attacks: impl Counts, case: &Case) -> Option<[f64; 2]> {
    let times = attacks.map(|(attack, weight)| Some((weight, [case.time_of(attack)?, 0.0])));
    Some(of_mixture(&times.collect::<Option<Vec<_>>>()?))
}

fn exact(metric: Metric, case: &Case, EngineResults { solved, .. }: EngineResults<'_>) -> Option<f64> {
    let (exact, mean_to_kill) = (&solved.fight, solved.to_the_death.mean);
    let rates = exact.rates.as_ref();
    match (metric, mean_to_kill) {
        (Metric::HitRate, _) => Some(rates?.hit_rate),
        (Metric::CritRate, _) => Some(rates?.outcomes[Outcome::Crit as usize]),
        (Metric::MeanHitStreak, _) => rates?.mean_streaks[Landing::Hit],
        (Metric::MeanMissStreak, _) => rates?.mean_streaks[Landing::Miss],
        (Metric::MaxPossibleHitStreak, _) => exact.longest_possible[Landing::Hit].map(|length| length as f64),
        (Metric::MaxPossibleMissStreak, _) => exact.longest_possible[Landing::Miss].map(|length| length as f64),
        (Metric::MeanDamage, _) => rates?.mean_damage,
        (Metric::DamageSd, _) => rates?.damage_sd,
        (Metric::Dps, _) => Some(rates?.mean_damage? * case.attacks as f64 / case.time_of(case.attacks)?),
        (Metric::MeanAttacksToKill, MeanToKill::Mean { attacks, .. }) => Some(attacks),
        (Metric::MeanSecondsToKill, MeanToKill::Mean { seconds, .. }) => Some(seconds),
        (Metric::Autocorrelation(lag), _) => correlation(*exact.pairs.get(&lag)?),
        _ => None,
    }
}

fn missing(metric: Metric, figure: Figure, found: EngineResults<'_>, figures: &CaseFigures) -> Option<Missing> {
    let is_streak = Metric::MEAN_STREAKS.contains(&metric);
    let measured = metric.measure().zip(figures.details.as_ref()).map(|(own, details)| &details.measures[own as usize]);
    let is_endless = match metric.outlasts_fight() {
        true => found.solved.to_the_death.mean == MeanToKill::Endless,
        false => measured.is_some_and(|measured| measured.is_endless(metric)),
    };
    if let Some(lag) = metric.lag() {
        return missing_correlation(lag, figure, found);
    }
    Some(match (metric.declaration().engines, figure.exact, figure.simulated) {
        (_, Some(_), Some(_)) => return None,
        (Engines::Exact, Some(_), _) => Missing::OnlyExact,
        (Engines::Simulated, _, Some(_)) => Missing::OnlySimulated,
        (Engines::Simulated, ..) => Missing::NotSimulated,
        (_, None, _) if is_streak && found.solved.fight.rates.is_some() => Missing::NoStreak,
        (_, None, _) if is_endless => Missing::MayNeverDie,
        (_, None, _) => Missing::TooMuchWork,
        _ if found.tally.is_none() => Missing::NotSimulated,
        _ if is_streak => Missing::NoStreak,
        _ if metric.is_to_the_death() => Missing::TooLongToPlay,
        _ => Missing::TooManyValues,
    })
}

fn missing_correlation(lag: u64, figure: Figure, found: EngineResults<'_>) -> Option<Missing> {
    let (solved, counted) = (found.solved.fight.pairs.get(&lag), found.pairs.and_then(|pairs| pairs.0.get(&lag)));
    let has_no_pair = solved.map_or(counted.is_some_and(|sums| sums.is_empty()), |table| *table == [0.0; 4]);
    Some(match (figure.exact, figure.simulated) {
        (Some(_), Some(_)) => return None,
        (Some(_), None) if counted.is_none() => Missing::NotSimulated,
        (None, _) if has_no_pair => Missing::TooFewAttacks,
        (None, simulated) if solved.is_none() && (simulated.is_some() || counted.is_none()) => Missing::TooMuchWork,
        _ => Missing::NeverVaries,
    })
}
