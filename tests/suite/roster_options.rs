//! Sheets as people keep them: `[matchup.roster.SIDE]`, bad rows, and `--set` for one row.

use crate::common::*;

const MONSTERS: &str =
    "Monster,CR,AC,HP\nmud imp,1/4,12,9\nhill brute,2,11,59\nunfinished entry,1,0,0\nshifting horror,9,VARIES,80\n";
const D20: &str = "fn attack(a, b) { if roll(d(20)) + 5 >= b.ac { \"hit\" } else { \"miss\" } }";
const NAMED: &str = "[matchup.roster.defender]\ncolumns = { name = 'Monster', health = 'HP' }\n";
const SKIP: &str = "[matchup.roster.defender]\nbad_rows = 'skip'\n";

fn scripted(script: &str, roster: &str, more: &str) -> Workspace {
    let start = "attacks = 3\n[[matchup]]\nrules = 'my.rhai'\nattacker.damage = 4\n[matchup.sweep]\ndefender = 'r.csv'";
    Workspace::with(&format!("{start}\n{more}")).and("my.rhai", script).and("r.csv", roster)
}

fn armed(roster: &str, more: &str) -> Workspace {
    let start = "attacks = 1\n[[matchup]]\nrules = 'flat'\nsweep.attacker = 'r.csv'\ndefender.health = 7";
    Workspace::with(&format!("{start}\n{more}")).and("r.csv", roster)
}

#[track_caller]
fn rates(workspace: &Workspace, flags: &str) -> Vec<String> {
    workspace.summary(flags).into_iter().map(|mut row| row.remove("hit_rate_exact").unwrap()).collect()
}

#[track_caller]
fn notices(workspace: &Workspace, flags: &str) -> String {
    workspace.tohit(&format!("run s.toml --out - --engine exact --quiet {flags}")).exits(0).err
}

#[track_caller]
fn assert_has_all(text: &str, parts: &[&str]) {
    let unwrapped = Vec::from_iter(text.split_whitespace()).join(" ");
    parts.iter().for_each(|part| assert_has(&unwrapped, part));
}

/// Copies the options that a message shows into the scenario, in place of those that it had.
fn follow(workspace: Workspace, message: &str) -> Workspace {
    let mut scenario = workspace.read("s.toml");
    for line in message.lines().map(str::trim) {
        let key = line.split(" = ").next().unwrap();
        if ["columns", "ignore", "bad_rows"].contains(&key)
            || (line.starts_with("[matchup.") && !scenario.contains(line))
        {
            scenario =
                scenario.lines().filter(|old| !old.starts_with(key)).chain([line]).collect::<Vec<_>>().join("\n");
        }
    }
    workspace.and("s.toml", scenario)
}

#[test]
fn one_error_lists_the_bad_rows_each_at_its_cell() {
    let message = scripted(D20, MONSTERS, NAMED).refusal();
    let rows = ["row 4, column D (unfinished entry): `health`", "row 5, column C (shifting horror)"];
    assert_has_all(&message, &[rows[0], rows[1], "2 bad rows", "bad_rows = \"skip\""]);
}

#[test]
fn skipped_rows_are_named_in_the_terminal_the_record_and_the_report() {
    let broken = String::from_iter((1..=20).map(|number| format!("draft {number},1,10,#N/A\n")));
    let workspace = scripted(D20, &format!("{MONSTERS}{broken}"), &format!("{NAMED}bad_rows = 'skip'"));
    assert_eq!(rates(&workspace, ""), ["0.7", "0.75"]);
    let terminal = workspace.tohit("run s.toml --out o --engine exact --quiet").exits(0).err;
    for text in [terminal, workspace.read("o/run.json"), workspace.read("o/report.html")] {
        assert_has_all(&text, &["column D (unfinished entry)", "column C (shifting horror)", "(draft 20)"]);
    }
    let record: serde_json::Value = serde_json::from_str(&workspace.read("o/run.json")).unwrap();
    let skipped = record["skipped_rows"].as_array().unwrap();
    assert_eq!((skipped.len(), &skipped[1]["row"], &skipped[1]["column"]), (22, &5.into(), &"C".into()));
}

#[test]
fn a_row_is_bad_even_if_only_a_rare_roll_shows_it() {
    let script = "fn attack(a, b) { if roll(d(1000)) == 1 && b.ac > 3 { \"crit\" } else { \"miss\" } }";
    let roster = "name,ac\nA,5\nB,VARIES\nC,\n";
    assert_has_all(&scripted(script, roster, "").refusal(), &["row 3, column B (B)", "row 4, column B (C)"]);
    assert_eq!(rates(&scripted(script, roster, SKIP), ""), ["0.001"]);
}

#[test]
fn a_fault_is_laid_on_the_roster_or_the_value_that_has_it() {
    let script = "fn attack(a, b) { if roll(d(20)) + 10 / a.reach >= b.ac { \"hit\" } else { \"miss\" } }";
    let roster = "name,ac\nA,11\nB,VARIES\nC,16\n";
    let both = format!("attacker = [{{ reach = 0 }}, {{ reach = 2 }}]\n{SKIP}");
    let message = scripted(script, roster, &both).refusal();
    assert_has_all(&message, &["sweep.attacker, row 1", "[matchup.roster.attacker] bad_rows"]);
    assert_eq!(
        rates(&scripted(script, roster, &(both + SKIP.replace("defender", "attacker").as_str())), ""),
        ["0.75", "0.5"]
    );

    let message = scripted(script, roster, &format!("attacker.reach = [2, 0]\n{SKIP}")).refusal();
    assert!(message.contains("attacker.reach = 0") && !message.contains("bad_rows"), "{message}");
    assert_has_all(&scripted(D20, "name,ac\nB,VARIES\n", SKIP).refusal(), &["every row of r.csv fails"]);
}

#[test]
fn the_messages_alone_lead_to_a_clean_run() {
    let books = [
        (scripted(D20, MONSTERS, ""), vec!["0.7", "0.75"]),
        (
            scripted(D20, "Bestiary\nCreature,Armor Class,Hit Points,AL\nRat,10,1,4\nOgre,11,59,9\n", ""),
            vec!["0.8", "0.75"],
        ),
        (armed("Weapon,Hit chance (%),Dice count,Dice sides,Weight\nAxe,70,1,8,4\n", ""), vec!["0.7"]),
        (armed("name,hit_chance,damage,Damage,Mount\nAxe,70,3,4,no\n", ""), vec!["0.7"]),
    ];
    for (mut workspace, expected) in books {
        for _ in 0..5 {
            let message = workspace.tohit("run s.toml --out - --engine exact --quiet").err;
            workspace = follow(workspace, &message);
        }
        assert_eq!(rates(&workspace, ""), expected, "{}", workspace.read("s.toml"));
        assert!(!notices(&workspace, "").contains("[matchup."), "{}", notices(&workspace, ""));
    }
    let workspace = scripted(D20, "Monster,AC,HP\nimp,12,9\n", "");
    assert_has(&notices(&workspace, ""), "columns = { name = \"Monster\" }");
}

#[test]
fn a_script_reads_a_column_by_its_header_as_written() {
    let script =
        |stat: &str| format!("fn attack(a, b) {{ if roll(d(100)) > {stat} {{ \"hit\" }} else {{ \"miss\" }} }}");
    for (header, stat) in [
        ("Sp. Def", "b[\"Sp. Def\"]"),
        ("Dodge (%)", "b[\"Dodge (%)\"]"),
        ("Health", "b.Health"),
        ("block", "b[\"block\"]"),
        ("AC", "(b.ac + b[\"AC\"]) / 2"),
    ] {
        let workspace = scripted(&script(stat), &format!("id,Name,{header}\n1,Sproutling,65\n2,Emberkit,50\n"), "");
        assert_eq!(rates(&workspace, ""), ["0.35", "0.5"], "{header}");
    }
    let workspace = scripted(&script("b[\"Sp. Def\"]"), "Name,Sp. Def\nMr. Mime,65\nEmberkit,50\n", "");
    assert_eq!(rates(&workspace, "--set defender.Mr.~Mime.Sp.~Def=10"), ["0.9", "0.5"]);
}

#[test]
fn text_is_made_of_several_cells() {
    let options = "attacker.hit_chance = 1\n\
                   roster.attacker.columns = { name = '{Name} {Kind}', damage = '{Count}d{Sides} + {Bonus}' }";
    let roster = "Name,Kind,Count,Sides,Bonus\nAxe,,1,8.0,\nAxe,dull,1,8,-1\nAxe,keen,1,8,+2\n";
    let rows = armed(roster, options).summary("");
    assert_eq!(column(&rows, "attacker_name"), ["Axe", "Axe dull", "Axe keen"]);
    assert_eq!(column(&rows, "death_chance_exact"), ["0.25", "0.125", "0.5"]);
    assert_has_all(
        &armed(&format!("{roster}Club,,,4,1\n"), options).refusal(),
        &["row 5, column C", "\"Count\" is empty"],
    );
}

#[test]
fn weight_is_read_only_where_it_counts_and_spare_cells_only_matter_after_a_column_that_is_read() {
    let (stats, roster) =
        ("attacker = { hit_chance = 1, damage = 1 }", "Name,damage,Weight,Notes\nA,1,2\nB,2,1/4,light,thrown\n");
    assert_has_all(&notices(&armed(roster, stats), ""), &["no field: \"Weight\""]);
    for more in ["order = 'random'", "roster.attacker.columns.weight = 'Weight'"] {
        assert_has_all(&armed(roster, &format!("{stats}\n{more}")).refusal(), &["row 3, column C", "`weight` must be"]);
    }
    let script = "fn attack(a, b) { if chance(1.0 / a.weight) { \"hit\" } else { \"miss\" } }";
    let workspace = Workspace::with("[[matchup]]\nrules = 'my.rhai'\nsweep.attacker = 'r.csv'").and("my.rhai", script);
    assert_eq!(rates(&workspace.and("r.csv", "Name,Weight,Height\nA,4,2\n"), ""), ["0.25"]);

    let spare = armed("name,damage\nA,1\nB,1,5\n", &format!("{stats}\nroster.attacker.bad_rows = 'skip'"));
    assert_has_all(&notices(&spare, ""), &["row 3, column C (B): this row has more cells"]);
}

#[test]
fn set_reaches_one_row_or_one_named_attacker() {
    let workspace = scripted(D20, MONSTERS, NAMED);
    let mends = "--set defender.unfinished_entry.health=5 --set defender.Shifting~Horror.ac=21";
    assert_eq!(rates(&workspace, mends), ["0.7", "0.75", "1.0", "0.25"]);

    let pack = "attacks = 2\n[[matchup]]\nrules = 'flat'\n\
                attacker = [{ name = 'rat', hit_chance = 0 }, { name = 'wolf', hit_chance = 0 }]";
    assert_eq!(rates(&Workspace::with(pack), "--set attacker.wolf.hit_chance=1/2"), ["0.25"]);
    assert_has(
        &Workspace::with(pack).tohit("run s.toml --set attacker.wolv.hit_chance=1").exits(2).err,
        "did you mean `wolf`",
    );
}

#[test]
fn a_set_that_changes_no_case_is_reported_even_when_quiet() {
    let workspace = scripted(D20, "name,ac\nimp,12\n", "");
    for (key, part) in [
        ("defender.ac", "defender.NAME.ac"),
        ("defender.inp.ac", "did you mean `imp`"),
        ("attacker.ac", "never read"),
        ("defender.imp.acc", "never read"),
    ] {
        assert_has_all(&notices(&workspace, &format!("--set {key}=3")), &["changes no case", part]);
    }
    assert_eq!(notices(&workspace, "--set defender.imp.ac=3"), "");
}

#[test]
fn a_ratio_is_a_chance_but_text_to_a_script() {
    assert_eq!(rates(&Workspace::with(QUARTER), "--set attacker.hit_chance=4/6"), ["0.666666666667"]);
    assert_eq!(rates(&armed("hit_chance,damage\n1 / 8,1\n", ""), ""), ["0.125"]);
    for values in ["['2/6', '4/6', '6/6']", "{ from = '1/3', to = 1, step = '1/3' }"] {
        let workspace =
            Workspace::with(&format!("{QUARTER}expect = ['hit_rate >= 1/3']\nsweep.attacker.hit_chance = {values}"));
        assert_eq!(column(&workspace.summary(""), "attacker.hit_chance"), ["0.333333333333", "0.666666666667", "1.0"]);
        assert_eq!(notices(&workspace, ""), "");
    }
    for ratio in ["7/6", "1/0", "-1/-2"] {
        Workspace::with(QUARTER).tohit(&format!("run s.toml --set attacker.hit_chance={ratio}")).exits(2);
    }
    let script = "fn attack(a, b) { if b.cr == \"1/4\" { \"hit\" } else { \"miss\" } }";
    assert_eq!(rates(&scripted(script, "cr\n1/4\n", ""), ""), ["1.0"]);
}

#[test]
fn a_comma_in_a_percent_is_never_taken_for_the_wrong_mark() {
    let workspace = scripted(D20, "ac\n1\n", "");
    for key in ["crit_multiplier", "bonus"] {
        assert_has(
            &workspace.tohit(&format!("run s.toml --set attacker.{key}=1,000%")).exits(2).err,
            "write \"1000%\" or \"1.000%\"",
        );
    }
    for roster in [
        "damage,crit_multiplier\n1,\"1,000%\"\n",
        "damage;crit_multiplier\n1,0;1.000%\n",
        "damage;crit_multiplier\n1;1 000 %\n",
    ] {
        let rows = armed(roster, "attacker = { hit_chance = 1, crit_chance = 1 }").summary("");
        assert_eq!(rows[0]["death_chance_exact"], "1.0", "{roster}");
    }
    assert_eq!(rates(&Workspace::with(QUARTER), "--set attacker.hit_chance=12,500%"), ["0.125"]);
}

#[test]
fn a_wrong_option_says_what_to_write() {
    for (options, part) in [
        ("defender]\ncolumn = {}", "did you mean `columns`"),
        ("defender]\ncolumns = { health = 'HPs' }", "did you mean `HP`"),
        ("defender]\ncolumns = { HP = 'health' }", "write health = \"HP\""),
        ("defender]\ncolumns = { health = '{HP' }", "braces"),
        ("defender]\nignore = ['Page']", "unknown header `Page`"),
        ("defender]\nsheet = 'A'", "no workbook"),
        ("defender]\nbad_rows = 'drop'", "stop or skip"),
        ("attacker]\nbad_rows = 'skip'", "no `attacker` roster"),
        ("defenders]", "did you mean `defender`"),
    ] {
        assert_has(&scripted(D20, MONSTERS, &format!("[matchup.roster.{options}")).refusal(), part);
    }
    assert_has(&scripted(D20, MONSTERS, "bad_rows = 'skip'").refusal(), "[matchup.roster.defender]");
}

#[test]
fn a_roster_of_any_kind_that_is_not_swept_is_told_where_it_belongs() {
    for file in ["foes.csv", "foes.XLSX", "foes.xltx", "foes.ndjson", "foes.parquet"] {
        let refusal = Workspace::with(&format!("[[matchup]]\nrules = 'flat'\ndefender = '{file}'")).refusal();
        assert_has(&refusal, "a roster's file is swept");
    }
}
