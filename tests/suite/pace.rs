//! Large scripts keep their exact figures, and runs play as many fights as they need.

use tohit::{Engine, MemoryLoader, Metric, Overrides, Results, RunOptions, Scenario};

use crate::common::*;

fn scenario(script: &str, text: &str, overrides: &Overrides) -> Scenario {
    let files = MemoryLoader::default().with("s.toml", text).with("r.rhai", script);
    Scenario::load_from(&files, "s.toml", overrides).unwrap()
}

fn on_threads(scenario: &Scenario, threads: usize) -> Results {
    let mut options = RunOptions::default();
    options.threads = Some(threads);
    scenario.run(&options).unwrap()
}

#[test]
fn copies_lucks_and_cases_share_the_odds_of_the_stats_that_were_read() {
    let script = r#"fn attack(a, b) { if roll(d(100)) + a.aim >= roll(d(100)) { "hit" } else { "miss" } }"#;
    let text = "fights = 10\n[[matchup]]\nrules = 'r.rhai'\nluck = ['independent', 'entropy']\nattacker.count = 100\n\
        sweep = { attacker.aim = [0, 1], attacker.spare = [1, 2] }";
    let [one, several] = [1, 3].map(|threads| on_threads(&scenario(script, text, &Overrides::default()), threads));
    for (case, rate) in one.cases.iter().zip([0.505, 0.5149].into_iter().flat_map(|rate| [rate; 4])) {
        assert_close(exact(case, Metric::HitRate), rate, 1e-12);
        assert_eq!(case.notes, ["The script never read attacker.spare; is it misspelt?"]);
    }
    assert!(one.csv(tohit::TableKind::Summary) == several.csv(tohit::TableKind::Summary));
}

#[test]
fn a_case_on_real_dice_plays_what_fits_unless_fights_are_given() {
    // A loop with no end, and no chance of ending that an explorer could wait for.
    let script = r#"fn attack(a, b) { let n = 0; while n < 1100 && chance(0.999) { n += 1; } "hit" }"#;
    let cancelled = |fights: &str| {
        let desk = Desk::with(&format!("{fights}[[matchup]]\nrules = 'r.rhai'")).and("r.rhai", script);
        let mut run =
            desk.command("run s.toml --threads 1 --out -").stderr(std::process::Stdio::piped()).spawn().unwrap();
        let first =
            std::io::BufRead::lines(std::io::BufReader::new(run.stderr.take().unwrap())).next().unwrap().unwrap();
        run.kill().and_then(|()| run.wait()).unwrap();
        first
    };
    assert_eq!(run(&format!("attacks = 1\n{QUARTER}"), Engine::Auto).cases[0].fights, 100_000);
    assert_has(&cancelled(""), "seconds. Played on real dice");
    assert_has(&cancelled("fights = 100_000\n"), "hours. Played on real dice");
}

#[test]
fn precision_plays_until_the_interval_is_narrow_enough() {
    let text = "attacks = 10\n[[matchup]]\nrules = 'flat'\nluck = ['independent', 'entropy']\nattacker = { hit_chance = 0.3, damage = 'd6' }";
    let mut overrides = Overrides::default();
    overrides.precision = Some(0.002);
    let [one, several] = [1, 3].map(|threads| on_threads(&scenario("", text, &overrides), threads));
    assert!(one.csv(tohit::TableKind::Summary) == several.csv(tohit::TableKind::Summary));
    let interval = one.cases[0].hit_rate_interval.unwrap();
    assert!(
        interval.high - interval.low <= 0.004
            && one.cases[0].fights < 40_000
            && one.cases[1].fights < one.cases[0].fights
    );

    // A fight's damage has a mean of 10.5 and a deviation of 5.9, so 1% takes 12,000 fights.
    (overrides.precision, overrides.show) = (Some(0.01), vec!["mean_damage".into()]);
    assert!((11_000..20_000).contains(&play(Ok(scenario("", text, &overrides)), Engine::Auto).cases[0].fights));
    overrides.fights = Some(1_500);
    assert_has(
        &play(Ok(scenario("", text, &overrides)), Engine::Auto).cases[0].notes[0],
        "not within 1% after the most fights, 1,500",
    );
}

#[test]
fn a_precision_that_cannot_be_had_is_refused() {
    let desk = Desk::with(QUARTER);
    assert_has(&desk.tohit("run s.toml --precision 0").exits(2).err, "from the limit of 0.001%");
    assert_has(&desk.tohit("run s.toml --precision 1% --show max_hit_streak").exits(2).err, "has no interval");
}

#[test]
fn precision_waits_for_a_rare_large_blow_and_for_a_duels_winner() {
    let mut overrides = Overrides::default();
    overrides.precision = Some(0.01);
    let duel = "[[matchup]]\nrules = 'flat'\nduel = 'coin'\nattacker = { hit_chance = 0.5, damage = 1, health = 3 }\n\
                defender = { hit_chance = 0.5, damage = 1, health = 3 }";
    let interval = play(Ok(scenario("", duel, &overrides)), Engine::Auto).cases[0].win_chance_interval.unwrap();
    assert!(interval.high - interval.low <= 0.02);

    // The mean is 2 and the deviation 316, so 50% takes 380,000 fights. The first 1,000 show no spread at all.
    (overrides.precision, overrides.show) = (Some(0.5), vec!["mean_damage".into()]);
    let script = "fn attack(a, d) { deal(if chance(0.00001) { 100001 } else { 1 }); \"hit\" }";
    let rare = scenario(script, "attacks = 1\n[[matchup]]\nrules = 'r.rhai'", &overrides);
    assert!(play(Ok(rare), Engine::Auto).cases[0].fights >= 380_000);
}
