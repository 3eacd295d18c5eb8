//! Which luck made a log.

use tohit::{Fit, FitOptions, LuckFit, MemoryLoader, Metric, Overrides, Scenario};

use crate::common::*;

/// A luck that settles for good on one of two chances, after a first check that always passes.
const MOODS: &str = "fn start() { 0.0 }
    fn check(p, options) {
        if this > 0.0 { return chance(this); }
        this = if chance(0.25) { 0.9 } else { 0.2 };
        true
    }";

/// Pity that adds its bonus once.
const LIMIT: &str = "fn start() { 0 }
    fn check(p, options) {
        let passed = chance(if this >= options.after { min(p + options.gain, 1.0) } else { p });
        this = if passed { 0 } else { min(this + 1, options.after) };
        passed
    }";

#[track_caller]
pub fn fit(log: &str, lucks: &str, change: impl FnOnce(&mut FitOptions)) -> Fit {
    let mut options = FitOptions::default();
    options.luck.extend((!lucks.is_empty()).then(|| lucks.to_owned()));
    change(&mut options);
    let files = MemoryLoader::default().with("log.txt", log).with("moods.rhai", MOODS).with("limit.rhai", LIMIT);
    Fit::load_from(&files, "log.txt", &options).unwrap_or_else(|error| panic!("{error}"))
}

pub fn shown(chance: &str) -> impl Fn(&mut FitOptions) {
    move |options| options.chance = Some(chance.to_owned())
}

pub fn chance_of_log(luck: &LuckFit) -> f64 {
    luck.log_likelihood.map_or(0.0, f64::exp)
}

/// One fight on real dice.
pub fn played(luck: &str, chance: f64, attacks: usize, seed: u64) -> String {
    let text = format!("seed = {seed}\n[[matchup]]\nrules = 'flat'\nluck = '{luck}'\nattacker.hit_chance = {chance}");
    let mut trace = Scenario::parse(&text, &Overrides::default()).unwrap().trace(1).unwrap();
    (0..attacks).map(|_| if trace.attack().outcome.unwrap().lands() { 'H' } else { 'M' }).collect()
}

#[test]
fn likelihoods_are_those_worked_out_by_hand() {
    let fit = fit("MMMHMH", "independent,entropy,bag(size=4),streakbreaker", shown("25%"));
    let chances = [0.75f64.powi(4) * 0.25 * 0.25, 0.0, 0.25 * 0.25, 0.75f64.powi(4) * 0.25];
    for (luck, chance) in fit.lucks.iter().zip(chances) {
        assert_close(chance_of_log(luck), chance, 1e-14);
        assert_close(luck.weight, chance / chances.iter().sum::<f64>(), 1e-12);
    }
    assert_eq!(fit.lucks[1].impossible_at, Some(6));
    assert_has(&fit.verdict().concat(), "Entropy with steps=100 and reset_chance=0% is ruled out by attack 6.");
}

#[test]
fn surprises_are_sums_over_every_log_of_the_same_shape() {
    let lucks = "entropy(steps=5, reset_chance=20%),prd(cap=3),bag(size=3),moods.rhai";
    for midway in [false, true] {
        let log = |bits: u32| format!("{:03b}\n\n{:02b}", bits >> 2, bits & 3);
        let fit =
            |bits| fit(&log(bits), lucks, |options| (options.chance, options.midway) = (Some("45%".into()), midway));
        let all = Vec::from_iter((0..32).map(fit));
        for (one, luck, measure) in all.iter().flat_map(|one| (0..12).map(move |at| (one, at / 3, at % 3))) {
            let (surprise, others) = (one.lucks[luck].surprises[measure], all.iter().map(|other| &other.lucks[luck]));
            let sum = |counts: fn(&u64, &u64) -> bool| -> f64 {
                let counted = others.clone().filter(|it| counts(&it.surprises[measure].observed, &surprise.observed));
                counted.map(chance_of_log).sum()
            };
            assert_close(surprise.at_most.unwrap(), sum(u64::le), 1e-11);
            assert_close(surprise.at_least.unwrap(), sum(u64::ge), 1e-11);
        }
    }
}

#[test]
fn a_surprise_is_the_solvers_figure() {
    let log = "MMMMMMH".to_owned() + "MMH".repeat(31).as_str();
    let [.., misses] = fit(&log, "prd", shown("25%")).lucks[0].surprises;
    let case = solve("rules = 'flat'\nluck = 'prd'\nattacker.hit_chance = 0.25").remove(0);
    assert_close(misses.at_least.unwrap(), exact(&case, Metric::MissStreakChance(6)), 1e-10);
}

#[test]
fn midway_starts_where_endless_play_spends_its_time() {
    let midway = |log: &str, luck: &str| {
        fit(log, luck, |options| (options.chance, options.midway) = (Some("25%".into()), true)).lucks.remove(0)
    };
    let steady = fit("MHMMMH", "prd(steady=true)", shown("25%")).lucks.remove(0);
    assert_close(chance_of_log(&midway("MHMMMH", "prd")), chance_of_log(&steady), 1e-14);
    // Two hits meet only across a refill, which one of four places is just before.
    assert_close(chance_of_log(&midway("HH", "bag(size=4)")), 0.25 * 0.25 * 0.25, 1e-14);
    assert_close(chance_of_log(&midway("HH", "moods.rhai")), 0.25 * 0.81 + 0.75 * 0.04, 1e-14);
    assert_eq!(midway("M\n\nM", "moods.rhai").impossible_at, Some(2));
}

#[test]
fn a_state_that_starts_badly_is_not_lost() {
    // The first part is 2,000 slips for the state that explains the rest, and the rest 2,002 for the other.
    let log = "HM".repeat(1_000) + "MH".repeat(1_001).as_str();
    let fit = fit(&log, "entropy(steps=2)", |it| (it.chance, it.errors) = (Some("50%".into()), Some("1%".into())));
    let (right, wrong) = (0.99f64.ln(), 0.01f64.ln());
    let expected = 2_000.0 * (right + wrong) + (0.5 * (0.99f64.powi(2) + 0.01f64.powi(2))).ln();
    assert_close(fit.lucks[0].log_likelihood.unwrap(), expected, 1e-7);
}

#[test]
fn an_unknown_chance_is_paid_for() {
    // Over all chances alike, plain dice give h hits and m misses with chance h! m! / (h + m + 1)!. A streakbreaker
    // gives the hit after three misses for free: 6! 4! / 11! against 5! 4! / 10!.
    let fit = fit("HHMMMHHMHH", "independent,streakbreaker", |_| ());
    assert_close(fit.lucks[0].weight / fit.lucks[1].weight, 6.0 / 11.0, 1e-3);
    assert_eq!(fit.lucks[0].chance, Some(0.6));
    assert_close(fit.lucks[1].chance.unwrap(), 5.0 / 9.0, 1e-4);
    // The quantiles of Beta(7, 5).
    let interval = fit.lucks[0].chance_interval.unwrap();
    assert_close(interval.low, 0.3079, 2e-3);
    assert_close(interval.high, 0.8325, 2e-3);
    assert_has(&fit.verdict()[0], "too short to tell");
}

#[test]
fn a_spike_between_round_chances_is_found() {
    let fit = fit(&played("entropy(steps=400)", 0.3725, 600, 1), "independent,entropy(steps=400)", |_| ());
    assert_close(fit.best().unwrap().chance.unwrap(), 0.3725, 1.0 / 600.0);
    assert_eq!(&*fit.best().unwrap().luck, "entropy(steps=400)");
}

#[test]
fn the_verdict_owns_up_to_twins_and_to_bad_fits() {
    let log = played("independent", 0.5, 200, 1);
    assert_has(&fit(&log, "independent,true_hit", |_| ()).verdict()[0], "no log can tell them apart");
    assert_has(&fit("HMMMH", "streakbreaker,pity(bonus=0, cap=4)", shown("50%")).verdict()[0], "exactly as well");
    assert!(!fit(&log, "independent,prd", shown("50%")).fits_badly);
    assert_has(&fit(&log, "independent", shown("75%")).verdict()[0], "may not be the real one");
    // Its hits and its longest streaks are all ordinary.
    let pattern = "HHHHHHHMMMMMMM".repeat(15);
    assert_has(&fit(&pattern, "independent", shown("50%")).verdict()[0], "a pattern that it does not explain");
    assert_has(&fit("HHMM", "entropy", |_| ()).verdict()[0], "None of these lucks could");
}

#[test]
fn a_surprise_that_costs_too_much_is_simulated_and_says_so() {
    let fit = fit(&"HM".repeat(2_500), "prd(steady=true)", shown("5%"));
    let [hits, ..] = fit.lucks[0].surprises;
    assert_eq!((hits.simulated_logs, hits.at_least), (Some(1_000), Some(0.0)));
    assert_has(&fit.notes.concat(), "are simulated");
}

#[test]
fn a_bad_fit_is_owned_up_to_whatever_the_flags() {
    let log = played("independent", 0.5, 100, 2);
    let slips = fit(&log, "independent,prd", |it| (it.chance, it.errors) = (Some("68%".into()), Some("1%".into())));
    assert_has(&slips.verdict()[0], "None of these lucks fits well");
    // One slip explains this streak, which no correctly written log has.
    let slip = "MMMH".repeat(5) + "MMMM" + "MMMH".repeat(5).as_str();
    assert!(!fit(&slip, "entropy", |it| (it.chance, it.errors) = (Some("25%".into()), Some("2%".into()))).fits_badly);

    // The longest wait is ordinary for plain dice, but not that nearly all are alike.
    let waits = ("M".repeat(20) + "H").repeat(20) + "M".repeat(60).as_str();
    assert_has(&fit(&waits, "independent", |_| ()).verdict()[0], "a pattern that it does not explain");

    let ran = Workspace::new().and("log.txt", &log).tohit("fit log.txt --chance 90% --luck independent --out -");
    assert_has(&ran.exits(0).err, "warning: The log is not in keeping with independent rolls");
}

#[test]
fn counted_waits_give_the_likelihood_that_following_every_attack_does() {
    // A slip that never happens makes the state hidden, so that it is followed attack by attack.
    let table =
        "player,chance,outcome\n1,30%,M\n1,20%,M\n1,30%,H\n2,20%,M\n1,20%,M\n2,30%,H\n2,30%,M\n1,30%,M\n1,20%,H";
    for midway in [false, true] {
        let [counted, followed] = ["0", "1e-30"].map(|errors| {
            let lucks = "prd,pity(after=2, cap=4),streakbreaker(misses=2),limit.rhai(after=1, gain=0.3)";
            fit(table, lucks, |options| (options.errors, options.midway) = (Some(errors.into()), midway)).lucks
        });
        for (counted, followed) in counted.iter().zip(followed) {
            assert_close(counted.log_likelihood.unwrap(), followed.log_likelihood.unwrap(), 1e-12);
        }
    }
}
