//! All that a user can write or be given stands in some frozen file. To add a key, a function, a flag or a column, freeze
//! a new folder that holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tohit::{FieldEntry, Takes, catalogue};
use toml::de::{DeTable, DeValue};

use super::{EXACT_RESULTS, PRINTED, frozen, run_again, run_in, written_files};
use crate::common::*;

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The text of each frozen file whose name ends so.
fn frozen_texts(ending: &str) -> Vec<String> {
    let files = files_under(&frozen("")).into_iter().filter(|path| path.to_str().unwrap().ends_with(ending));
    files.map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[track_caller]
fn assert_frozen(wanted: impl IntoIterator<Item = String>, frozen: &BTreeSet<String>) {
    let wanted = BTreeSet::from_iter(wanted);
    assert!(!wanted.is_empty());
    let missing = Vec::from_iter(wanted.difference(frozen));
    assert!(missing.is_empty(), "no frozen file holds {missing:?}");
}

/// Adds the path of each key, as `matchup.order`, and of each text, as `matchup.order=random`. What stands under a sweep
/// also counts as the matchup's, and a table with `rules` or `kind` also goes by that name, as in `poe.defender.evasion`.
fn add_paths(value: &DeValue<'_>, path: &str, paths: &mut BTreeSet<String>) {
    paths.insert(path.to_owned());
    match value {
        DeValue::String(text) => _ = paths.insert(format!("{path}={text}")),
        DeValue::Array(items) => items.iter().for_each(|item| add_paths(item.get_ref(), path, paths)),
        DeValue::Table(table) => {
            let own_name = ["rules", "kind"].iter().find_map(|key| table.get(*key)?.get_ref().as_str());
            for (key, value) in table {
                for owner in own_name.into_iter().chain([path]) {
                    add_paths(value.get_ref(), format!("{owner}.{key}").trim_start_matches('.'), paths);
                    if ["sweep", "rows"].contains(&key.get_ref().as_ref()) {
                        add_paths(value.get_ref(), owner, paths);
                    }
                }
            }
        }
        _ => {}
    }
}

fn frozen_keys() -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for text in frozen_texts(".toml") {
        add_paths(&DeValue::Table(DeTable::parse(&text).unwrap().into_inner()), "", &mut paths);
    }
    paths
}

/// The path of each field, and of each name that it takes.
fn paths_of<'a>(owner: &str, fields: impl IntoIterator<Item = &'a FieldEntry>) -> Vec<String> {
    let mut paths = Vec::new();
    for field in fields {
        let path = format!("{owner}{}", field.name);
        if let Takes::OneOf(names) | Takes::AnyOf(names) = &field.takes {
            paths.extend(names.iter().map(|name| format!("{path}={name}")));
        }
        paths.push(path);
    }
    paths
}

#[test]
fn every_key_of_a_file_and_of_a_matchup_is_frozen() {
    let (catalogue, mut frozen) = (catalogue(), frozen_keys());
    // `battle` and `duel` are one key.
    frozen.extend(Vec::from_iter(frozen.iter().map(|path| path.replace("matchup.battle=", "matchup.duel="))));
    let keys = catalogue.matchup_keys.iter();
    assert_frozen(paths_of("", &catalogue.file_keys), &frozen);
    assert_frozen(paths_of("matchup.", keys.clone().map(|key| &key.field)), &frozen);
    assert_frozen(paths_of("", keys.filter(|key| key.inherited).map(|key| &key.field)), &frozen);
    assert_frozen(paths_of("matchup.attacker.", catalogue.script_attacker.iter().chain(&catalogue.duellist)), &frozen);
    assert_frozen(paths_of("matchup.defender.", &catalogue.script_defender), &frozen);
}

#[test]
fn every_field_of_a_game_and_option_of_a_luck_is_frozen() {
    let (catalogue, frozen) = (catalogue(), frozen_keys());
    for ruleset in &catalogue.rulesets {
        let name = ruleset.name;
        let mut paths = Vec::from_iter(ruleset.editions.iter().map(|(edition, _)| format!("{name}.edition={edition}")));
        for (side, fields, common) in [
            ("attacker", &ruleset.attacker, &catalogue.script_attacker),
            ("defender", &ruleset.defender, &catalogue.script_defender),
        ] {
            let own = fields.iter().filter(|field| common.iter().all(|other| other.name != field.name));
            paths.extend(paths_of(&format!("{name}.{side}."), own));
        }
        assert_frozen(paths, &frozen);
    }
    let kinds =
        frozen.iter().filter_map(|path| path.strip_prefix("matchup.luck=").or(path.strip_prefix("matchup.luck.kind=")));
    assert_frozen(catalogue.lucks.iter().map(|luck| luck.name.to_owned()), &kinds.map(str::to_owned).collect());
    assert_frozen(catalogue.lucks.iter().flat_map(|luck| paths_of(&format!("{}.", luck.name), &luck.options)), &frozen);
}

#[test]
fn every_key_of_a_chart_a_table_a_range_and_a_roster_is_frozen() {
    let frozen = frozen_keys();
    // The error for an unknown key lists the known ones.
    let known_keys = |heading: &str| {
        let error = Workspace::with(&format!("{QUARTER}{heading}\nzzzz = 1")).refusal();
        let list = error.split_once("choose from ").unwrap().1.trim().replace(" or ", ", ");
        Vec::from_iter(list.split(", ").map(str::to_owned))
    };
    for (heading, owners) in [
        ("[[chart]]", &["chart"][..]),
        ("[[table]]", &["table"]),
        ("[matchup.sweep.attacks]", &["matchup.sweep.attacker.accuracy"]),
        ("sweep.rows = [{}]\n[matchup.roster.rows]", &["matchup.roster.attacker", "matchup.roster.defender"]),
    ] {
        let own_keys = |owner: &&str| Vec::from_iter(frozen.iter().filter_map(|path| path.strip_prefix(owner)));
        let keys = owners.iter().flat_map(own_keys).map(|key| key.trim_start_matches('.').to_owned());
        assert_frozen(known_keys(heading), &keys.collect());
    }
}

/// Each call and each definition in a script, with its number of arguments: `strike/2`, `fn turn/3`.
fn functions_in(script: &str) -> impl Iterator<Item = String> {
    script.match_indices('(').map(|(open, _)| {
        let before = script[..open].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let (mut depth, mut commas) = (0, 0);
        let close = script[open..].find(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            commas += usize::from(letter == ',' && depth == 1);
            depth == 0
        });
        let arguments = if close == Some(1) { 0 } else { commas + 1 };
        format!("{}{}/{arguments}", if before.ends_with("fn ") { "fn " } else { "" }, &script[before.len()..open])
    })
}

#[test]
fn every_function_of_a_script_is_frozen() {
    const HOOKS: &str =
        "fn attack(a, d) fn enter(u) fn turn(u, a, f) fn check(p, o) fn start() fn start(o) fn start(a, d)";
    let frozen = frozen_texts(".rhai").iter().flat_map(|script| functions_in(script)).collect();
    let functions = catalogue().script_functions;
    assert_frozen(functions.iter().flat_map(|function| functions_in(function.signature)), &frozen);
    assert_frozen(functions_in(HOOKS), &frozen);
}

#[test]
fn every_metric_and_measure_is_frozen() {
    let stem = |name: &str| name.split('(').next().unwrap().to_owned();
    let cells = |file: &str, name: &str| {
        let rows = frozen_texts(file).into_iter().flat_map(|text| rows(&text));
        Vec::from_iter(rows.map(|row| stem(&row[name])))
    };
    let metrics = frozen_texts("summary.csv").iter().flat_map(|text| headers(text)).map(|name| stem(&name)).collect();
    let catalogue = catalogue();
    let metrics = BTreeSet::from_iter([metrics, cells("figures.csv", "metric")].concat());
    assert_frozen(catalogue.metrics.iter().map(|metric| stem(metric.name)), &metrics);
    let measures = BTreeSet::from_iter(cells("distributions.csv", "measure"));
    assert_frozen(catalogue.measures.iter().map(|measure| stem(measure.name)), &measures);
}

fn headers(csv: &str) -> Vec<String> {
    csv::Reader::from_reader(csv.as_bytes()).headers().unwrap().iter().map(str::to_owned).collect()
}

#[test]
fn every_file_and_column_that_is_written_is_frozen() {
    let mut written = Vec::new();
    for folder in EXACT_RESULTS {
        let (_, workspace) = run_again(folder);
        let record: Value = workspace.read("o/run.json").parse().unwrap();
        let frozen_records = frozen_texts("run.json").into_iter().map(|text| text.parse::<Value>().unwrap());
        let keys = |record: &Value| Vec::from_iter(record.as_object().unwrap().keys().cloned());
        assert_frozen(keys(&record), &frozen_records.flat_map(|record| keys(&record)).collect());
        written.extend(written_files(&record).map(|name| (name.to_owned(), workspace.read(&format!("o/{name}")))));
    }
    for (arguments, file) in PRINTED {
        written.push((file.to_owned(), run_in("commands", &format!("{arguments} --out -")).exits(0).out));
    }
    for (name, text) in written {
        let frozen = frozen_texts(name.rsplit('/').next().unwrap());
        assert!(!frozen.is_empty(), "no {name} is frozen");
        if name.ends_with(".csv") {
            assert_frozen(headers(&text), &frozen.iter().flat_map(|text| headers(text)).collect());
        }
    }
}

#[test]
fn the_commands_and_their_flags_are_those_that_are_frozen() {
    let mut frozen = BTreeMap::<String, BTreeSet<String>>::new();
    for line in frozen_texts("flags.txt").concat().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        frozen.entry(command.to_owned()).or_default().extend(flags.split(' ').map(str::to_owned));
    }
    let help = |command: &str| Workspace::new().tohit(&format!("{command} --help")).exits(0).out;
    let flags_of = |command: &str| {
        let help = help(command);
        let options = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let flags = options.flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')).take(2));
        flags.map(|flag| flag.trim_end_matches(',').to_owned()).collect()
    };
    let overview = help("");
    let listed = overview.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    assert_eq!(BTreeMap::from_iter(commands.map(|command| (command.to_owned(), flags_of(command)))), frozen);
}
