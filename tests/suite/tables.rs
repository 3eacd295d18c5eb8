use parquet::basic::Type::{BYTE_ARRAY, DOUBLE, INT64};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use tohit::{Format, Overrides, RunOptions, Scenario};

use crate::common::*;

const SCENARIO: &str = "fights = 50\n[[matchup]]\nname = '=SUM(A1), \"x\"'\nrules = 'dcss'\nattacker = { name = '@home', to_hit = 9 }\n\
                        sweep = { defender.ev = [-2, 3.5], defender.name = ['-1', '+x'] }";

#[test]
fn every_table_starts_with_the_columns_of_its_case() {
    let desk = Desk::with(SCENARIO);
    desk.tohit("run s.toml --out o --format csv").exits(0);
    for (table, own) in [
        ("outcomes", "outcome,count,share,exact"),
        ("distributions", "measure,value,count,share,exact,at_least,at_least_exact"),
        ("derived", "attacker,stat,value"),
        ("timeline", "attack,hit_rate_exact"),
        ("attackers", "attacker,name,hit_rate_exact,shutout_chance_exact"),
        ("summary", "rules,edition,fights,attacks,hit_rate,hit_rate_exact,hit_rate_low,hit_rate_high,crit_rate"),
    ] {
        assert!(
            desk.read(&format!("o/{table}.csv"))
                .starts_with(&format!("case,matchup,luck,defender.ev,defender.name,{own}")),
            "{table}"
        );
    }
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers() {
    let desk = Desk::with(SCENARIO);
    desk.tohit("run s.toml --out o --format csv,parquet").exits(0);
    let rows = rows(&desk.read("o/attackers.csv"));
    assert_eq!(
        [&rows[0]["matchup"], &rows[0]["name"], &rows[0]["defender.ev"]],
        ["'=SUM(A1), \"x\"", "'@home", "-2.0"]
    );
    assert_eq!(column(&rows, "defender.name")[..2], ["-1", "'+x"]);

    let summary = SerializedFileReader::new(std::fs::File::open(desk.path("o/summary.parquet")).unwrap()).unwrap();
    let first = summary.get_row_iter(None).unwrap().next().unwrap().unwrap();
    assert_eq!(first.get_string(1).unwrap(), "=SUM(A1), \"x\"");
    let columns = summary.metadata().file_metadata().schema_descr().columns();
    let type_of = |name| columns.iter().find(|column| column.name() == name).unwrap().physical_type();
    let types = ["case", "defender.ev", "edition", "death_chance", "max_hit_streak"].map(type_of);
    assert_eq!(types, [INT64, DOUBLE, BYTE_ARRAY, DOUBLE, INT64]);
}

#[test]
fn run_json_records_the_scenario_in_full_and_no_absolute_path() {
    let desk = Desk::new().and("my.rhai", "fn attack(a, d) { \"hit\" }");
    let desk = desk.and("s.toml", format!("{QUARTER}[[matchup]]\nrules = 'my.rhai'\nluck = 'bag'"));
    Ran::of(desk.command("run --out o --seed 7 --fights 10").arg(desk.path("s.toml"))).exits(0);

    let run: serde_json::Value = serde_json::from_str(&desk.read("o/run.json")).unwrap();
    let matchups = &run["scenario"]["matchup"];
    assert_eq!(
        [&run["format"], &run["seed"], &matchups[0]["attacks"], &matchups[1]["luck"][0]["size"]],
        [1, 7, 100, 20]
    );
    assert_eq!(run["sources"]["my.rhai"], desk.read("my.rhai"));
    assert_eq!(run["files"].as_array().unwrap().len() + 1, desk.files("o").len());
    let folder = desk.path("").display().to_string();
    assert!(desk.files("o").values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&folder)));
}

#[test]
fn the_library_writes_the_same_files_either_way() {
    let (desk, formats) = (Desk::new(), [Format::Csv, Format::Html]);
    let text = "fights = 5\nattacks = 3\n[[matchup]]\nrules = 'flat'\nsweep.attacker.hit_chance = { from = 0, to = 0.6, step = 0.001 }";
    let scenario = Scenario::parse(text, &Overrides::default()).unwrap();
    scenario.run(&RunOptions::default()).unwrap().write(desk.path("kept"), &formats).unwrap();
    let (streamed, _) = scenario.run_into(desk.path("streamed"), &formats, &RunOptions::default()).unwrap();
    assert!(desk.files("kept") == desk.files("streamed"));
    assert!(streamed.write(desk.path("again"), &formats).unwrap_err().is_bad_input());
}
