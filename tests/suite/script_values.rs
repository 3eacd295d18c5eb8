//! A script's operators and functions each do what a designer means, or fail at their line and say what to write.

use tohit::{CaseFigures, Engine, Error, Location, MemoryLoader, Metric, Overrides, RunOptions, Scenario};

use crate::common::*;

const STATS: &str =
    "attacker = { one = 1, half = 0.5, zero = 0, five = '5', yes = true, kind = 'axe', list = [3, 1, 2] }";

fn load(script: &str, stats: &str) -> Result<Scenario, Error> {
    let scenario = format!("attacks = 2\n[[matchup]]\nrules = 'my.rhai'\n{stats}");
    let files = MemoryLoader::default().with("s.toml", scenario).with("my.rhai", script.to_owned());
    Scenario::load_from(&files, "s.toml", &Overrides::default())
}

fn cases(script: &str, stats: &str) -> Result<Vec<CaseFigures>, Error> {
    let mut options = RunOptions::default();
    options.engine = Engine::Exact;
    Ok(load(script, stats)?.run(&options)?.cases)
}

/// A script that hits if this, on its second line, is true.
fn hits_if(code: &str) -> String {
    format!(
        "let seen = #{{ misses: 0, list: [] }}; const LIMIT = 5; fn attack(a, b) {{ let holds = {{\n{code}\n}}; if holds {{ \"hit\" }} else {{ \"miss\" }} }}"
    )
}

#[track_caller]
fn assert_true(stats: &str, codes: &[&str]) {
    let fault = |code: &&str| match cases(&hits_if(code), stats) {
        Ok(cases) => (exact(&cases[0], Metric::HitRate) != 1.0).then(|| format!("{code} is false")),
        Err(error) => Some(error.to_string()),
    };
    let faults: Vec<String> = codes.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[track_caller]
fn assert_refused(codes: &[(&str, &str)]) {
    let fault = |(code, part): &(&str, &str)| {
        let Err(error) = cases(&hits_if(code), STATS) else { return Some(format!("{code} is taken")) };
        let is_placed = matches!(error.diagnostic().place, Some(Location::Text { start: (2, _), .. }));
        (!is_placed || !error.to_string().contains(part)).then(|| format!("wanted `{part}` on line 2 in {error}"))
    };
    let faults: Vec<String> = codes.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn notes(script: &str, stats: &str) -> String {
    cases(script, stats).unwrap()[0].notes.join("\n")
}

#[test]
fn a_switch_agrees_with_equality() {
    let script =
        r#"fn attack(a, b) { if chance(switch b.cover { 0 => 0.9, 1 => 0.5, _ => 0.1 }) { "hit" } else { "miss" } }"#;
    for (case, rate) in cases(script, "sweep.defender.cover = [0, 0.5, 1]").unwrap().iter().zip([0.9, 0.1, 0.5]) {
        assert_close(exact(case, Metric::HitRate), rate, 1e-12);
    }
    assert_true(
        STATS,
        &[
            "switch a.one { 1.0 => true, _ => false }",
            "switch 1.0 { 0 | 1 => true, _ => false }",
            "switch -a.one * 1.0 { -1 => true, _ => false }",
            "switch 0.1 + 0.2 { 0.3 => true, _ => false }",
            "switch a.half { 0..1 => true, _ => false }",
            "switch -3 { ..5 => true, _ => false }",
            "switch 1.0 { 1 if a.zero > 0 => false, 1 => true, _ => false }",
            "switch [a.one * 1.0, 2] { [1, 2] => true, _ => false }",
            "switch switch 1.0 { 1 => 2.0 } { 2 => { switch 3.0 { 3 => true } } _ => false }",
            r#"switch a.kind { 1 => false, "axe" => true, _ => false }"#,
            r#"switch a.kind[0] { "a" => true, _ => false }"#,
            "switch () { 1 => false, _ => true }",
            r#"/* switch { */ `${switch 1.0 { 1 => "switch x { 1 => 2 }" }}`.len() == 19"#,
        ],
    );
    assert_refused(&[
        ("switch d(6) { 1 => true, _ => false }", "must be thrown"),
        ("switch d(6) { 1..4 => true, _ => false }", "must be thrown"),
        ("switch a.five { 5 => true, _ => false }", "without quotes"),
        ("switch a.five { 1..9 => true, _ => false }", "without quotes"),
        ("switch a.yes { 1 => true, _ => false }", "true or false"),
        ("switch 0.0 / a.zero { 0..1 => true, _ => false }", "undefined"),
    ]);
}

#[test]
fn infinity_is_a_number_and_an_undefined_one_is_an_error() {
    assert_true(
        STATS,
        &[
            "roll(d(100)) <= 50.0 * a.one / a.zero",
            "let far = 1.0 / a.zero; far > 1e300 && -far < 0 && far == far && far >= far && far != 1 && far in 5..",
            "1.0 / 0.0 > 5",
            "chance(min(1.0 / a.zero, 1))",
            "let share = 0.0 / a.zero; a.zero == 0 || share > 0.5",
            "(0.0 / a.zero).is_nan()",
        ],
    );
    assert_refused(&[
        ("0.0 / 0.0 < 1", "undefined"),
        ("let share = 0.0 / a.zero;\nchance(share * 2)", "undefined"),
        ("min(0.0 / a.zero, 1) <= 1", "undefined"),
        ("max(0, sqrt(-1.0)) == 0", "undefined"),
        ("(0.0 / a.zero).to_int() == 0", "undefined"),
        ("roll(d(1.0 / a.zero)) > 0", "cap it"),
        ("a.one / a.zero > 0", "divided by zero"),
    ]);
}

#[test]
fn unlike_things_are_never_compared_in_silence() {
    let kinds = ["a.one", "a.five", "a.yes", "d(6)", "a.list", "seen"];
    let mut codes = Vec::new();
    for (at, left) in kinds.iter().enumerate() {
        for right in &kinds[at + 1..] {
            codes.extend([format!("{left} == {right}"), format!("{right} < {left}")]);
        }
        codes.push(format!("{left} >= ()"));
    }
    assert_refused(&Vec::from_iter(codes.iter().map(|code| (code.as_str(), " is compared"))));
    assert_refused(&[
        ("1 == true", "true or false"),
        (r#"a.half != "0.5""#, "without quotes"),
        ("0 < a.one < 2", "a < x && x < b"),
        (r#"a.five > "15""#, "letter by letter"),
        ("d(6) == d(6)", "must be thrown"),
        ("a.five in a.list", "without quotes"),
        ("[a.five] == [5]", "is compared"),
        ("a > 1", "attacker.skill"),
        ("if a.one { true }", "x != 0"),
        ("!a.one", "x != 0"),
    ]);
    assert_true(
        STATS,
        &[
            "a.one != () && a.kind != () && d(6) != () && !(a.list == ()) && () == ()",
            "a.one == 1.0 && 0.1 + 0.2 == 0.3 && [1.0] == [1] && #{ n: 1.0 } == #{ n: 1 }",
            "1.0 in a.list && a.half in 0..1 && !(1.0 in 0..1) && -3 in ..5",
            r#"a.kind < "bow" && a.kind[0] == "a" && 2 in ["axe", 2] && !(2 in [])"#,
        ],
    );
}

#[test]
fn a_sum_is_never_a_join() {
    assert_refused(&[
        ("roll(d(20)) + a.five", "without quotes"),
        ("a.five + a.half", "without quotes"),
        ("let sum = 1; sum += a.five; true", "without quotes"),
        ("let sum = a.five; sum += 1; true", "without quotes"),
        ("a.five + a.five", "without quotes"),
        (r#""15" - a.five"#, "without quotes"),
        ("d(20) + a.five", "without quotes"),
        (r#"dice("2d6" + 3)"#, "dice(text) + number"),
        (r#"dice("2d6" + a.five)"#, "without quotes"),
        ("let sum = a.five; sum += d(6); true", "without quotes"),
        ("a.five * 2", "without quotes"),
        ("a.yes + 1", "if flag"),
    ]);
    assert_true(
        STATS,
        &[
            r#"a.one + "d6" == "1d6" && "d" + 6 == "d6" && 2 + "d" + 6 + "+" + 3 == "2d6+3""#,
            r#"let text = a.five; text += "d6"; text == "5d6" && `${a.five}${1}` == "51""#,
            "parse_int(a.five) + parse_int(a.one) == 6",
        ],
    );
}

#[test]
fn a_whole_number_does_for_a_decimal_unless_it_lost_its_fraction() {
    assert_true(
        STATS,
        &[
            "a.one.floor() == 1 && round(a.one) == 1 && sqrt(4) == 2 && roll(d(a.half.ceiling())) == 1",
            "let sum = 1; sum += a.half; sum == 1.5 && 7 / 2 == 3",
        ],
    );
    assert_refused(&[
        ("(7 / 2).round() == 4", "to_float"),
        ("d(a.half)", ".floor()"),
        ("d(a.five)", "without quotes"),
        ("a.list[a.half]", "to_int"),
        ("-a.one ** 2 < 0", "-(a.one ** 2)"),
    ]);
    assert_has(&notes(&hits_if("(a.one ^ 2) == 1"), STATS), "for a power, write `**`");
}

#[test]
fn arrays_are_searched_and_sorted_as_their_items_compare() {
    assert_true(
        STATS,
        &[
            "let list = [2, 0.5, 3, 1]; list.sort(); list == [0.5, 1, 2, 3]",
            "let list = [0.1, 0.3, 0.2]; list.sort(|x, y| y - x); list == [0.3, 0.2, 0.1]",
            "let list = [[1, 0], [0, 1], [1, 2], [0, 3]]; list.sort(|x, y| x[0] - y[0]); list.map(|x| x[1]) == [1, 3, 0, 2]",
            "let list = []; for n in 0..50 { list.push(n) } list.sort(|x, y| 1 - (x * y) % 3); list.len() == 50",
            "a.list.filter(|x| x < LIMIT - 2) == [1, 2] && a.list.index_of(2.0) == 2 && a.list.all(|x| x > 0)",
            "a.list.some(|x, at| x == at) && a.list.find(|x| x < 3) == 1 && a.list.len() == 3",
        ],
    );
    assert_refused(&[
        ("let list = [d(6), d(8)]; list.sort(); true", "must be thrown"),
        ("let list = [1, 2]; list.sort(|x, y| x.mistake()); true", "no function `mistake`"),
        ("a.list.some(|x| x % 2)", "true or false"),
        ("let least = 2; a.list.some(|x| x > least)", "`for` loop"),
    ]);
}

#[test]
fn a_change_that_would_be_lost_is_refused_or_noted() {
    assert_refused(&[
        ("seen.misses += 1; true", "in `this`"),
        (r#"seen["misses"] = 1; true"#, "in `this`"),
        ("seen.list.push(1); true", "in `this`"),
        ("seen = 1; true", "in `this`"),
        ("a.list.push(1); true", "in `this`"),
        ("a.list[0] = 9; true", "in `this`"),
    ]);
    assert_true(STATS, &["let seen = seen; seen.misses += 1; seen.misses == 1", "seen.list.len() < LIMIT"]);
    let script =
        "fn start() { #{ n: 0 } }\nfn count(memory) { memory.n += 1; }\nfn attack(a, b) { count(this); \"hit\" }";
    assert_has(&notes(script, ""), "Line 2 of the script changes `memory`");
}

#[test]
fn no_name_of_a_stat_is_taken_by_rhai() {
    let names = "tag len floor is_zero default switch shared print type_of match this in go".split(' ');
    let stats: String = names.clone().map(|name| format!("attacker.{name} = 7\n")).collect();
    let codes: Vec<String> = names.map(|name| format!("a.{name} == 7")).collect();
    assert_true(&stats, &Vec::from_iter(codes.iter().map(String::as_str)));
    assert_refused(&[("a.tag == 0", "has no `tag`")]);
}

#[test]
fn the_note_on_an_unread_stat_is_true() {
    assert_eq!(notes(&hits_if(r#""rage" in a"#), "attacker = { rage = 1, damage = 1 }\ndefender.health = 9"), "");
    let misplaced = notes(&hits_if("true"), "attacker.health = 9\ndefender.damage = 1");
    assert_has(&misplaced, "never read attacker.health; did you mean defender.health?");
    assert_has(&misplaced, "never read defender.damage; did you mean attacker.damage?");
}

#[test]
fn explain_shows_each_stat_with_its_kind() {
    let explanation =
        load(&hits_if("true"), "attacker.bonus = '5'\ndefender.dodge = '25%'").unwrap().explain(1).unwrap();
    assert_eq!(explanation.attackers[0].steps, ["bonus = \"5\", text"]);
    assert_eq!(explanation.defender, ["dodge = 0.25, a decimal"]);
}

#[test]
fn a_ladder_is_as_long_as_the_manual_says() {
    let ladder = |rungs: usize| format!("{}{{ true }}", "if a.one == 0 { false } else ".repeat(rungs));
    assert_true(STATS, &[&ladder(50)]);
    assert_refused(&[(&ladder(65), "`switch`")]);
}

#[test]
fn the_deepest_script_gives_a_result_or_an_error() {
    let deep = format!("fn deep(n) {{ if n == 0 {{ 0 }} else {{ deep(n - 1){} }} }}", " + 1".repeat(50));
    for script in [format!("const TOP = deep(60); {}", hits_if("TOP == 3000")), hits_if("deep(60) == 3000")] {
        match cases(&format!("{deep}\n{script}"), "") {
            Ok(cases) => assert_eq!(exact(&cases[0], Metric::HitRate), 1.0),
            Err(error) => assert_has(&error.to_string(), "nested too deep"),
        }
    }
}
