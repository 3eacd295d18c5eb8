//! Charts do not mislead: what a legend names can be seen, and what cannot be seen is said.

use std::collections::BTreeMap;
use std::fs;

use resvg::usvg::roxmltree::{Document, Node};
use tohit::{ChartStyle, Drawing, Engine, Overrides, Scenario};

use crate::common::*;

const PACK: &str = "fights = 100\nattacks = 24\n[[matchup]]\nrules = 'flat'\n\
    luck = ['independent', 'entropy', 'entropy(reset_every=6)']\n\
    attacker = [{ name = 'rat', hit_chance = 0.2, count = 2 }, { name = 'boss', hit_chance = 0.8 }]";
const BLUE: &str = "#0072B2";
const VERMILION: &str = "#D55E00";

fn example(name: &str, style: ChartStyle) -> Vec<Drawing> {
    let mut overrides = Overrides::default();
    (overrides.fights, overrides.style) = (Some(100), Some(style));
    play(Scenario::load(project("scenarios").join(name), &overrides), Engine::Auto).report().unwrap().charts
}

fn named(charts: &[Drawing], name: &str) -> Drawing {
    charts.iter().find(|chart| chart.name == name).unwrap().clone()
}

fn chart(scenario: &str, name: &str) -> Drawing {
    named(&run(scenario, Engine::Auto).report().unwrap().charts, name)
}

fn numbers(node: Node<'_, '_>, attribute: &str) -> Vec<f64> {
    node.attribute(attribute).unwrap().split([' ', ',']).filter_map(|part| part.parse().ok()).collect()
}

/// All its words, wherever they stand.
fn words(drawing: &Drawing) -> String {
    let svg = Document::parse(&drawing.svg).unwrap();
    let texts = svg.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
    Vec::from_iter(texts.chain(drawing.caption.as_deref())).join(" ")
}

/// What is drawn for each series, in the order of drawing.
fn shapes<'a>(svg: &'a Document<'a>) -> Vec<(&'a str, Node<'a, 'a>)> {
    let series = |node: Node<'a, 'a>| node.ancestors().find_map(|group| group.attribute("data-series"));
    let shapes = svg.descendants().filter(|node| node.is_element() && !node.has_tag_name("g"));
    shapes.filter_map(|node| Some((series(node)?, node))).collect()
}

/// A marker's centre, and the radius of a circle of its area.
fn disc(node: Node<'_, '_>) -> Option<(f64, f64, f64)> {
    match node.tag_name().name() {
        _ if node.attribute("fill") == Some("#FFFFFF") => None,
        "circle" => Some((numbers(node, "cx")[0], numbers(node, "cy")[0], numbers(node, "r")[0])),
        "polygon" => {
            let corners = numbers(node, "points").as_chunks::<2>().0.to_vec();
            let mean = |axis: usize| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64;
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let area = sides.map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum::<f64>().abs() / 2.0;
            Some((mean(0), mean(1), (area / std::f64::consts::PI).sqrt()))
        }
        _ => None,
    }
}

/// Holds one chart to its legend, and counts its entries and its pairs of curves that coincide.
fn check(place: &str, drawing: &Drawing) -> (usize, usize) {
    let svg = Document::parse(&drawing.svg).unwrap();
    let (shapes, words) = (shapes(&svg), words(drawing));
    let discs = Vec::from_iter(shapes.iter().filter_map(|(series, node)| Some((*series, disc(*node)?))));
    let is_hidden = |at: usize| {
        let (own, (x, y, radius)) = discs[at];
        discs[at..]
            .iter()
            .any(|&(series, over)| series != own && (over.0 - x).hypot(over.1 - y) + radius < over.2 + 4.0)
    };
    let entries = Vec::from_iter(svg.descendants().filter_map(|node| node.attribute("data-entry")));
    for entry in &entries {
        let has_area = shapes.iter().any(|(series, node)| series == entry && node.has_tag_name("path"));
        let has_marker = (0..discs.len()).any(|at| discs[at].0 == *entry && !is_hidden(at));
        assert!(has_area || has_marker, "{place}: series {entry} cannot be seen");
    }
    let mut lines = BTreeMap::<&str, String>::new();
    for (series, node) in shapes.iter().filter(|(_, node)| node.attribute("stroke-width") == Some("18")) {
        *lines.entry(series).or_default() += node.attribute("points").unwrap();
    }
    let twins = lines.iter().filter(|(series, line)| lines.iter().any(|other| other.0 < *series && other.1 == *line));
    let twins = twins.count();
    assert!(twins == 0 || words.contains("coincide"), "{place}: curves coincide, and nothing says so");
    (entries.len(), twins)
}

#[test]
fn in_every_example_each_series_is_seen_and_curves_that_coincide_are_said_to() {
    let files =
        fs::read_dir(project("scenarios")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let (mut entries, mut twins) = (0, 0);
    for file in files.filter(|file| file.ends_with(".toml")) {
        for chart in [ChartStyle::Screen, ChartStyle::Paper].into_iter().flat_map(|style| example(&file, style)) {
            let found = check(&format!("{file}, {}", chart.name), &chart);
            (entries, twins) = (entries + found.0, twins + found.1);
        }
    }
    assert!(entries > 500 && twins > 10, "only {entries} entries and {twins} twins were found");
}

#[test]
fn equal_curves_mark_the_same_points() {
    let timeline = chart(PACK, "timeline");
    assert_has(&words(&timeline), "All 3 curves coincide.");
    let svg = Document::parse(&timeline.svg).unwrap();
    let places = |wanted: &str| {
        let own = shapes(&svg).into_iter().filter(|(series, _)| *series == wanted);
        Vec::from_iter(own.filter_map(|(_, node)| disc(node)).map(|(x, ..)| x))
    };
    assert_eq!(places("0").len(), 24);
    for other in ["1", "2"].map(places) {
        assert_eq!(other.len(), 24);
        other.into_iter().zip(places("0")).for_each(|(x, first)| assert_close(x, first, 1.0));
    }
}

#[test]
fn sample_fights_show_who_attacked_and_where_entropy_was_reset() {
    let scenario = format!("{PACK}\n[[chart]]\ndefault = 'sample-fights'");
    let report = run(&scenario, Engine::Auto).report().unwrap();
    for part in ["rat 1 rat 2 boss", "An upright line marks a reset of entropy."] {
        assert_has(&words(&report.charts[0]), part);
    }
    let first_fight = report.html.split("\\n").filter_map(|row| row.strip_prefix("entropy(reset_every=6),1,"));
    let resets =
        Vec::from_iter(first_fight.take(24).filter(|row| row.ends_with("yes")).map(|row| row.split_once(",rat 1,")));
    assert_eq!(Vec::from_iter(resets.into_iter().map(|row| row.unwrap().0)), ["7", "13", "19"]);
}

#[test]
fn chances_that_hardly_differ_get_colours_that_hardly_differ() {
    let cells = |chances: &str| {
        let scenario = format!(
            "fights = 10\n[[matchup]]\nrules = 'flat'\nsweep = {{ attacker.hit_chance = {chances}, attacks = [1, 2] }}"
        );
        let heatmap = chart(&scenario, "sweep-hit-rate");
        let svg = Document::parse(&heatmap.svg).unwrap();
        Vec::from_iter(
            shapes(&svg)
                .into_iter()
                .map(|(_, cell)| u8::from_str_radix(&cell.attribute("fill").unwrap()[3..5], 16).unwrap()),
        )
    };
    let green_span = |greens: Vec<u8>| greens.iter().max().unwrap() - greens.iter().min().unwrap();
    assert!(green_span(cells("['99.2%', '100%']")) < 10);
    assert!(green_span(cells("['20%', '100%']")) > 200);
}

#[test]
fn a_luck_keeps_its_look_among_matchups() {
    let colour = |file: &str, name: &str| {
        let chart = named(&example(file, ChartStyle::Screen), "streak-chance");
        let svg = Document::parse(&chart.svg).unwrap();
        let entry = svg.descendants().find(|node| node.has_tag_name("text") && node.text() == Some(name)).unwrap();
        entry.parent().unwrap().descendants().find_map(|node| node.attribute("stroke")).unwrap().to_owned()
    };
    assert_eq!(colour("five-games.toml", "Path of Exile · entropy"), VERMILION);
    assert_eq!(colour("five-games.toml", "Crawl · independent"), BLUE);
    assert_eq!(colour("poe.toml", "One monster · entropy"), VERMILION);
}

/// How far down the sheet a text stands.
fn height_of(drawing: &Drawing, text: &str) -> f64 {
    let svg = Document::parse(&drawing.svg).unwrap();
    let is_row_label = |node: &Node<'_, '_>| node.text() == Some(text) && node.attribute("text-anchor") == Some("end");
    numbers(svg.descendants().find(is_row_label).unwrap(), "y")[0]
}

const UNITS: &str = "[{ name = 'Orc', hit_chance = 0.9, damage = 2, health = 5 }, \
                      { name = 'Old monk', hit_chance = 0.2, damage = 1, health = 4 }]";

fn tournament(units: &str, more: &str) -> tohit::Report {
    let sweep = format!("sweep.attacker = {units}\nsweep.defender = {units}");
    run(&format!("[[matchup]]\nrules = 'flat'\nduel = true\n{sweep}\n{more}"), Engine::Exact).report().unwrap()
}

#[test]
fn every_panel_axis_and_colour_bar_says_whose_figure_it_is() {
    let lines = &tournament(UNITS, "sweep.'attacker.crit_chance' = [0, 0.1, 0.2]").charts[0];
    for part in ["Attacker Orc Old monk", "Attacker's win chance", "defender Orc", "defender Old monk"] {
        assert_has(&words(lines), part);
    }
    let cells = &tournament(UNITS, "sweep.'attacker.crit_chance' = [0, 0.1]").charts[0];
    assert_has(&words(cells), "Attacker's win chance");
    assert_has(&words(&named(&tournament(UNITS, "").charts, "duel")), "attacker Orc · defender Old monk");
}

#[test]
fn a_heatmap_lists_names_from_the_top_and_gives_its_cells_the_same_decimals() {
    let wins = &tournament(UNITS, "").charts[0];
    assert!(height_of(wins, "Orc") < height_of(wins, "Old monk"));
    let rates = chart(
        "fights = 10\n[[matchup]]\nrules = 'flat'\nsweep = { attacker.hit_chance = [0.955, 0.997], attacks = [1, 2] }",
        "sweep-hit-rate",
    );
    assert_has(&words(&rates), "95.5% 99.7% 95.5% 99.7%");
    assert!(height_of(&rates, "2") < height_of(&rates, "1"));
}

#[test]
fn a_heatmap_of_autocorrelations_is_palest_at_zero() {
    let scenario = "fights = 10\n[[matchup]]\nrules = 'flat'\nluck = ['independent', 'entropy']\n\
        sweep.attacker.hit_chance = [0.2, 0.5]\n\
        [[chart]]\nkind = 'heatmap'\nx = 'attacker.hit_chance'\nseries = 'luck'\ny = 'autocorrelation(1)'";
    let cells = run(scenario, Engine::Exact).report().unwrap().charts.remove(0);
    let svg = Document::parse(&cells.svg).unwrap();
    let tiles = svg.descendants().filter(|node| node.has_tag_name("path"));
    let fills = Vec::from_iter(tiles.filter_map(|node| node.attribute("fill")).filter(|fill| *fill != "none"));
    // The cells come last. Independent dice are one tile, and entropy has -0.25 and -1.
    let [independent, _, alternating] = fills.last_chunk().unwrap();
    assert_eq!([*independent, *alternating], ["#F7F5F2", "#B34700"]);
}

#[test]
fn a_tournament_of_many_leads_with_its_heatmap() {
    let unit = |n: u32| format!("{{ name = 'Orc {n}', hit_chance = 1, damage = {n}, health = 3 }}");
    let report = tournament(&format!("[{}]", Vec::from_iter((1..=22).map(unit)).join(",")), "");
    assert!(report.html.split_once("data-name=").unwrap().1.starts_with("\"sweep-win-chance\""));
    // As much as a laptop has beside the findings.
    assert!(report.charts[0].width < 880.0, "{}", report.charts[0].width);
}

#[test]
fn a_few_weapons_along_a_sweep_are_lines_and_many_are_a_heatmap() {
    let lines = |weapons: u32| {
        let weapons = Vec::from_iter((1..=weapons).map(|n| format!("{{ name = 'Axe {n}', damage = {} }}", n + 3)));
        let sweep = format!("sweep.attacker = [{}]\nsweep.'defender.soak' = [0, 1, 2]", weapons.join(","));
        let damage = chart(&format!("{QUARTER}{sweep}"), "sweep-damage");
        check("weapons", &damage).0
    };
    assert_eq!([2, 6, 7].map(lines), [2, 6, 0]);
}

#[test]
fn a_log_axis_has_no_decade_below_its_figures() {
    // At 90%, nearly every fight has a miss, and none has two in a row. At 10%, entropy's hits always stand alone.
    for (luck, chances, metric) in [("prd", "[0.3, 0.9]", "miss"), ("entropy", "[0.1, 0.2]", "hit")] {
        let scenario = format!(
            "fights = 10\n[[matchup]]\nrules = 'flat'\nluck = '{luck}'\nsweep.attacker.hit_chance = {chances}\n\
             [[chart]]\nx = 'attacker.hit_chance'\ny = 'mean_longest_{metric}_streak'\nlog = true"
        );
        let words = words(&chart(&scenario, "chart-1"));
        assert!(words.contains(" 1 2 ") && !words.contains("0.1"), "{words}");
    }
}

#[test]
fn a_legend_keeps_names_whole_that_only_start_alike() {
    assert_has(&words(&named(&example("balance.toml", ChartStyle::Screen), "streak-chance")), "The first boss attacks");
}

#[test]
fn a_papers_legend_stands_clear_of_the_plot() {
    let figure = named(&example("entropy.toml", ChartStyle::Paper), "streak-chance");
    let svg = Document::parse(&figure.svg).unwrap();
    let key = svg.descendants().find(|node| node.attribute("data-entry") == Some("1")).unwrap();
    assert!(key.descendants().find_map(disc).unwrap().1 < height_of(&figure, "100%"));
}

#[test]
fn the_table_says_why_a_cell_is_empty_and_what_a_luck_is() {
    let page = run(
        "fights = 10\n[[matchup]]\nrules = 'flat'\nluck = 'bag'\nattacker.hit_chance = 0\n\
         [[matchup]]\nrules = 'flat'\nattacker = { hit_chance = 0.5, damage = 1 }\ndefender.health = 2",
        Engine::Auto,
    );
    let page = page.report().unwrap().html;
    for part in ["<small>no hits</small>", "This figure needs “health”", "data-why=\"a shuffled deck"] {
        assert_has(&page, part);
    }
    assert!(!page.contains("<td></td>"));
    assert_has(&page, "First save this file in one folder.");
}
