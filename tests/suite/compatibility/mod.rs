//! What users stored in format 1. The files under `tests/format-1` are frozen: every release must pass with them as
//! they are.

mod coverage;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::*;

const TABLES: [&str; 6] = ["summary", "outcomes", "distributions", "derived", "timeline", "attackers"];

fn frozen(name: &str) -> PathBuf {
    project("tests/format-1").join(name)
}

fn frozen_text(name: &str) -> String {
    fs::read_to_string(frozen(name)).unwrap()
}

fn run_in(folder: &str, arguments: &str) -> CommandOutput {
    CommandOutput::of(Workspace::new().command(arguments).current_dir(frozen(folder)))
}

fn stored(name: &str) -> String {
    frozen_text(&format!("results/{name}"))
}

#[test]
fn a_stored_scenario_gives_its_exact_figures_and_replaces_its_stored_results() {
    let names = TABLES.map(|table| format!("{table}.csv"));
    let workspace = names.iter().fold(Workspace::new().and("o/run.json", stored("run.json")), |workspace, name| {
        workspace.and(&format!("o/{name}"), stored(name))
    });
    CommandOutput::of(workspace.command("run --out o --format csv --engine exact").arg(frozen("scenario.toml")))
        .exits(0);

    for name in &names {
        assert_still_given(&stored(name), &workspace.read(&format!("o/{name}")));
    }
}

/// A later release may add columns, reword notes and reasons, search with other tries, and find a median to kill that lay
/// past the fight's end.
#[track_caller]
fn assert_still_given(then: &str, now: &str) {
    const MAY_CHANGE: [&str; 3] = ["notes", "reason", "values_tried"];
    let (then, now) = (rows(then), rows(now));
    assert!(!then.is_empty() && then.len() == now.len());
    for (then, now) in then.iter().zip(&now) {
        for (column, cell) in then.iter().filter(|(column, _)| !MAY_CHANGE.contains(&column.as_str())) {
            match cell.parse::<f64>() {
                Ok(number) => assert_close(now[column].parse().unwrap(), number, 1e-9 * number.abs()),
                Err(_) if cell.is_empty() && column == "median_attacks_to_kill_exact" => {}
                Err(_) => assert_eq!(now[column], *cell, "{column}"),
            }
        }
    }
}

#[test]
fn stored_damage_duels_lucks_and_logs_give_their_exact_figures() {
    let folder = frozen("damage-and-luck");
    for (arguments, stored) in [
        ("run scenario.toml --engine exact", "summary.csv"),
        ("fit log.txt --chance 40% --luck independent,prd,luck.rhai(gain=20%)", "fit-of-text.csv"),
        ("fit log.csv --luck independent,true_hit", "fit-of-table.csv"),
    ] {
        let now = CommandOutput::of(Workspace::new().command(&format!("{arguments} --out -")).current_dir(&folder))
            .exits(0)
            .out;
        assert_still_given(&fs::read_to_string(folder.join(stored)).unwrap(), &now);
    }
}

/// A later release may add keys, but every value that was recorded is recorded still, where it was.
#[track_caller]
fn assert_still_recorded(then: &Value, now: &Value, path: &str) {
    match then {
        Value::Object(entries) => {
            for (key, then) in entries {
                assert_still_recorded(
                    then,
                    now.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone")),
                    &format!("{path}.{key}"),
                );
            }
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), now.as_array().map(Vec::len), "{path}");
            for (index, then) in items.iter().enumerate() {
                assert_still_recorded(then, &now[index], &format!("{path}[{index}]"));
            }
        }
        Value::Number(number) => assert_eq!(number.as_f64(), now.as_f64(), "{path}"),
        _ => assert_eq!(then, now, "{path}"),
    }
}

#[test]
fn run_json_keeps_every_value_at_every_depth() {
    let workspace = Workspace::new();
    CommandOutput::of(workspace.command("run --out o --format csv --engine exact").arg(frozen("scenario.toml")))
        .exits(0);
    let [mut then, now] = [stored("run.json"), workspace.read("o/run.json")].map(|text| text.parse::<Value>().unwrap());

    let files = now["files"].as_array().unwrap();
    assert!(then["files"].as_array().unwrap().iter().all(|file| files.contains(file)));
    // What is kept of a workbook is only for people to read.
    then["sources"].as_object_mut().unwrap().remove("builds.xlsx");
    // These may be reworded, or grow.
    for key in ["version", "command", "notes", "files"] {
        assert_eq!(then[key].is_array(), now[key].is_array(), "{key}");
        then[key] = now[key].clone();
    }
    assert_still_recorded(&then, &now, "run");
}

#[test]
fn a_stored_parquet_folder_is_read_whole() {
    let diff = |flags: &str| {
        let command = format!("diff results scenario.toml --check --out - {flags}");
        CommandOutput::of(Workspace::new().command(&command).current_dir(frozen("parquet")))
    };
    diff("").exits(0);
    let changes = rows(&diff("--set attacker.damage=d8 --show mean_damage").exits(1).out);
    assert_eq!([column(&changes, "old"), column(&changes, "new")], [["1.75", "0.875"], ["2.25", "1.125"]]);
}

/// The folders of results that hold exact figures alone.
const EXACT_RESULTS: [&str; 3] = ["battles/results", "formulas/results", "commands/results/fit"];

/// Each command that was run in `commands`, and the file that holds what it printed.
const PRINTED: [(&str, &str); 8] = [
    ("tune balance.toml", "tune.csv"),
    ("solve balance.toml --vary unit.*.health=1..20 --until win_chance~>=~50%~per~unit", "solve.csv"),
    ("diff balance.toml balance.toml --set unit.Rogue.health=7 --show win_chance,mean_rounds", "diff.csv"),
    ("sample sample.toml --fights 2", "sample.csv"),
    ("fit results/sample.parquet --luck independent,entropy", "fit-of-sample.csv"),
    ("fit --tally 17/20 --chance 70% --luck independent,prd", "fit-of-tally.csv"),
    ("fit lines.txt --fight-per-line --midway --errors 1% --chance 30% --luck prd,bag(size=2..5)", "fit-of-lines.csv"),
    (
        "fit raids.csv --column Loot --hit rare --chance-column Odds --fight-column Raid --by Who --newest-first \
         --luck prd(steady=?)",
        "fit-of-raids.csv",
    ),
];

/// Runs what a folder's `run.json` records, with nothing but its `sources`, into a copy of that folder named `o`.
fn run_again(folder: &str) -> (Value, Workspace) {
    let record: Value = frozen_text(&format!("{folder}/run.json")).parse().unwrap();
    let mut workspace = Workspace::new();
    for (name, text) in record["sources"].as_object().unwrap() {
        workspace = workspace.and(name, text.as_str().unwrap());
    }
    for name in written_files(&record).chain(["run.json"]) {
        workspace = workspace.and(&format!("o/{name}"), fs::read(frozen(folder).join(name)).unwrap());
    }
    let command = record["command"].as_str().unwrap().strip_prefix("tohit ").unwrap().replace('\'', "");
    let formats = if command.starts_with("fit") { "--format csv" } else { "" };
    workspace.tohit(&format!("{command} --out o {formats}")).exits(0);
    (record, workspace)
}

fn written_files(record: &Value) -> impl Iterator<Item = &str> {
    record["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap())
}

#[test]
fn a_stored_run_json_gives_its_tables_again() {
    for folder in EXACT_RESULTS {
        let (mut then, workspace) = run_again(folder);
        for name in written_files(&then).filter(|name| name.ends_with(".csv")) {
            let (then, now) = (frozen_text(&format!("{folder}/{name}")), workspace.read(&format!("o/{name}")));
            if rows(&then).is_empty() {
                assert_eq!(rows(&now), [], "{folder}/{name}");
            } else {
                assert_still_given(&then, &now);
            }
        }

        let now: Value = workspace.read("o/run.json").parse().unwrap();
        assert!(written_files(&then).all(|file| written_files(&now).any(|written| written == file)), "{folder}");
        // These may be reworded, or grow.
        for key in ["version", "command", "notes", "verdict", "files"] {
            assert_eq!(then.as_object_mut().unwrap().remove(key).is_some(), now.get(key).is_some(), "{key}");
        }
        for table in then.get_mut("tables").and_then(Value::as_array_mut).into_iter().flatten() {
            table.as_object_mut().unwrap().retain(|key, _| !["title", "caption"].contains(&key.as_str()));
        }
        assert_still_recorded(&then, &now, folder);
    }
}

#[test]
fn stored_folders_are_compared_with_their_scenarios() {
    for (folder, sides, change, metric) in [
        ("battles", "results scenario.toml", "unit.Ogre.health=4", "win_chance"),
        ("formulas", "results scenario.toml", "vars.growth=2", "death_chance"),
        ("commands", "results/simulated balance.toml", "unit.Rogue.health=7", "win_chance"),
    ] {
        assert_has(&run_in(folder, &format!("diff {sides} --check")).exits(0).out, "Nothing changed");
        let changes = rows(&run_in(folder, &format!("diff {sides} --check --out - --set {change}")).exits(1).out);
        assert!(column(&changes, "metric").contains(&metric), "{folder}: {changes:?}");
    }
}

#[test]
fn every_stored_field_and_name_gives_its_hit_rate() {
    let workspace = Workspace::new();
    CommandOutput::of(workspace.command("run --out o").arg(frozen("fields/scenario.toml"))).exits(0);
    assert_still_given(&frozen_text("fields/hit-rates.csv"), &workspace.read("o/tables/hit-rates.csv"));
}

#[test]
fn a_stored_roster_of_each_format_gives_the_same_figures() {
    let rows = rows(&run_in("rosters", "run scenario.toml --out -").exits(0).out);
    assert_eq!(column(&rows, "defender_name"), ["Ranger", "Zoë"].repeat(4));
    assert_eq!(column(&rows, "hit_rate_exact"), ["0.188125", "0.475"].repeat(4));
}

#[test]
fn stored_searches_samples_and_fits_are_printed_again() {
    for (arguments, file) in PRINTED {
        let now = run_in("commands", &format!("{arguments} --out -")).exits(0).out;
        assert_still_given(&frozen_text(&format!("commands/results/{file}")), &now);
    }
}

#[test]
fn every_format_writes_the_files_that_it_wrote() {
    let workspace = Workspace::new();
    CommandOutput::of(workspace.command("run --out o").arg(frozen("formats/scenario.toml"))).exits(0);
    let written = workspace.files("o");
    for name in frozen_text("formats/files.txt").lines() {
        assert!(written.contains_key(name), "{name} is no longer written");
    }
}
