//! The solver against a walk down every path of a short fight.

use std::collections::BTreeMap;

use super::Exact;
use crate::budget::Budget;
use crate::case::{Case, Health, Referee};
use crate::dice::Explorer;
use crate::machine::Machine;
use crate::metric::Measure;
use crate::outcome::{Landing, Outcome};
use crate::scenario::test_case;

struct Fight {
    attacks: Vec<(usize, Outcome)>,
    killing_attack: Option<u64>,
    chance: f64,
}

fn every_fight(case: &Case) -> Vec<Fight> {
    let (mut referee, mut fights) = (Referee::exploring(case), Vec::new());
    let play = |dice: &mut Explorer| {
        let (mut state, mut attacks, mut killing_attack) = (referee.start(dice)?, Vec::new(), None);
        let mut health = Health::of(case.survival.as_ref());
        for number in 1..=case.attacks {
            let (attacker, outcome) = referee.attack(&mut state, dice)?;
            attacks.push((attacker, outcome));
            if health.suffer(case.survival.as_ref(), attacker, outcome, dice).is_some_and(|wound| wound.kills()) {
                killing_attack = Some(number);
            }
        }
        Ok((attacks, killing_attack))
    };
    let keep = |(attacks, killing_attack), chance| fights.push(Fight { attacks, killing_attack, chance });
    Explorer::new().explore(play, keep).unwrap();
    fights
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
        }
    }
}

fn solve(case: &Case) -> Exact {
    Exact::solve(case, &Machine::of(case).unwrap(), Budget(u64::MAX / 8), None)
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-10 * expected + 1e-15, "{what}: {found} against {expected}");
}

fn check(matchup: &str) {
    let case = test_case(matchup);
    let (exact, fights) = (solve(&case), every_fight(&case));
    let mean = |of: &dyn Fn(&Fight) -> usize| fights.iter().map(|fight| of(fight) as f64 * fight.chance).sum::<f64>();

    for measure in
        Measure::ALL.into_iter().filter(|measure| *measure != Measure::AttacksToKill || case.survival.is_some())
    {
        let mut counted = BTreeMap::<u64, f64>::new();
        for fight in &fights {
            fight.values(measure).into_iter().for_each(|value| *counted.entry(value).or_default() += fight.chance);
        }
        let solved: BTreeMap<u64, f64> = exact.measure(measure).unwrap().iter().collect();
        for value in 0..=case.attacks {
            let [solved, counted] = [&solved, &counted].map(|chances| chances.get(&value).copied().unwrap_or(0.0));
            assert_close(solved, counted, &format!("{measure:?} {value} of {matchup}"));
        }
    }
    for landing in Landing::BOTH {
        let longest = fights.iter().flat_map(|fight| fight.streaks(landing)).max().unwrap_or(0);
        assert_eq!(exact.longest_possible[landing], Some(longest), "{matchup}");
    }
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
    let exact = Exact::solve(&case, &Machine::of(&case).unwrap(), Budget(1_000_000), None);
    let tries_to_a_hit = 1.0 + 0.75 + 0.75 * 0.75 + 0.75 * 0.75 * 0.75;
    assert!((exact.rates.as_ref().unwrap().outcomes[Outcome::Hit as usize] * tries_to_a_hit - 1.0).abs() < 1e-8);
    assert!(exact.measure(Measure::HitsPerFight).is_none());
}
