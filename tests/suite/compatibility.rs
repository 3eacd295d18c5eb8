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
        let (then, now) = (rows(&stored(name)), rows(&desk.read(&format!("o/{name}"))));
        assert!(!then.is_empty() && then.len() == now.len(), "{name}");
        // A later release may add columns and reword notes.
        for (then, now) in then.iter().zip(&now) {
            for (column, cell) in then.iter().filter(|(column, _)| *column != "notes") {
                match cell.parse::<f64>() {
                    Ok(number) => assert_close(now[column].parse().unwrap(), number, 1e-9 * number.abs()),
                    Err(_) => assert_eq!(now[column], *cell, "{column} of {name}"),
                }
            }
        }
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
