//! What holds for any valid case of any ruleset and luck.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tohit::{CaseFigures, Engine, Measure, Metric};

use crate::common::*;

/// A matchup with `DEFENCE` in place of a stat of which more is better for the defender.
fn matchup() -> impl Strategy<Value = String> {
    let chance = || prop_oneof![Just(0), Just(100), 0..=100].prop_map(|percent| format!("'{percent}%'"));
    let sides = |rules: &str, attacker: String, defender: String| {
        format!("rules = {rules}\nattacker = {{ {attacker}, damage = 'd4' }}\ndefender = {{ {defender}, health = 9 }}")
    };
    prop_oneof![
        (chance(), chance()).prop_map(move |(hit, crit)| sides(
            "'flat'",
            format!("hit_chance = {hit}, crit_chance = {crit}"),
            "regen = DEFENCE".into()
        )),
        (select(&["3.6", "3.15", "3.16", "poe2-0.3.1"][..]), 1..40, any::<bool>(), chance(), chance()).prop_map(
            move |(edition, accuracy, blind, crit, dodge)| {
                let attacker = format!("accuracy = {accuracy}, blind = {blind}, crit_chance = {crit}");
                sides(
                    &format!("'poe'\nedition = '{edition}'"),
                    attacker,
                    format!("evasion = DEFENCE0, dodge_chance = {dodge}"),
                )
            }
        ),
        (
            select(&["wiki", "0.34"][..]),
            0..60,
            select(&["melee", "ranged", "beam"][..]),
            1..30,
            0..24,
            select(&["none", "netted", "paralysed", "repulsion"][..])
        )
            .prop_map(move |(edition, to_hit, attack, strength, armour, status)| {
                let defender = format!(
                    "dodging = DEFENCE, dexterity = 15, strength = {strength}, armour = {armour}, status = '{status}'"
                );
                sides(
                    &format!("'dcss'\nedition = '{edition}'"),
                    format!("to_hit = {to_hit}, attack = '{attack}'"),
                    defender,
                )
            }),
        (select(&["wiki", "1.22"][..]), 0..200, 0..=30, 0..30, select(&["none", "dimmed", "asleep", "blind"][..]))
            .prop_map(move |(edition, accuracy, crit, greater, status)| {
                let defender = format!("evasion = DEFENCE0, greater_evasion = {greater}, status = '{status}'");
                sides(
                    &format!("'elona'\nedition = '{edition}'"),
                    format!("accuracy = {accuracy}, crit_rating = {crit}"),
                    defender,
                )
            }),
        (-50..250, 5..=20, select(&["none", "small", "tower"][..]), chance()).prop_map(
            move |(strength, armor, shield, parry)| {
                let defender =
                    format!("dodge_ranks = DEFENCE0, armor = {armor}, shield = '{shield}', parry_chance = {parry}");
                sides("'gemstone'", format!("attack_strength = {strength}, level = 50"), defender)
            }
        ),
        (0..25, 8..=10, any::<bool>(), any::<bool>()).prop_map(move |(pool, again, rote, dodge)| {
            sides(
                "'wod'",
                format!("pool = {pool}, again = {again}, rote = {rote}"),
                format!("defense = DEFENCE, dodge = {dodge}"),
            )
        }),
    ]
}

const LUCKS: &str = "['independent', 'entropy', 'prd', 'bag(size=6)', 'streakbreaker', 'pity', 'true_hit']";

fn assert_tables_agree(case: &CaseFigures) {
    let details = case.details.as_ref().unwrap();
    let counted = |measure, power| {
        details.distribution(measure).iter().map(|row| row.value.pow(power) * row.count.unwrap()).sum::<u64>()
    };
    let expected = |measure, power| {
        details
            .distribution(measure)
            .iter()
            .map(|row| row.value.pow(power) as f64 * row.share.exact.unwrap())
            .sum::<f64>()
    };
    let hits: u64 = details.outcomes.iter().filter(|row| row.outcome.lands()).filter_map(|row| row.count).sum();
    assert_eq!([counted(Measure::HitsPerFight, 1), counted(Measure::HitStreak, 1)], [hits; 2]);
    assert_eq!(counted(Measure::MissStreak, 1), case.fights * case.attacks - hits);

    assert_close(details.outcomes.iter().filter_map(|row| row.share.exact).sum(), 1.0, 1e-12);
    for measure in [Measure::LongestHitStreak, Measure::LongestMissStreak, Measure::HitsPerFight] {
        assert_eq!(counted(measure, 0), case.fights);
        assert_close(expected(measure, 0), 1.0, 1e-10);
    }
    let hit_rate = exact(case, Metric::HitRate);
    assert_close(expected(Measure::HitsPerFight, 1) / case.attacks as f64, hit_rate, 1e-10);
    assert_close(details.timeline.iter().sum::<f64>() / case.attacks as f64, hit_rate, 1e-10);
    assert_close(expected(Measure::AttacksToKill, 0), exact(case, Metric::DeathChance), 1e-10);
    assert!(case.figure(Metric::MaxHitStreak).simulated <= case.figure(Metric::MaxPossibleHitStreak).exact);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// `run` holds each simulation against the exact figures.
    #[test]
    fn the_engines_and_the_tables_agree(matchup in matchup(), defence in 1..=27u32, attacks in 1..25u32) {
        let text = format!("fights = 1500\nattacks = {attacks}\nluck = {LUCKS}\n[[matchup]]\n{}", matchup.replace("DEFENCE", &defence.to_string()));
        let [auto, dice, solved] = [Engine::Auto, Engine::Dice, Engine::Exact].map(|engine| run(&text, engine).cases);
        for ((auto, dice), solved) in auto.iter().zip(&dice).zip(&solved) {
            assert_tables_agree(auto);
            assert_tables_agree(dice);
            prop_assert_eq!(auto.figure(Metric::DeathChance).exact, solved.figure(Metric::DeathChance).exact);
        }
    }

    #[test]
    fn a_better_defence_never_raises_the_hit_rate(matchup in matchup(), defence in 1..20, more in 1..=7) {
        let rate = |defence: i32| exact(&solve(&format!("attacks = 1\n{}", matchup.replace("DEFENCE", &defence.to_string())))[0], Metric::HitRate);
        prop_assert!(rate(defence + more) <= rate(defence) + 1e-12);
    }
}
