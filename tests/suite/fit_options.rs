//! Fitting lucks whose options are free, whole families, and tallies.

use tohit::{Fit, FitOptions, FitTable, LuckFit, MemoryLoader};

use crate::common::*;
use crate::fit::{chance_of_log, fit, played, shown};

/// The mean likelihood of the first luck, from its weight against plain dice, which are the second.
fn evidence(fit: &Fit) -> f64 {
    fit.lucks[0].weight / fit.lucks[1].weight * chance_of_log(&fit.lucks[1])
}

fn likeliest(lucks: &[LuckFit]) -> &LuckFit {
    lucks.iter().max_by(|a, b| chance_of_log(a).total_cmp(&chance_of_log(b))).unwrap()
}

#[test]
fn a_range_is_the_mean_of_its_values() {
    let log = played("pity(bonus=30%, after=3)", 0.2, 150, 1);
    for spelling in ["pity(bonus=30%, after=#)", "limit.rhai(after=#, gain=0.4)"] {
        let each = Vec::from_iter((1..=6).map(|value| spelling.replace('#', &value.to_string())));
        let each = fit(&log, &each.join(","), shown("20%")).lucks;
        let free = fit(&log, &(spelling.replace('#', "1..6") + ",independent"), shown("20%"));
        let mean = each.iter().map(chance_of_log).sum::<f64>() / each.len() as f64;
        assert_close(evidence(&free) / mean, 1.0, 1e-9);
        assert_eq!(free.lucks[0].options.as_ref(), Some(&likeliest(&each).luck));
        assert_eq!(free.lucks[0].log_likelihood, likeliest(&each).log_likelihood);
    }
}

#[test]
fn the_search_comes_near_the_sum_over_every_option_and_chance() {
    let log = played("pity(bonus=15%, after=4)", 0.1, 300, 1);
    let waits = Vec::from_iter(log.split('H').map(str::len));
    let likelihood = |chance: f64, bonus: f64, after: usize| -> f64 {
        let odds = |misses: usize| (chance + bonus * (misses + 1).saturating_sub(after) as f64).min(1.0);
        let misses = waits.iter().flat_map(|wait| 0..*wait).map(|misses| 1.0 - odds(misses));
        misses.chain(waits[..waits.len() - 1].iter().map(|wait| odds(*wait))).product()
    };
    // The bonus has steps of 1%, and the chance is summed in steps of a half.
    let members = (0..=50).flat_map(|bonus| (1..=40).map(move |after| (f64::from(bonus) / 100.0, after)));
    let all = members.flat_map(|(bonus, after)| (0..60).map(move |at| ((f64::from(at) + 0.5) / 200.0, bonus, after)));
    let all = Vec::from_iter(all.map(|(chance, bonus, after)| likelihood(chance, bonus, after)));
    let (hits, misses) = (waits.len() - 1, log.len() + 1 - waits.len());
    let dice = (1..=hits).map(|hit| hit as f64 / (misses + hit) as f64).product::<f64>() / (log.len() + 1) as f64;

    let found = fit(&log, "pity(bonus=0%..50%, after=1..40),independent", |_| ());
    let expected = all.iter().sum::<f64>() / (51.0 * 40.0 * 200.0) / dice;
    // The manual promises a quarter.
    assert_close((found.lucks[0].weight / found.lucks[1].weight / expected).ln(), 0.0, 1.25f64.ln());
    assert_close(found.lucks[0].log_likelihood.unwrap(), all.into_iter().fold(0.0, f64::max).ln(), 0.1);
}

#[test]
fn the_likeliest_options_work_as_a_luck_and_the_name_stays() {
    let log = played("bag(size=12)", 0.25, 144, 1);
    let found = fit(&log, "bag(size=?),limit.rhai(after=?, gain=0.0..1.0),prd(steady=?),entropy", shown("25%"));
    let labels = Vec::from_iter(found.lucks.iter().map(|luck| &*luck.luck));
    assert_eq!(labels, ["bag(size=?)", "limit.rhai(after=?, gain=0.0..1.0)", "prd(steady=?)", "entropy"]);
    assert_eq!(found.best().unwrap().options.as_deref(), Some("bag(size=12)"));
    for luck in found.lucks.iter().filter(|luck| luck.impossible_at.is_none()) {
        let again = fit(&log, luck.options.as_deref().unwrap(), shown("25%"));
        assert_eq!(again.lucks[0].log_likelihood, luck.log_likelihood);
    }
    assert_has(&String::from_utf8(found.csv(FitTable::Fit)).unwrap(), ",weight,options\n");
}

#[test]
fn a_verdict_says_which_options_are_ruled_out() {
    let log = "M".repeat(12) + "HMMHMMMMHH";
    let verdict = |lucks: &str| fit(&log, lucks, shown("25%")).verdict().join(" ");
    let given = verdict("independent,pity,bag(size=4..6)");
    assert_has(&given, "Pity with bonus=10%, after=1 and start=0 is ruled out by attack 9.");
    assert_has(&given, "A bag with size from 4 to 6 is ruled out by attack 6.");
    assert_has(&given, "Only the options that --luck gives");
    let families = verdict("");
    assert_has(&families, "A streakbreaker with misses from 1 to 11 is ruled out.");
    assert_has(&families, "PRD with any options is ruled out by attack 12.");
    assert!(!families.contains("Pity with") && !families.contains("--luck"), "{families}");
}

#[test]
fn plain_dice_are_named_with_the_families_that_can_pass_for_them() {
    let verdict = fit(&played("independent", 0.7, 300, 1), "", shown("70%")).verdict();
    assert_has(
        &verdict[0],
        "The best fit is independent rolls, but this log cannot tell that from pity, a streakbreaker",
    );
}

#[test]
fn a_luck_that_is_behind_only_by_the_price_of_its_options_is_not_dismissed() {
    let pulls = String::from_iter([14, 78, 77, 79].map(|wait| "M".repeat(wait - 1) + "H"));
    let fit = fit(&pulls, "entropy,pity(bonus=?, after=?)", |_| ());
    assert!(fit.lucks[0].weight > 20.0 * fit.lucks[1].weight);
    assert_has(&fit.verdict()[0], "too short to tell entropy and pity(bonus=?, after=?) apart");
}

#[test]
fn a_peak_beside_impossible_options_is_weighed() {
    // The last wait is impossible with a bonus that is only a little steeper than the likeliest.
    let log = played("pity(bonus=15%, after=3)", 0.2, 1_000, 1) + "HMMMMMMMMH";
    let [wide, narrow] = ["bonus=?, after=?", "bonus=10%..16%, after=2..4"]
        .map(|options| fit(&log, &format!("pity({options})"), |_| ()).lucks[0].chance_interval.unwrap());
    assert_close(wide.low, narrow.low, 0.015);
}

#[test]
fn soft_pity_is_found_in_thirty_histories_of_pulls() {
    let rows = (0..30).flat_map(|player| {
        let pulls = played("pity(bonus=6%, after=73, cap=90)", 0.006, 160, player).into_bytes().into_iter().enumerate();
        pulls.rev().map(move |(pull, it)| format!("{player},{pull},{}\n", if it == b'H' { 5 } else { 3 }))
    });
    let table = "player,time,rarity\n".to_owned() + String::from_iter(rows).as_str();
    let fit = fit(&table, "pity(bonus=?, after=?),independent", |it| it.hit = Some("5".into()));
    let pity = fit.best().unwrap();
    let after: u32 = pity.options.as_ref().unwrap().split("after=").nth(1).unwrap()[..2].parse().unwrap();
    // Some thirty waits end by soft pity, with a spread of two pulls.
    assert!(pity.weight > 0.999 && (71..=75).contains(&after) && !fit.fits_badly, "{pity:?}");
    let interval = pity.chance_interval.unwrap();
    assert!(interval.low > 0.002 && interval.high < 0.013, "{interval:?}");
}

fn tally(tally: &str, lucks: &str, chance: &str, midway: bool) -> Fit {
    let mut options = FitOptions::default();
    (options.luck, options.chance, options.midway) = (vec![lucks.to_owned()], Some(chance.to_owned()), midway);
    Fit::of_tally(&MemoryLoader::default(), tally, &options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_tally_has_the_chance_of_all_logs_with_its_hits() {
    let lucks = "independent,prd,pity(after=2, cap=4),streakbreaker(misses=1),bag(size=4),entropy(steps=5)";
    for midway in [false, true] {
        let log =
            |bits: u32| fit(&format!("{bits:05b}"), lucks, |it| (it.chance, it.midway) = (Some("30%".into()), midway));
        let logs = Vec::from_iter((0..32).map(|bits| (u32::count_ones(bits), log(bits))));
        for hits in 0..=5 {
            for (at, luck) in tally(&format!("{hits}/5"), lucks, "30%", midway).lucks.iter().enumerate() {
                let same = logs.iter().filter(|(own, _)| *own == hits);
                let sum: f64 = same.map(|(_, fit)| chance_of_log(&fit.lucks[at])).sum();
                assert_close(chance_of_log(luck), sum, 1e-13);
                assert_eq!(luck.impossible_at.is_some(), sum == 0.0);
            }
        }
    }
}

#[test]
fn a_long_tally_has_the_chance_that_its_tails_leave() {
    for hits in [8, 12, 40] {
        let luck = tally(&format!("{hits}/600"), "pity(bonus=6%, after=73, cap=90)", "0.6%", false).lucks.remove(0);
        let beyond =
            tally(&format!("{}/600", hits + 1), "pity(bonus=6%, after=73, cap=90)", "0.6%", false).lucks.remove(0);
        let expected = luck.surprises[0].at_least.unwrap() - beyond.surprises[0].at_least.unwrap();
        assert_close(chance_of_log(&luck) / expected, 1.0, 1e-9);
    }
}

#[test]
fn a_tally_says_that_it_has_no_order() {
    let workspace = Workspace::new();
    let ran = workspace.tohit("fit --tally 178/200 --chance 95% --luck independent,entropy --out out").exits(0);
    for part in ["None of these lucks fits well", "judged by its number of hits alone", "reset_chance=0% is ruled out."]
    {
        assert_has(&ran.out.replace('\n', " "), part);
    }
    assert_eq!(column(&rows(&workspace.read("out/surprise.csv")), "measure"), ["hits"; 2]);
    assert_has(&workspace.read("out/run.json"), "tohit fit --tally 178/200");
    assert_has(&workspace.tohit("fit --tally 178/200").exits(0).out, "the chance is about 89.0%");
    for (flags, message) in [("200/178", "cannot be 200 hits"), ("89%", "hits/attacks"), ("1/2 --hit 5", "has none")] {
        assert_has(&workspace.tohit(&format!("fit --tally {flags}")).exits(2).err, message);
    }
}

#[test]
fn a_list_of_attacks_is_a_log() {
    let (mut options, files) = (FitOptions::default(), MemoryLoader::default());
    (options.luck, options.chance) = (vec!["streakbreaker(misses=2)".into()], Some("25%".into()));
    let fit = Fit::of_attacks(&files, &[false, false, true, true], &options).unwrap();
    assert_close(chance_of_log(&fit.lucks[0]), 0.75 * 0.75 * 0.25, 1e-15);
    assert!(Fit::of_attacks(&files, &[], &options).unwrap_err().is_bad_input());
}
