//! What the library gives a program that edits scenarios, as the explorer does.

use tohit::{Engine, MemoryLoader, Metric, Overrides, Results, RunOptions, Scenario};

use crate::common::*;

const PARTY: &str = "[[matchup]]\nrules = 'flat'\nbattle = true\nvars.level = 2\n\
    both = { hit_chance = '60%', damage = 'd6', targets = 'random' }\n\
    attacker = { name = 'Knight', count = 3, health = '= 10 * level', targets = 'first' }\n\
    defender = [{ name = 'Rat', count = 4, health = 9, targets = 'first' }, { name = 'Ogre', health = 30, targets = 'all' }]";

fn load(text: &str) -> Scenario {
    Scenario::load_from(&MemoryLoader::default().with("s.toml", text), "s.toml", &Overrides::default()).unwrap()
}

#[test]
fn each_written_number_is_offered_under_its_own_key_and_can_be_rewritten() {
    let scenario = load(PARTY);
    let mut keys = Vec::from_iter(scenario.variable_stats().into_iter().map(|stat| stat.key));
    keys.sort();
    let units = ["unit.Knight.count", "unit.Ogre.health", "unit.Rat.count", "unit.Rat.health"];
    assert_eq!(keys, [&["both.damage", "both.hit_chance"][..], &units, &["vars.level"]].concat());
    assert_eq!(scenario.overridden_keys(), [["both.targets"]]);

    let values =
        [("unit.Ogre.health", "25"), ("unit.Rat.hit_chance", "10%")].map(|(key, new)| (key.into(), new.into()));
    let (files, unplaced) = scenario.files_with(&values).unwrap();
    assert_eq!(files[0].bytes, PARTY.replace("30", "25").as_bytes());
    assert_eq!(Vec::from_iter(unplaced.iter().map(|change| &change.key)), ["unit.Rat.hit_chance"]);
}

#[test]
fn a_rough_run_plays_a_few_battles_and_solves_nothing() {
    let scenario = load(
        "[[matchup]]\nrules = 'flat'\nbattle = true\nboth = { count = 2, hit_chance = 0.5, damage = 1, health = 2 }",
    );
    assert!(scenario.is_slow_to_solve());
    let mut options = RunOptions::default();
    let exact = scenario.run(&options).unwrap().cases[0].figure(Metric::WinChance).exact.unwrap();
    options.rough = true;
    let rough = &scenario.run(&options).unwrap().cases[0];
    assert_eq!((rough.fights, rough.figure(Metric::WinChance).exact), (1_000, None));
    let error = (exact * (1.0 - exact) / 1_000.0).sqrt();
    assert!((rough.figure(Metric::WinChance).simulated.unwrap() - exact).abs() < 6.0 * error);
    assert!(
        !load("[[matchup]]\nrules = 'flat'\nduel = true\nboth = { hit_chance = 0.5, damage = 1, health = 2 }")
            .is_slow_to_solve()
    );
}

#[test]
fn the_healths_beside_a_battles_log_are_those_that_its_lines_tell() {
    let mut trace = load(PARTY).trace(1).unwrap();
    let (units, mut blows) = (trace.units().concat(), 0);
    let mut before = [&[20; 3][..], &[9; 4], &[30]].concat();
    let check = |line: String, healths: &[i64]| {
        let changed = Vec::from_iter((0..units.len()).filter(|unit| healths[*unit] != before[*unit]));
        assert_eq!(changed.len(), usize::from(line.contains('→')), "{line}");
        for unit in changed {
            assert_has(&line, &format!("attacks {}:", units[unit]));
            assert_has(&line, &format!("health {} → {}", before[unit], healths[unit]));
            blows += 1;
        }
        before = healths.to_vec();
        true
    };
    trace.narrate_with_healths(None, check).unwrap();
    assert!(blows > 10);
}

#[test]
fn a_comparison_can_follow_renamed_matchups_lucks_and_rows() {
    let results = |name: &str, luck: &str, row: &str| -> Results {
        let rows = format!("[{{ name = 'Axe', hit_chance = 0.3 }}, {{ name = '{row}', hit_chance = 0.4 }}]");
        let matchup = format!("name = '{name}'\nluck = ['independent', '{luck}']\nsweep.attacker = {rows}");
        run(&format!("[[matchup]]\nrules = 'flat'\n{matchup}"), Engine::Exact)
    };
    let [mut old, new] = [results("Old", "streakbreaker", "Bow"), results("New", "streakbreaker(misses=1)", "Sling")]
        .map(|results| results.snapshot(&[Metric::HitRate]).unwrap());
    assert_eq!(old.compare(&new).unwrap().matched, 0);
    old.follow_renames(&new);
    let diff = old.compare(&new).unwrap();
    assert_eq!((diff.matched, diff.moved, diff.notes.len()), (4, 2, 3));
}
