//! How a scenario lists a side's units. Where every attack hits, the mean damage shows who is there.

use serde_json::{Value, json};
use tohit::{Engine, MemoryLoader, Metric, Overrides, Query, RunOptions, Scenario};

use crate::common::*;

const UNITS: &str = "Name,Hit chance,Damage,HP\nGoblin,100%,1,4\nOgre,100%,10,20\n7 Samurai,100%,100,9\n\
    \"Dragon, Red\",100%,1000,13 (2d8+4)\nShade,VARIES,5,2d4 + 1\n";

/// One way, in fights of a length that any side here divides.
fn listing(lines: &str) -> Workspace {
    let start = "attacks = 60\n[[matchup]]\nrules = 'flat'\nbattle = false\nunits = 'units.csv'\n";
    let defender = if lines.contains("defender") { "" } else { "defender = 'Ogre'\n" };
    Workspace::with(&format!("{start}{defender}{lines}")).and("units.csv", UNITS)
}

fn figures(workspace: &Workspace, metric: &str, flags: &str) -> Vec<f64> {
    workspace.summary(flags).iter().map(|row| row[&format!("{metric}_exact")].parse().unwrap()).collect()
}

fn damages(workspace: &Workspace, flags: &str) -> Vec<f64> {
    figures(workspace, "mean_damage", flags)
}

#[test]
fn a_side_lists_rows_by_name_and_count() {
    for (side, damage) in [
        ("'Ogre'", 10.0),
        ("['2 goblin', 'OGRE']", 4.0),
        ("'2x Goblin; 0 Ogre, 1 × Ogre,'", 4.0),
        ("['7 Samurai', 'Ogre']", 55.0),
        ("['2 7 Samurai', 'Goblin']", 67.0),
        ("'Goblin, 2 Dragon, Red, Goblin'", 500.5),
        ("[{ unit = 'Ogre', damage = 7, count = 2 }, { hit_chance = 1, damage = 1 }]", 5.0),
        ("{ unit = 'Shade', hit_chance = 1 }", 5.0),
        ("['Goblin', '0 Shade', { name = 'door', rounds = 0 }]", 1.0),
    ] {
        assert_eq!(damages(&listing(&format!("attacker = {side}")), ""), [damage], "{side}");
    }
}

#[test]
fn a_cell_of_health_is_a_number_or_dice() {
    let attacks = |defender: &str| {
        figures(&listing(&format!("attacker = 'Goblin'\ndefender = {defender}")), "mean_attacks_to_kill", "")
    };
    assert_eq!(attacks("'Dragon, Red'"), [13.0]);
    assert_eq!(attacks("{ unit = 'Shade', hit_chance = 1 }"), [6.0]);
    let workspace =
        listing("attacker = 'Goblin'").and("units.csv", "name,hit_chance,damage,health\nGoblin,1,1,1\nOgre,1,1,3–8");
    assert_eq!(figures(&workspace, "mean_attacks_to_kill", ""), [5.5]);
}

#[test]
fn without_the_battle_a_defenders_copies_come_in_a_row() {
    let workspace = listing("attacker = 'Goblin'\ndefender = '3 Goblin'");
    assert_eq!(figures(&workspace, "mean_attacks_to_kill", ""), [12.0]);
}

#[test]
fn a_named_units_count_is_swept_and_set() {
    let workspace =
        listing("attacker = ['Goblin', 'Ogre']\n[matchup.sweep]\nattacker.goblin.count = { from = 0, to = 2 }");
    assert_eq!(damages(&workspace, ""), [10.0, 5.5, 4.0]);
    assert_eq!(damages(&workspace, "--set unit.Ogre.damage=4"), [4.0, 2.5, 2.0]);
    assert_eq!(damages(&workspace, "--set attacker.units=Goblin,7~Samurai"), [100.0, 50.5, 34.0]);
    assert_has(&workspace.tohit("run s.toml --set attacker.Ogre.count=0").exits(2).err, "the attacker's side is empty");
}

#[test]
fn encounters_are_the_same_in_every_form() {
    let forms = [
        "sweep.attacker = [['Goblin'], ['2 Goblin', 'Ogre']]",
        "sweep.attacker = ['Goblin', '2 Goblin, Ogre']",
        "sweep.attacker = [{ units = 'Goblin' }, { units = ['2 Goblin', { unit = 'Ogre' }] }]",
        "sweep.attacker = 'e.csv'",
        "sweep.attacker = 'e.json'",
        "sweep.attacker = 'other.csv'\nroster.attacker.columns.units = '{Pack}, {Boss}'",
        "sweep.rows = 'rows.csv'",
    ];
    for form in forms {
        let workspace = listing(form)
            .and("e.csv", "Units\nGoblin\n\"2 Goblin, Ogre\"\n")
            .and("e.json", r#"[{"units": ["Goblin"]}, {"units": ["2 Goblin", "Ogre"]}]"#)
            .and("other.csv", "Pack,Boss\nGoblin,\n2 Goblin,Ogre\n")
            .and("rows.csv", "attacker.units\nGoblin\n\"2 Goblin, Ogre\"\n");
        let summary = workspace.summary("--set attacker.Ogre.damage=4");
        assert_eq!(column(&summary, "mean_damage_exact"), ["1.0", "2.0"], "{form}");
        let names = if form.contains("rows") { "row_name" } else { "attacker_name" };
        assert_eq!(column(&summary, names), ["Goblin", "2 Goblin, Ogre"], "{form}");
    }
}

#[test]
fn an_encounters_other_columns_and_its_sides_table_reach_its_units() {
    let lines = "attacker = { damage = '= damage + rage', rage = 0 }\nsweep.attacker = 'e.csv'";
    let workspace = listing(lines).and("e.csv", "Name,Units,Rage\nAmbush,2 Goblin,\nLair,\"Goblin, Ogre\",2\n");
    assert_eq!(damages(&workspace, ""), [1.0, 7.5]);
    assert_eq!(damages(&workspace, "--set attacker.Goblin.damage=2 --set attacker.Ambush.rage=1"), [3.0, 8.0]);
}

#[test]
fn a_list_of_units_is_never_cut_short_or_passed_over_in_silence() {
    let encounters = |sheet: &str| listing("sweep.attacker = 'e.csv'").and("e.csv", sheet);
    assert_has(&encounters("Name,Units,Notes\nLair,Goblin, Ogre,\n").refusal(), "put quotes around");
    assert_eq!(damages(&encounters("Name,Units,Notes\nLair,Ogre,dark, damp\n"), ""), [10.0]);
    assert_has(&encounters("Name,Monsters\nLair,2 Ogre\n").refusal(), "columns = { units = \"Monsters\" }");
}

#[test]
fn a_renamed_unit_follows_its_row_for_what_it_takes_from_it() {
    let workspace =
        listing("attacker = [{ unit = 'Ogre', name = 'Chief' }, { unit = 'Ogre', name = 'Runt', damage = 2 }]");
    assert_eq!(damages(&workspace, "--set unit.Ogre.damage=20"), [11.0]);
    assert_eq!(damages(&workspace, "--set unit.Runt.damage=20"), [15.0]);
}

#[test]
fn a_query_changes_a_unit_as_set_does() {
    let text = "[[matchup]]\nrules = 'flat'\nduel = 'coin'\nboth.health = '= health + level'\nvars.level = 1\n\
        sweep = { attacker = 'u.csv', defender = 'u.csv' }";
    let files =
        MemoryLoader::default().with("s.toml", text).with("u.csv", "name,hit_chance,damage,hp\nA,50%,1,2\nB,80%,1,1");
    let mut options = RunOptions::default();
    options.engine = Engine::Exact;
    let wins = |sets: &[&str], query: Query| {
        let mut overrides = Overrides::default();
        overrides.set = sets.iter().map(|set| (*set).to_owned()).collect();
        let cases = Scenario::load_from(&files, "s.toml", &overrides).unwrap().evaluate(&query, &options).unwrap();
        Vec::from_iter(cases.iter().map(|case| exact(case, Metric::WinChance)))
    };
    let query = || Query::new([Metric::WinChance]);
    let changed = wins(&[], query().set("unit.B.health", 4).set("vars.level", 2));
    assert_eq!(changed, wins(&["unit.B.health=4", "vars.level=2"], query()));
    assert_close(changed[1] + changed[2], 1.0, 1e-9);
    assert!(changed[1] < wins(&[], query())[1] / 2.0);
}

#[test]
fn a_battle_from_sheets_and_formulas_is_the_one_that_is_written_out() {
    let rule = "fn attack(a, d) { if chance(a.aim + vars.edge) { \"hit\" } else { \"miss\" } }";
    let sheets = "[[matchup]]\nrules = 'r.rhai'\nbattle = 'coin'\nunits = 'u.csv'\nvars = { edge = 0.25, level = 3 }\n\
        both.health = '= health + floor(level / 2)'\nattacker = ['Knight', { unit = 'Rat', count = '= level - 3' }]\n\
        sweep.defender = [['2 Rat', { unit = 'Rat', health = 'd2' }]]";
    let sheets =
        Workspace::with(sheets).and("r.rhai", rule).and("u.csv", "Name,Aim,Damage,HP\nKnight,50%,d3,5\nRat,10%,1,1");
    let written = "[[matchup]]\nrules = 'flat'\nbattle = 'coin'\nattacker = { hit_chance = 0.75, damage = 'd3', health = 6 }\n\
        defender = [{ hit_chance = 0.35, damage = 1, health = 2, count = 2 }, { hit_chance = 0.35, damage = 1, health = 'd2' }]";
    for metric in ["win_chance", "mean_rounds"] {
        assert_close(figures(&sheets, metric, "")[0], figures(&Workspace::with(written), metric, "")[0], 1e-9);
    }
    assert_eq!(column(&sheets.summary(""), "notes"), [""]);
}

#[test]
fn the_starter_of_a_battle_runs_with_its_comments_taken_in() {
    let starter = Workspace::new().tohit("new battle").exits(0).out;
    let taken_in =
        starter.replace("# expect", "expect").replace("both = { ", "both = { health = '= health + 4 * level', ");
    let scenario = Scenario::parse(&format!("vars.level = 1\n{taken_in}"), &Overrides::default()).unwrap();
    assert_eq!((scenario.case_count(), scenario.notices()), (6, &[][..]));
    assert_has(&Workspace::with(&starter).tohit("trace s.toml --case 5").exits(0).out, "Chief");
}

#[test]
fn battle_and_duel_are_one_key() {
    let sides = "both = { hit_chance = 1, damage = 1, health = 1 }";
    for (key, other) in [("battle", "duel"), ("duel", "battle")] {
        let workspace = Workspace::with(&format!("[[matchup]]\nrules = 'flat'\n{key} = true\n{sides}"));
        assert_eq!(figures(&workspace, "win_chance", ""), [1.0]);
        assert_eq!(figures(&workspace, "win_chance", &format!("--set {other}=defender_first")), [0.0]);
        assert_eq!(figures(&workspace, "mean_attacks_to_kill", &format!("--set {other}=false")), [1.0]);
    }
}

#[test]
fn a_run_records_its_units() {
    let workspace = listing("attacker = ['2 Goblin', { unit = 'Ogre', health = 70 }]\nroster.units.ignore = ['HP']");
    workspace.tohit("run s.toml --engine exact --format csv --out out").exits(0);
    let manifest: Value = serde_json::from_str(&workspace.read("out/run.json")).unwrap();
    let matchup = &manifest["scenario"]["matchup"][0];
    let [goblin, ogre] = [0, 1].map(|at| &matchup["attacker"][at]);
    assert_eq!(json!([goblin["unit"], goblin["count"], ogre["health"], ogre["damage"]]), json!(["Goblin", 2, 70, 10]));
    assert_eq!(json!([matchup["units"], matchup["battle"], goblin["health"]]), json!(["units.csv", false, null]));
    assert_eq!(manifest["sources"]["units.csv"], UNITS);
}

#[test]
fn a_bad_side_is_refused_where_it_is_written() {
    for (lines, parts) in [
        ("attacker = ['Ogre', '4 Goblins']", &["s.toml:7:21", "unknown unit `Goblins`", "mean `Goblin`?"][..]),
        ("attacker = { unit = 'Troll' }", &["s.toml:7:21", "choose from Goblin, Ogre"]),
        ("attacker = 'Goblin x4'", &["\"4 Goblin\""]),
        ("attacker = { unit = 'Ogre', helth = 3 }", &["mean `health`?"]),
        ("attacker = { unit = 'Ogre', targets = 'weekest' }", &["mean `weakest`?"]),
        ("attacker = 'Shade'", &["units.csv, row 6, column B"]),
        ("attacker = '0 Goblin'", &["side is empty"]),
        ("attacker = []", &["empty list"]),
        ("attacker = [true]", &["a unit's name"]),
        ("attacker = '1001 Goblin'", &["limit of 1,000"]),
        ("attacker = ['600 Goblin', '401 Ogre']", &["more attackers than the limit of 1,000"]),
        ("attacker = 'units.csv'", &["[matchup.sweep]"]),
        ("attacker = 'Ogre'\nduel = true", &["one key"]),
        ("attacker = 'Ogre'\ndefender = 'Ogre, Goblin'", &["one kind of defender", "defender.rounds=0"]),
        ("attacker = 'Ogre'\nsweep.attacker.Goblin.count = [1]", &["unknown attacker `Goblin`", "\"0 Goblin\""]),
        ("attacker = 'Ogre'\nsweep = { unit.Ogre.damage = [1], attacker.ogre.damage = [2] }", &["twice"]),
        ("attacker = 'Ogre'\nsweep.unit.damage = [1]", &["both.FIELD"]),
        ("attacker = 'Ogre'\nluck_holder = 'defender'", &["target or attacker"]),
        ("sweep.attacker = 'e.csv'", &["e.csv, row 3, column B", "mean `Ogre`?", "bad_rows"]),
    ] {
        let refusal = listing(lines).and("e.csv", "name,units\nfine,Ogre\nbad,2 Orge").refusal();
        parts.iter().for_each(|part| assert_has(&refusal, part));
    }
    let twice = listing("attacker = 'Ogre'").and("units.csv", format!("{UNITS}Ogre,1,1,1"));
    assert_has(&twice.refusal(), "several rows of units.csv have the name `Ogre`");
    let unnamed = listing("attacker = 'Ogre'").and("units.csv", "Monster,Hit chance\nOgre,1\nImp,1");
    assert_has(&unnamed.refusal(), "columns = { name = \"Monster\" }");
    for (lines, part) in [
        ("duel = true\nattacker = [{ health = 1 }, { health = 2 }]", "write `battle` in place of `duel`"),
        ("battle = true\nattacker = ['4 Goblin']", "units = \"FILE.csv\""),
        ("units = 'units.csv'", "battle = true"),
        ("defender = [{ health = 1 }, { health = 2 }]", "battle = true"),
    ] {
        assert_has(&Workspace::with(&format!("[[matchup]]\nrules = 'flat'\n{lines}")).refusal(), part);
    }
}

#[test]
fn an_encounters_name_gives_no_count_that_was_replaced() {
    let workspace = listing("sweep.attacker = [['3 Goblin', '2 Ogre']]");
    let name = |flags: &str| workspace.summary(flags)[0]["attacker_name"].clone();
    assert_eq!([name(""), name("--set attacker.Goblin.count=1")], ["3 Goblin, 2 Ogre", "Goblin, 2 Ogre"]);
}
