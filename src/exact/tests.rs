//! The solver against a walk down every path of a short fight.

use std::collections::BTreeMap;

use super::{ExactRequest, MeanToKill, Solution, ToTheDeath, ToTheDeathRequest};
use crate::case::{AttackResolver, Case};
use crate::common::budget::Budget;
use crate::dice::Enumerator;
use crate::machine::Machine;
use crate::metric::Measure;
use crate::model::outcome::{Landing, Outcome};
use crate::scenario::test_case;

#[derive(Default)]
struct Fight {
    attacks: Vec<(usize, Outcome)>,
    killing_attack: Option<u64>,
    kills: u64,
    damage: u64,
    chance: f64,
}

fn every_fight(case: &Case) -> Vec<Fight> {
    let mut resolver = AttackResolver::enumerating(case, Enumerator::WORK);
    let play = |dice: &mut Enumerator| {
        let (mut state, mut fight) = (resolver.start(dice)?, Fight::default());
        for number in 1..=case.attacks {
            let (was_alive, attack) = (state.defender.is_alive(), resolver.attack(&mut state, dice)?);
            fight.attacks.push((attack.attacker, attack.result.outcome));
            fight.damage += case.strike(&attack, &mut state.defender, dice).unwrap_or(0) as u64;
            if was_alive && !state.defender.is_alive() {
                fight.killing_attack = Some(number);
            }
        }
        Ok(Fight { kills: state.defender.kills.into(), ..fight })
    };
    let keep = |fights: &mut Vec<Fight>, fight, chance| {
        fights.push(Fight { chance, ..fight });
        Ok(())
    };
    Enumerator::new(Enumerator::WORK).explore(play, keep).unwrap()
}

impl Fight {
    fn streaks(&self, landing: Landing) -> Vec<u64> {
        let runs = self.attacks.chunk_by(|a, b| a.1.landing() == b.1.landing());
        runs.filter(|run| run[0].1.landing() == landing).map(|run| run.len() as u64).collect()
    }

    fn values(&self, measure: Measure) -> Vec<u64> {
        let longest = |landing| vec![self.streaks(landing).into_iter().max().unwrap_or(0)];
        match measure {
            Measure::HitStreak => self.streaks(Landing::Hit),
            Measure::MissStreak => self.streaks(Landing::Miss),
            Measure::LongestHitStreak => longest(Landing::Hit),
            Measure::LongestMissStreak => longest(Landing::Miss),
            Measure::HitsPerFight => vec![self.streaks(Landing::Hit).iter().sum()],
            Measure::AttacksToKill => Vec::from_iter(self.killing_attack),
            Measure::Kills => vec![self.kills],
            Measure::Rounds
            | Measure::AttackerHealth
            | Measure::DefenderHealth
            | Measure::AttackerDeaths
            | Measure::DefenderDeaths => Vec::new(),
            Measure::DamagePerFight => vec![self.damage],
        }
    }
}

fn solve(case: &Case) -> Solution {
    Solution::solve(case, &Machine::of(case).unwrap(), &ExactRequest::whole(case))
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-10 * expected + 1e-15, "{what}: {found} against {expected}");
}

fn check(matchup: &str) {
    let case = test_case(matchup);
    let (exact, fights) = (solve(&case), every_fight(&case));
    let mean = |of: &dyn Fn(&Fight) -> usize| fights.iter().map(|fight| of(fight) as f64 * fight.chance).sum::<f64>();

    for measure in ExactRequest::whole(&case).measures {
        let mut counted = BTreeMap::<u64, f64>::new();
        for fight in &fights {
            fight.values(measure).into_iter().for_each(|value| *counted.entry(value).or_default() += fight.chance);
        }
        let solved: BTreeMap<u64, f64> = exact.measure(measure).unwrap().iter().collect();
        if measure.is_of_fights() {
            let values = fights.iter().map(|fight| fight.values(measure).pop().unwrap_or(Measure::ENDLESS));
            let possible = values.clone().min().unwrap()..=values.max().unwrap();
            assert_eq!(exact.measure(measure).unwrap().possible, possible, "{measure:?} of {matchup}");
        }
        for &value in solved.keys().chain(counted.keys()) {
            let [solved, counted] = [&solved, &counted].map(|chances| chances.get(&value).copied().unwrap_or(0.0));
            assert_close(solved, counted, &format!("{measure:?} {value} of {matchup}"));
        }
    }
    for landing in Landing::BOTH {
        let longest = fights.iter().flat_map(|fight| fight.streaks(landing)).max().unwrap_or(0);
        assert_eq!(exact.longest_possible[landing], Some(longest), "{matchup}");
    }
    let damage = exact.rates.as_ref().unwrap().mean_damage.unwrap() * case.attacks as f64;
    assert_close(damage, mean(&|fight| fight.damage as usize), matchup);
    for outcome in Outcome::ALL {
        let expected = mean(&|fight| fight.attacks.iter().filter(|attack| attack.1 == outcome).count());
        assert_close(exact.rates.as_ref().unwrap().outcomes[outcome as usize] * case.attacks as f64, expected, matchup);
        assert_eq!(exact.possible[outcome as usize], expected > 0.0, "{matchup}");
    }
    for (attack, chance) in exact.timeline.as_ref().unwrap().iter().enumerate() {
        assert_close(*chance, mean(&|fight| fight.attacks[attack].1.lands().into()), matchup);
    }
    for (attacker, chance) in exact.shutouts.as_ref().unwrap().iter().enumerate() {
        let is_shut_out =
            |fight: &Fight| !fight.attacks.iter().any(|(who, outcome)| *who == attacker && outcome.lands());
        assert_close(*chance, mean(&|fight| is_shut_out(fight).into()), matchup);
    }
}

#[test]
fn every_luck_matches_brute_force() {
    let lucks = [
        "independent",
        "entropy",
        "entropy(steps=7)",
        "entropy(steps=5, start=2, reset_every=4)",
        "prd",
        "bag(size=5)",
        "streakbreaker(misses=2)",
        "pity(bonus=20%)",
        "true_hit",
        "pity(bonus=20%, after=2, cap=5)",
    ];
    for luck in lucks {
        for (chance, attacks) in [(0.0, 4), (0.03, 9), (0.3, 1), (0.3, 9), (0.75, 8), (1.0, 3)] {
            check(&format!("rules = 'flat'\nluck = '{luck}'\nattacks = {attacks}\nattacker.hit_chance = {chance}"));
        }
    }
}

#[test]
fn several_attackers_and_a_rule_with_memory_match_brute_force() {
    let pair = "attacker = [{ hit_chance = 0.2, weight = 3 }, { hit_chance = 0.7, crit_chance = 0.5 }]";
    check(&format!("rules = 'poe'\nattacks = 6\n{pair}\ndefender.dodge_chance = 0.3"));
    check(&format!("rules = 'flat'\nluck = 'prd'\norder = 'random'\nattacks = 6\n{pair}"));
    check(&format!("rules = 'poe'\nluck = 'prd(cap=6, steady=true)'\ncrit_luck = 'prd'\nattacks = 5\n{pair}"));
    check("rules = 'wod'\nattacks = 6\nattacker = { pool = 4, count = 2 }\ndefender = { defense = 2, willpower = 2 }");
}

#[test]
fn deaths_match_brute_force() {
    for defender in ["health = 9", "health = 9, regen = 2", "health = 1", "health = 8, regen = 50", "health = 500"] {
        for damage in ["'d3+2'", "4", "'d3-2'"] {
            let attackers = format!(
                "[{{ hit_chance = 0.5, crit_chance = 0.2, damage = {damage}, crit_multiplier = 1.5 }}, {{ hit_chance = 0.4 }}]"
            );
            check(&format!(
                "rules = 'flat'\nluck = 'prd'\nattacks = 7\nattacker = {attackers}\ndefender = {{ {defender} }}"
            ));
        }
    }
}

#[test]
fn deaths_by_unlike_weapons_match_brute_force() {
    let attackers = "[{ hit_chance = 0.5, damage = 'd2+2' }, { hit_chance = 0.4, damage = 3, crit_chance = 0.5 }]";
    for order in ["in_turn", "random"] {
        check(&format!("rules = 'poe'\norder = '{order}'\nattacks = 5\nattacker = {attackers}\ndefender.health = 8"));
    }
}

#[test]
fn several_defenders_match_brute_force() {
    for luck in ["independent", "entropy(steps=5)", "streakbreaker(misses=1)"] {
        for defender in ["health = 3", "health = 4, regen = 1", "health = 2, soak = 'd2'"] {
            let attacker = "hit_chance = 0.6, crit_chance = 0.2, damage = '{2, 3}', crit_damage = 6";
            check(&format!(
                "rules = 'flat'\nluck = '{luck}'\nattacks = 5\ndefenders = 2\nattacker = {{ {attacker} }}\ndefender = {{ {defender} }}"
            ));
        }
    }
}

#[test]
fn thrown_health_matches_brute_force() {
    let defenders = [
        "health = 'd4 + 1'",
        "health = 'd4 - 2'",
        "health = '2d2 + 1', regen = 1",
        "health = '{1, 3, 7}', regen = 3",
        "health = '{3, 400}'",
    ];
    for defender in defenders {
        for (luck, damage, count) in
            [("independent", "'d2 + 1'", 1), ("prd", "2", 1), ("entropy(steps=5)", "'{2, 3}'", 2)]
        {
            check(&format!(
                "rules = 'flat'\nluck = '{luck}'\nattacks = 4\ndefenders = {count}\n\
                attacker = {{ hit_chance = 0.6, damage = {damage} }}\ndefender = {{ {defender} }}"
            ));
        }
    }
}

#[test]
fn the_mean_to_kill_is_that_of_a_fight_too_long_to_survive() {
    let attackers = "[{ hit_chance = 0.6, crit_chance = 0.2, damage = 'd6', seconds = 0.5 }, { hit_chance = 0.3, damage = 7, seconds = 2 }]";
    for luck in ["independent", "entropy(steps=10)", "prd", "pity"] {
        for defender in [
            "health = 20",
            "health = 12, regen = 1",
            "health = 9, soak = 3",
            "health = '3d4'",
            "health = 'd6', regen = 2",
        ] {
            let case = |attacks: u64| {
                test_case(&format!(
                    "rules = 'flat'\nluck = '{luck}'\nattacks = {attacks}\ndefenders = 2\nattacker = {attackers}\ndefender = {{ {defender} }}"
                ))
            };
            let (short, long, budget) = (case(2), case(1_000), Budget(u64::MAX / 64));
            let request = ExactRequest { measures: vec![Measure::AttacksToKill], ..ExactRequest::whole(&long) };
            let deaths = Solution::solve(&long, &Machine::of(&long).unwrap(), &request);
            let mean = |of: &dyn Fn(u64) -> f64| {
                deaths.measure(Measure::AttacksToKill).unwrap().iter().map(|(attack, chance)| of(attack) * chance).sum()
            };
            let request = ToTheDeathRequest { work: budget.0, percentiles: false };
            let machine = Machine::of(&short).unwrap();
            let mean_to_kill =
                ToTheDeath::of(&short, &machine.extended_to(&short, 1_000, budget).unwrap(), None, request).mean;
            let MeanToKill::Mean { attacks, seconds } = mean_to_kill else {
                panic!("{mean_to_kill:?} for {luck}, {defender}")
            };
            assert_close(attacks, mean(&|attack| attack as f64), defender);
            assert_close(seconds, mean(&|attack| long.time_of(attack).unwrap()), defender);
        }
    }
}

#[test]
fn far_tails_keep_their_relative_precision() {
    let exact = solve(&test_case("rules = 'flat'\nattacker.hit_chance = 0.25"));
    let longest = exact.measure(Measure::LongestHitStreak).unwrap();
    // Two streaks this long are too rare to count, so the chance is the expected number of them.
    for length in [25, 40, 90] {
        let expected = 0.25f64.powi(length) * (1.0 + 0.75 * f64::from(100 - length));
        assert!((longest.at_least()[length as usize] / expected - 1.0).abs() < 1e-10, "{length}");
    }
    assert!((longest.per_fight[0] / 0.75f64.powi(100) - 1.0).abs() < 1e-10);
}

#[test]
fn leaping_over_a_long_fight_gives_the_long_run_rate() {
    let case =
        test_case("rules = 'flat'\nluck = 'streakbreaker'\nfights = 1\nattacks = 1e9\nattacker.hit_chance = 0.25");
    let exact = Solution::solve(
        &case,
        &Machine::of(&case).unwrap(),
        &ExactRequest { work: 1_000_000, ..ExactRequest::whole(&case) },
    );
    let tries_to_a_hit = 1.0 + 0.75 + 0.75 * 0.75 + 0.75 * 0.75 * 0.75;
    assert!((exact.rates.as_ref().unwrap().outcomes[Outcome::Hit as usize] * tries_to_a_hit - 1.0).abs() < 1e-8);
    assert!(exact.measure(Measure::HitsPerFight).is_none());
}
