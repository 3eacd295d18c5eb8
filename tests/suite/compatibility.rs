//! What users stored in format 1. The files under `tests/format-1` are frozen: every release must pass with them as
//! they are.

use std::fs;

use crate::common::*;

const TABLES: [&str; 6] = ["summary", "outcomes", "distributions", "derived", "timeline", "attackers"];

fn stored(name: &str) -> String {
    fs::read_to_string(project("tests/format-1/results").join(name)).unwrap()
}

#[test]
fn a_stored_scenario_gives_its_exact_figures_and_replaces_its_stored_results() {
    let names = TABLES.map(|table| format!("{table}.csv"));
    let desk = names.iter().fold(Desk::new().and("o/run.json", stored("run.json")), |desk, name| {
        desk.and(&format!("o/{name}"), stored(name))
    });
    Ran::of(desk.command("run --out o --format csv --engine exact").arg(project("tests/format-1/scenario.toml")))
        .exits(0);

    for name in &names {
        assert_still_given(&stored(name), &desk.read(&format!("o/{name}")));
    }
}

/// A later release may add columns and reword notes.
#[track_caller]
fn assert_still_given(then: &str, now: &str) {
    let (then, now) = (rows(then), rows(now));
    assert!(!then.is_empty() && then.len() == now.len());
    for (then, now) in then.iter().zip(&now) {
        for (column, cell) in then.iter().filter(|(column, _)| *column != "notes") {
            match cell.parse::<f64>() {
                Ok(number) => assert_close(now[column].parse().unwrap(), number, 1e-9 * number.abs()),
                Err(_) => assert_eq!(now[column], *cell, "{column}"),
            }
        }
    }
}

#[test]
fn stored_damage_duels_lucks_and_logs_give_their_exact_figures() {
    let folder = project("tests/format-1/damage-and-luck");
    for (arguments, stored) in [
        ("run scenario.toml --engine exact", "summary.csv"),
        ("fit log.txt --chance 40% --luck independent,prd,luck.rhai(gain=20%)", "fit-of-text.csv"),
        ("fit log.csv --luck independent,true_hit", "fit-of-table.csv"),
    ] {
        let now = Ran::of(Desk::new().command(&format!("{arguments} --out -")).current_dir(&folder)).exits(0).out;
        assert_still_given(&fs::read_to_string(folder.join(stored)).unwrap(), &now);
    }
}

#[test]
fn run_json_keeps_its_keys() {
    let desk = Desk::with(QUARTER);
    desk.tohit("run s.toml --out o --format csv --engine exact").exits(0);
    let [then, now] = [stored("run.json"), desk.read("o/run.json")]
        .map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    assert!(then.as_object().unwrap().keys().all(|key| now.get(key).is_some()));
}
