//! Holds a case's simulation against its exact figures.

use libm::log;

use crate::figures::{CaseFigures, Figure, Measure};
use crate::number::{percent, significant};

/// By Chernoff's bound, chance alone passes this less than once in 10¹³ comparisons.
const BEYOND_CHANCE: f64 = 32.0;

/// Where the two differ beyond chance, if they do.
pub(super) fn difference(case: &CaseFigures) -> Option<String> {
    let details = case.details.as_ref()?;
    // Each of these is a mean over independent fights of something from 0 to 1.
    let differ = |figure: Figure| {
        let (simulated, exact) = figure.simulated.zip(figure.exact)?;
        let rounding = case.attacks as f64 / f64::from(u32::MAX);
        let nearest = simulated.clamp(exact - rounding, exact + rounding);
        (case.fights as f64 * divergence(simulated, nearest) > BEYOND_CHANCE)
            .then(|| format!("{} simulated, {} exact", percent(simulated, 4), percent(significant(exact), 4)))
    };
    let of_outcomes =
        details.outcomes.iter().find_map(|row| Some(format!("{} is {}", row.outcome, differ(row.share)?)));
    of_outcomes.or_else(|| {
        Measure::ALL.into_iter().filter(|measure| !Measure::STREAKS.contains(measure)).find_map(|measure| {
            let mut rows = details.distribution(measure).iter();
            rows.find_map(|row| {
                differ(row.at_least).map(|both| format!("{} ≥ {} is {both}", measure.name(), row.value))
            })
        })
    })
}

/// Kullback and Leibler's, of the share that was seen from the chance that was expected.
fn divergence(seen: f64, expected: f64) -> f64 {
    let term = |seen: f64, expected: f64| if seen > 0.0 { seen * log(seen / expected) } else { 0.0 };
    term(seen, expected) + term(1.0 - seen, 1.0 - expected)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::exact::Exact;
    use crate::figures::Engine;
    use crate::machine::Machine;
    use crate::run::{Job, figures};
    use crate::scenario::test_case;
    use crate::simulate;

    /// Simulates with one set of dice, and solves for another.
    fn difference_between(sampled: &str, solved: &str) -> Option<String> {
        let case = |line: &str| test_case(&format!("rules = 'flat'\nfights = 50_000\n{line}"));
        let (sampled, solved) = (case(sampled), case(solved));
        let tally = simulate::on_dice(&sampled, &|_| {}).unwrap();
        let exact = Exact::solve(&solved, &Machine::of(&solved).unwrap(), Budget(u64::MAX), None);
        difference(&figures::gather(&solved, Some(&tally), &exact, &Job::new(Engine::Dice, &[])))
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
