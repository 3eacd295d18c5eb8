//! What the commands print.

use crate::common::*;

#[test]
fn trace_plays_as_many_fights_as_it_is_asked_for_each_from_the_start() {
    let workspace = Workspace::with(
        "[[matchup]]\nrules = 'flat'\nattacker = { hit_chance = 1, damage = 'd100' }\ndefender.health = 500",
    );
    let three = workspace.tohit("trace s.toml --attacks 4 --fights 3").exits(0).out;
    let fights = Vec::from_iter(three.split("\nFight ").skip(1).map(|fight| fight.split_once('\n').unwrap().1));
    assert_eq!(fights.len(), 3, "{three}");
    assert!(fights.iter().all(|fight| fight.matches("health 500 →").count() == 1), "{three}");
    assert!(fights[0] != fights[1] && fights[1] != fights[2], "{three}");
    assert!(workspace.tohit("trace s.toml --attacks 4").out.ends_with(fights[0]));

    let duels = workspace.command("trace --fights 2").arg(project("scenarios/duel.toml")).output().unwrap().stdout;
    assert_eq!(String::from_utf8(duels).unwrap().matches("round 1\n").count(), 2);
}

#[test]
fn trace_gives_the_chance_of_a_try_that_cannot_fail() {
    let workspace =
        Workspace::with("[[matchup]]\nrules = 'flat'\nluck = 'pity(bonus=1%, cap=2)'\nattacker.hit_chance = 0.01");
    assert_has(&workspace.tohit("trace s.toml --attacks 10").exits(0).out, "try 2 (100%) hit\n");
}

#[test]
fn explain_says_that_it_plays_no_fights() {
    assert_has(&Workspace::with(QUARTER).tohit("explain s.toml --fights 3").exits(0).err, "change nothing here");
}

#[test]
fn no_header_is_broken_inside_a_word() {
    let stats = "attacker = { hit_chance = 0.5, damage = 3 }\ndefender.health = 9";
    let sweep = "'attacker.crit_chance' = [0, 0.1]\n'defender.regen' = [0, 1]\n'attacker.crit_multiplier' = [2, 3]";
    let workspace = Workspace::with(&format!("[[matchup]]\nrules = 'flat'\n{stats}\n[matchup.sweep]\n{sweep}"));
    let table = workspace.tohit("run s.toml --fights 10 --format csv").exits(0).out;
    ["attacker", "defender", "crit_chance", "crit_multiplier"].iter().for_each(|word| assert_has(&table, word));
}

#[test]
fn a_column_of_many_sweep_keys_names_the_side_where_both_have_the_stat() {
    let scenario = "[[matchup]]\nrules = 'flat'\nduel = true\n\
        attacker = { hit_chance = 1, damage = 1 }\ndefender = { hit_chance = 1, damage = 1 }\n[matchup.sweep]\n\
        attacker = { health = [2, 3], regen = [0], soak = [0], strikes = [1], crit_chance = [0], rounds = [9] }\n\
        defender.health = [4, 5]";
    let printed = Workspace::with(scenario).tohit("run s.toml --engine exact --format csv").exits(0).out;
    ["attacker.health", "defender.health", " regen"].into_iter().for_each(|key| assert_has(&printed, key));
}
