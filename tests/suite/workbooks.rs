//! Rosters and logs in xlsx files, which the tests write themselves.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::common::*;

const POE: &str = "attacks = 1\n[[matchup]]\nrules = 'poe'\nattacker.accuracy = 538\nsweep.defender = 'r.xlsx'\n";
const UNCALCULATED: &str = "<calcPr fullCalcOnLoad='1'/>";

/// Rows are lines, and one that starts with `~` is hidden. Cells stand between commas; `=N` is a formula that
/// stores N, and `{AREA}` an array formula that stores 0.
fn sheet(table: &str) -> String {
    let cell = |text: &str| match (text.strip_prefix('='), text.strip_suffix('%')) {
        (Some(stored), _) => format!("<c><f>A1</f><v>{stored}</v></c>"),
        (_, Some(percent)) => format!("<c s='1'><v>{}</v></c>", percent.parse::<f64>().unwrap() / 100.0),
        _ if text.starts_with('{') => {
            format!("<c><f t='array' ref='{}'>A1</f><v>0</v></c>", text.trim_matches(['{', '}']))
        }
        _ if text.starts_with('#') => format!("<c t='e'><f>A1</f><v>{text}</v></c>"),
        _ if text.is_empty() || text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let row = |line: &str| {
        let cells = String::from_iter(line.trim_start_matches('~').split(',').map(cell));
        format!("<row hidden='{}'>{cells}</row>", line.starts_with('~'))
    };
    format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(table.lines().map(row)))
}

/// A sheet whose name starts with `~` is hidden.
fn workbook(sheets: &[(&str, &str)], settings: &str) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id: &str, kind: &str, to: &str| format!("<Relationship Id='{id}' Type='{KINDS}/{kind}' Target='{to}'/>");
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (number, (name, table)) in sheets.iter().enumerate() {
        let (name, state) = name.strip_prefix('~').map_or((*name, "visible"), |name| (name, "hidden"));
        names += &format!("<sheet name='{name}' state='{state}' r:id='s{number}'/>");
        links += &link(&format!("s{number}"), "worksheet", &format!("s{number}.xml"));
        parts.push((format!("xl/s{number}.xml"), sheet(table)));
    }
    let others = [
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{KINDS}'><sheets>{names}</sheets>{settings}</workbook>")),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='10'/></cellXfs></styleSheet>".to_owned(),
        ),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts.into_iter().chain(others.map(|(name, text)| (name.to_owned(), text))) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The hit rates, and the notices in one line.
#[track_caller]
fn read(sheets: &[(&str, &str)], settings: &str, options: &str) -> (String, String) {
    let desk = Desk::with(&format!("{POE}{options}")).and("r.xlsx", workbook(sheets, settings));
    let ran = desk.tohit("run s.toml --out - --engine exact --quiet").exits(0);
    (column(&rows(&ran.out), "hit_rate_exact").join(" "), Vec::from_iter(ran.err.split_whitespace()).join(" "))
}

#[test]
fn a_stored_0_is_no_result_only_in_a_workbook_that_was_never_calculated() {
    let table = "name,evasion,Notes\nA,=20000,=0\nB,=0,\nC,0,\nD,{B5:B6},\nE,0,\n";
    assert_eq!(read(&[("S", table)], "", "").0, "0.43 1.0 1.0 1.0 1.0");
    let (rates, notices) = read(&[("S", table)], UNCALCULATED, "roster.defender.bad_rows = 'skip'");
    assert_eq!(rates, "0.43 1.0");
    for name in ["B", "D", "E"] {
        assert_has(&notices, &format!("column B ({name}): this cell holds a formula with no result"));
    }
}

#[test]
fn a_failed_formula_is_no_name_and_no_text() {
    let script = "fn attack(a, b) { if b.kind == \"undead\" { \"hit\" } else { \"miss\" } }";
    let desk = |file: &str| {
        Desk::with(&format!("[[matchup]]\nrules = 'my.rhai'\nsweep.defender = '{file}'")).and("my.rhai", script)
    };
    let table = "name,kind\n#N/A,undead\nB,#REF!\nC,undead\n";
    let with_formulas = workbook(&[("S", "name,kind\n=,undead\nB,=\nC,undead\n")], "");
    for (file, bytes) in [("r.csv", table.into()), ("r.xlsx", workbook(&[("S", table)], "")), ("r.xlsx", with_formulas)]
    {
        let message = desk(file).and(file, bytes).refusal();
        assert_has(&message, "row 2, column A: this cell holds");
        assert_has(&message, "row 3, column B (B): this cell holds");
    }
    assert_eq!(desk("r.csv").and("r.csv", "name,kind\n#1,undead\n#BOSS,#?\n").summary("").len(), 2);
}

#[test]
fn a_hidden_sheet_is_read_only_when_named_or_when_no_other_fits() {
    let (old, current) = (("~Old stats", "name,evasion,dodge_chance\nA,100,0"), ("Current", "name,evasion\nA,20000"));
    assert_eq!(read(&[old, current], "", ""), ("0.43".to_owned(), String::new()));
    assert_eq!(read(&[old, current], "", "roster.defender.sheet = 'old stats'"), ("1.0".to_owned(), String::new()));
    let (rates, notices) = read(&[("Credits", "name,role\nA,art"), old], "", "");
    assert_eq!(rates, "1.0");
    assert_has(&notices, "the hidden sheet \"Old stats\" is read");
}

#[test]
fn a_rival_sheet_and_a_hidden_row_get_notices() {
    let (rates, notices) = read(&[("One", "evasion\n20000\n~100\n~"), ("Two", "evasion\n1")], "", "");
    assert_eq!(rates, "0.43 1.0");
    for part in ["not \"Two\"", "sheet = \"One\"", "1 row hidden", "row 3"] {
        assert_has(&notices, part);
    }
    let desk = Desk::with(&format!("{POE}roster.defender.sheet = 'Tow'"))
        .and("r.xlsx", workbook(&[("Two", "evasion\n1")], ""));
    assert_has(&desk.refusal(), "did you mean `Two`");
    let unfit = workbook(&[("Foes", "Foe,Agility\nA,1"), ("Arms", "Name\nA")], "");
    assert_has(&Desk::with(POE).and("r.xlsx", unfit).refusal(), "to choose \"Arms\" or \"Foes\"");
}

#[test]
fn the_same_table_gives_the_same_figures_as_from_csv() {
    let script =
        "fn attack(a, b) { if chance((b.resist + 1) / 4 + b.tags.len() / 10.0) { \"hit\" } else { \"miss\" } }";
    let table = "name,resist,tags\n50%,0%,7\nB,100%,\n";
    let summary = |file: &str, bytes: Vec<u8>| {
        let scenario = format!("[[matchup]]\nrules = 'my.rhai'\ndefender.tags = []\nsweep.defender = '{file}'");
        Desk::with(&scenario).and("my.rhai", script).and(file, bytes).summary("")
    };
    let rows = summary("r.xlsx", workbook(&[("S", table)], ""));
    assert_eq!(column(&rows, "hit_rate_exact"), ["0.35", "0.5"]);
    assert_eq!(rows, summary("r.csv", table.into()));
}

#[test]
fn another_format_is_refused_by_its_name() {
    for format in ["xls", "xlsb", "ods"] {
        let desk = Desk::with(&POE.replace("xlsx", format)).and(&format!("r.{format}"), b"PK\x03\x04\0");
        assert_has(&desk.refusal(), &format!("the .{format} format"));
    }
    assert_has(&Desk::with(POE).and("r.xlsx", "name").refusal(), "save it again as .xlsx");
}

#[test]
fn a_log_is_read_from_a_workbook() {
    let (first, second) = ("Chance,Outcome\n25%,1\n50%,miss\n", "outcome,chance\nH,10%\n");
    let desk = Desk::new().and("l.xlsx", workbook(&[("Notes", "none"), ("Monday", first), ("Tuesday", second)], ""));
    for (flags, chance, notes) in [("", 0.125f64, 1), ("--sheet tuesday", 0.1, 0)] {
        let ran = desk.tohit(&format!("fit l.xlsx --luck independent --out - {flags}")).exits(0);
        assert_close(rows(&ran.out)[0]["log_likelihood"].parse().unwrap(), chance.ln(), 1e-10);
        assert_eq!(ran.err.matches("--sheet").count(), notes);
    }
}
