//! Holds a case's simulation against its exact figures.

use crate::common::number::{percent, significant};
use crate::figures::{CaseFigures, Details, Figure};
use crate::metric::{Measure, Metric};
use crate::model::outcome::Landing;
use crate::statistics::moments::divergence;

/// By Chernoff's bound, chance alone passes this less than once in 10¹³ comparisons.
const BEYOND_CHANCE: f64 = 32.0;

/// Where the two differ beyond chance, if they do.
pub(super) fn difference(case: &CaseFigures) -> Option<String> {
    let details = case.details.as_ref()?;
    let outcomes =
        || details.outcomes.iter().find_map(|row| Some(format!("{} is {}", row.outcome, differ(case, row.share)?)));
    let of_fights = |measure: Measure| {
        let mut rows = details.distribution(measure).iter();
        rows.find_map(|row| Some(format!("{} ≥ {} is {}", measure.name(), row.value, differ(case, row.at_least)?)))
    };
    let mut whole_fights = Measure::ALL.into_iter().filter(|measure| measure.is_of_fights());
    let ending = |metric: Metric| Some(format!("{metric} is {}", differ(case, case.figure(metric))?));
    // A battle's attacks vary in number, so its rates are no means over battles.
    let of_attacks = if case.is_battle() { of_rates_in_battle(case) } else { outcomes().or_else(|| of_hit_rate(case)) };
    of_attacks
        .or_else(|| [Metric::WinChance, Metric::LossChance].into_iter().find_map(ending))
        .or_else(|| whole_fights.find_map(of_fights))
        .or_else(|| Landing::BOTH.into_iter().find_map(|landing| of_streaks(case, details, landing)))
}

/// By Bernstein's bound, which knows how little the hits of a fight vary.
fn of_hit_rate(case: &CaseFigures) -> Option<String> {
    let Figure { simulated, exact } = case.figure(Metric::HitRate);
    let (simulated, exact) = simulated.zip(exact)?;
    let variance = (case.figure(Metric::HitsSd).exact? / case.attacks as f64).powi(2);
    let gap = ((simulated - exact).abs() - case.attacks as f64 / f64::from(u32::MAX)).max(0.0);
    let is_beyond_chance = case.fights as f64 * gap * gap > 2.0 * BEYOND_CHANCE * (variance + gap / 3.0);
    is_beyond_chance.then(|| hit_rates(simulated, exact))
}

fn hit_rates(simulated: f64, exact: f64) -> String {
    format!("hit_rate is {} simulated, {} exact", percent(simulated, 4), percent(exact, 4))
}

/// By their standard errors, where there are battles enough to trust those.
fn of_rates_in_battle(case: &CaseFigures) -> Option<String> {
    const FEWEST_BATTLES: u64 = 1_000;
    let row = case.row(Metric::HitRate).filter(|_| case.fights >= FEWEST_BATTLES)?;
    let (simulated, exact) = row.figure.simulated.zip(row.figure.exact)?;
    let allowed = (2.0 * BEYOND_CHANCE).sqrt() * row.standard_error? + BEYOND_CHANCE / case.fights as f64;
    ((simulated - exact).abs() > allowed).then(|| hit_rates(simulated, exact))
}

/// Streaks are not independent of each other, but a fight's count of them, out of the most that fit, is.
fn of_streaks(case: &CaseFigures, details: &Details, landing: Landing) -> Option<String> {
    let (measure, attacks) = (Measure::STREAKS[landing], case.attacks as f64);
    let rows = details.distribution(measure);
    let of_this_kind = details.outcomes.iter().filter(|row| row.outcome.landing() == landing);
    let share: f64 = of_this_kind.map(|row| row.share.exact).sum::<Option<_>>()?;
    let expected = share * attacks / case.figure(Metric::MEAN_STREAKS[landing]).exact?;
    let counted = rows.iter().filter_map(|row| row.count).sum::<u64>() as f64 / case.fights as f64;
    rows.iter().find_map(|row| {
        let most = ((case.attacks + 1) / (row.value + 1)) as f64;
        let of_most = |share: Option<f64>, streaks: f64| Some((share? * streaks / most).min(1.0));
        let simulated = of_most(row.at_least.simulated, counted);
        let both = differ(case, Figure { simulated, exact: of_most(row.at_least.exact, expected) })?;
        Some(format!("{} ≥ {}, out of the {most} that fit in a fight, is {both}", measure.name(), row.value))
    })
}

/// For a mean over independent fights of something from 0 to 1.
fn differ(case: &CaseFigures, figure: Figure) -> Option<String> {
    let (simulated, exact) = figure.simulated.zip(figure.exact)?;
    let rounding = case.attacks.max(case.rounds.unwrap_or(0)) as f64 / f64::from(u32::MAX);
    let nearest = simulated.clamp(exact - rounding, exact + rounding);
    (case.fights as f64 * divergence(simulated, nearest) > BEYOND_CHANCE)
        .then(|| format!("{} simulated, {} exact", percent(simulated, 4), percent(significant(exact), 4)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::exact::{ExactRequest, Solution};
    use crate::machine::Machine;
    use crate::run::figures::{self, EngineResults, FigureRequest};
    use crate::run::solver::SolvedCase;
    use crate::scenario::test_case;
    use crate::simulate::{self, Callbacks, Tally};

    fn case(line: &str) -> Case {
        test_case(&format!("rules = 'flat'\nfights = 50_000\n{line}"))
    }

    fn sample(line: &str) -> Tally {
        simulate::on_dice(&case(line), false, Callbacks::NONE).unwrap()
    }

    fn difference_of(tally: &Tally, solved: &str) -> Option<String> {
        let solved = case(solved);
        let exact = Solution::solve(&solved, &Machine::of(&solved).unwrap(), &ExactRequest::whole(&solved));
        let exact = &SolvedCase { fight: exact.into(), ..SolvedCase::default() };
        let found = EngineResults { tally: Some(tally), sample: None, pairs: None, solved: exact };
        difference(&figures::gather(&solved, found, FigureRequest::default()))
    }

    /// Simulates with one set of dice, and solves for another.
    fn difference_between(sampled: &str, solved: &str) -> Option<String> {
        difference_of(&sample(sampled), solved)
    }

    #[test]
    fn wrong_streak_lengths_are_caught_even_where_all_else_is_right() {
        let fair = "attacker.hit_chance = 0.25";
        let (mut tally, index) = (sample(fair), Measure::MissStreak as usize);
        tally.measures[index] = sample("attacker.hit_chance = 0.27").measures[index].clone();
        assert!(difference_of(&tally, fair).unwrap().starts_with("miss_streak ≥"));
    }

    #[test]
    fn a_fair_sampler_passes_and_a_biased_one_is_caught() {
        let fair = "attacker.hit_chance = 0.25";
        assert_eq!(difference_between(fair, fair), None);
        assert!(difference_between("attacker.hit_chance = 0.253", fair).is_some());
    }

    #[test]
    fn wrong_streaks_are_caught_even_at_the_right_rate() {
        let found =
            difference_between("attacker.hit_chance = 0.25\nluck = 'bag(size=100)'", "attacker.hit_chance = 0.25");
        assert!(found.unwrap().starts_with("longest_"));
    }
}
