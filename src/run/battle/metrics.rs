//! How each metric is computed of a battle as it was fought.

use super::results::BattleResults;
use crate::figures::{CaseFigures, Figure, FigureRow, Missing};
use crate::metric::{Measure, Metric, Need};
use crate::model::battle::Ending;
use crate::model::outcome::Outcome;
use crate::model::side::Side;
use crate::statistics::estimate::Estimate;
use crate::statistics::interval;

/// `figures` has the distributions.
pub(super) fn row(metric: Metric, found: BattleResults<'_>, figures: &CaseFigures) -> FigureRow {
    let canonical = match metric.canonical() {
        Metric::DeathChance => Metric::AtLeast(Measure::DefenderDeaths, figures.side_sizes[Side::Defender] as u64),
        canonical => canonical,
    };
    let (estimate, exact) = match canonical.measure() {
        Some(_) => {
            let (estimate, from_distribution) = figures.of_distribution(canonical);
            (estimate, from_distribution.or_else(|| exact(canonical, found)))
        }
        None => (simulated(canonical, found), exact(canonical, found)),
    };
    FigureRow::new(metric, estimate, exact, |figure| missing(canonical, figure, found))
}

fn simulated(metric: Metric, found: BattleResults<'_>) -> Option<Estimate> {
    let (tally, fights) = (found.tally?, found.fights);
    let counts = |measure: Measure| Some(found.whole_tally()?.measures[measure as usize].as_ref()?.weights());
    let longest = |measure| counts(measure)?.last().map(|(length, _)| Estimate::without_error(length as f64));
    let ending = |ending: Ending| Some(Estimate::share(tally.count(ending), fights));
    match metric {
        Metric::HitRate => {
            let rate = tally.hits.ratio(fights)?;
            Some(Estimate { interval: Some(interval::of_rate(rate.value, rate.standard_error, fights as f64)), ..rate })
        }
        Metric::CritRate => tally.crits.ratio(fights),
        Metric::MeanDamage => tally.damage.ratio(fights),
        Metric::Dps => found.whole_tally()?.damage_over_seconds.ratio(fights),
        Metric::MeanHitStreak => Estimate::mean(counts(Measure::HitStreak)?),
        Metric::MeanMissStreak => Estimate::mean(counts(Measure::MissStreak)?),
        Metric::MaxHitStreak => longest(Measure::LongestHitStreak),
        Metric::MaxMissStreak => longest(Measure::LongestMissStreak),
        Metric::Autocorrelation(lag) => tally.pairs.0.get(&lag)?.correlation(),
        Metric::WinChance => ending(Ending::Win),
        Metric::LossChance => ending(Ending::Loss),
        Metric::DrawChance => ending(Ending::Draw),
        Metric::MeanSeconds => Some(found.whole_tally()?.seconds.mean(fights)),
        _ => None,
    }
}

fn exact(metric: Metric, found: BattleResults<'_>) -> Option<f64> {
    let odds = found.odds?;
    let attacks = || odds.attacks.filter(|means| means.attacks() > 0.0);
    match metric {
        Metric::HitRate => found.exact_share(Outcome::lands),
        Metric::CritRate => found.exact_share(|outcome| outcome == Outcome::Crit),
        Metric::MeanDamage => attacks().map(|means| means.damage / means.attacks()),
        Metric::Dps => Some(odds.attacks?.damage / odds.seconds.filter(|seconds| *seconds > 0.0)?),
        Metric::Mean(Measure::HitsPerFight) => {
            Some(odds.attacks?.attacks() * found.exact_share(Outcome::lands).unwrap_or(0.0))
        }
        Metric::Mean(Measure::DamagePerFight) => Some(odds.attacks?.damage),
        Metric::WinChance => Some(odds.endings[Ending::Win as usize]),
        Metric::LossChance => Some(odds.endings[Ending::Loss as usize]),
        Metric::DrawChance => Some(odds.endings[Ending::Draw as usize]),
        Metric::MeanSeconds => odds.seconds,
        _ => None,
    }
}

fn missing(metric: Metric, figure: Figure, found: BattleResults<'_>) -> Option<Missing> {
    let is_of_attacks = matches!(metric, Metric::HitRate | Metric::CritRate | Metric::MeanDamage);
    let is_of_the_end = metric.needs().contains(&Need::Battle) || metric == Metric::Dps;
    let is_unopposed = metric.is_to_the_death()
        || matches!(metric, Metric::MaxPossibleHitStreak | Metric::MaxPossibleMissStreak | Metric::DamageSd);
    let makes_no_attack = match (found.odds.and_then(|odds| odds.attacks), found.tally) {
        (Some(means), _) => means.attacks() == 0.0,
        (None, tally) => tally.is_some_and(|tally| tally.most_attacks == 0),
    };
    let lacks_an_end = found.may_never_end && !metric.is_chance();
    Some(match (figure.exact, figure.simulated) {
        (Some(_), Some(_)) => return None,
        _ if is_unopposed => Missing::InBattle,
        (None, None) if makes_no_attack && !is_of_the_end => Missing::NoAttack,
        (None, None) if lacks_an_end => Missing::MayNeverEnd,
        (None, _) if is_of_attacks && found.may_never_end => Missing::MayNeverEnd,
        (None, _) if is_of_attacks || is_of_the_end => Missing::TooMuchWork,
        (None, Some(_)) => Missing::OnlySimulated,
        _ if found.tally.is_none() => Missing::NotSimulated,
        _ if found.whole_tally().is_none() => Missing::TooLongToPlay,
        _ if Metric::MEAN_STREAKS.contains(&metric) => Missing::NoStreak,
        _ => match metric.lag().and_then(|lag| found.tally?.pairs.0.get(&lag)) {
            Some(pairs) if pairs.is_empty() => Missing::TooFewAttacks,
            Some(_) => Missing::NeverVaries,
            None => Missing::TooManyValues,
        },
    })
}
