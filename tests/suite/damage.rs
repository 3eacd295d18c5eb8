use tohit::{Engine, Measure, Metric, Overrides, Scenario};

use crate::common::*;

#[test]
fn entropy_saves_the_sturdy_and_dooms_the_frail() {
    for engine in [Engine::Auto, Engine::Dice] {
        let results = play(Scenario::load(project("scenarios/survival.toml"), &Overrides::default()), engine);
        for (case, chance) in results.cases.iter().zip([0.723890, 0.988844, 0.787053, 0.264378, 0.015103, 0.122683]) {
            let figure = case.figure(Metric::DeathChance);
            assert_close(figure.exact.unwrap(), chance, 1e-6);
            assert_close(
                figure.simulated.unwrap(),
                chance,
                6.0 * (chance * (1.0 - chance) / case.fights as f64).sqrt(),
            );
            assert_eq!(case.figure(Metric::MedianAttacksToKill).exact.is_some(), chance > 0.5);
        }
    }
}

/// The attack that kills when every attack lands.
fn killing_attack(attacker: &str, defender: &str) -> Option<u64> {
    let text = format!(
        "fights = 70\n[[matchup]]\nrules = 'flat'\nattacker = {{ hit_chance = 1, {attacker} }}\ndefender = {{ {defender} }}"
    );
    let [auto, dice] =
        [Engine::Auto, Engine::Dice].map(|engine| run(&text, engine).cases[0].figure(Metric::MedianAttacksToKill));
    assert_eq!([auto.simulated, dice.simulated], [auto.exact; 2]);
    auto.exact.map(|attack| attack as u64)
}

#[test]
fn a_crit_is_the_exact_decimal_product_rounded_down() {
    // In floating point, 45 × 1.4 is a hair below 63.
    assert_eq!(killing_attack("crit_chance = 1, damage = 45, crit_multiplier = 1.4", "health = 63"), Some(1));
    assert_eq!(killing_attack("crit_chance = 1, damage = 5, crit_multiplier = 1.5", "health = 15"), Some(3));
}

#[test]
fn regeneration_follows_every_attack_that_does_not_kill() {
    assert_eq!(killing_attack("damage = 30", "health = 100, regen = 10"), Some(5));
    assert_eq!(killing_attack("damage = 30", "health = 30, regen = 99"), Some(1));
    assert_eq!(killing_attack("damage = 30", "health = 31, regen = 30"), None);
}

#[test]
fn damage_is_never_below_zero() {
    assert_eq!(killing_attack("damage = 'd4-9'", "health = 1"), None);
}

#[test]
fn hits_are_tallied_past_the_death() {
    let case = &solve("rules = 'flat'\nattacker = { hit_chance = 1, damage = 9 }\ndefender.health = 1")[0];
    assert_eq!(case.details.as_ref().unwrap().distribution(Measure::HitsPerFight)[0].value, 100);
}
