//! Rules that are given as functions.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tohit::{
    Attack, Cache, Engine, Error, MemoryLoader, Metric, Outcome, Overrides, Results, RuleFunction, RunOptions, Scenario,
};

fn hit_if(lands: bool) -> Outcome {
    if lands { Outcome::Hit } else { Outcome::Miss }
}

fn run_with(rule: RuleFunction, matchup: &str, options: &RunOptions<'_>) -> Result<Results, Error> {
    let files = MemoryLoader::default()
        .with("s.toml", format!("fights = 200\nattacks = 10\n[[matchup]]\nrules = 'own'\n{matchup}"))
        .with("foes.csv", "Name,Armour,Fire Resistance\nrat,11,0\nimp,16,5\n");
    let mut overrides = Overrides::default();
    overrides.functions.push(rule);
    Scenario::load_from(&files, "s.toml", &overrides)?.run(options)
}

fn run(
    play: impl Fn(&mut dyn Attack) -> Result<Outcome, Error> + Send + Sync + 'static,
    uses: &[&str],
    matchup: &str,
) -> Result<Results, Error> {
    run_with(RuleFunction::new("own", play).using(uses.iter().copied()), matchup, &RunOptions::default())
}

#[track_caller]
fn assert_exact(results: &Results, case: usize, metric: Metric, expected: f64) {
    let exact = results.cases[case].figure(metric).exact.unwrap();
    assert!((exact - expected).abs() < 1e-12, "{metric} is {exact}, not {expected}");
    assert_eq!(results.disagreements, [""; 0]);
}

#[test]
fn a_function_reads_a_roster_under_any_luck() {
    let d20 = |attack: &mut dyn Attack| {
        let [armour, fire] = ["armour", "fire_resistance"].map(|stat| attack.defender(stat).map(|it| it.as_i64()));
        let needed = armour?.unwrap() + fire?.unwrap() / 5;
        Ok(hit_if(attack.roll("d20")? >= needed))
    };
    let results = run(d20, &["armour"], "luck = ['independent', 'entropy']\nsweep.defender = 'foes.csv'").unwrap();
    for (case, hit_rate) in [0.5, 0.5, 0.2, 0.2].into_iter().enumerate() {
        assert_exact(&results, case, Metric::HitRate, hit_rate);
    }
    assert_exact(&results, 3, Metric::MaxPossibleHitStreak, 1.0);
}

#[test]
fn real_dice_play_the_known_paths_without_the_function() {
    let calls = Arc::new(AtomicU64::new(0));
    let counter = calls.clone();
    let rule = RuleFunction::new("own", move |attack| {
        counter.fetch_add(1, Relaxed);
        Ok(hit_if(attack.pool(2, "d4")?[0] == 4))
    });
    let mut options = RunOptions::default();
    options.engine = Engine::Dice;
    let results = run_with(rule, "", &options).unwrap();
    assert_exact(&results, 0, Metric::HitRate, 7.0 / 16.0);
    assert!(calls.load(Relaxed) < 150, "{calls:?} calls for 2,000 attacks");
}

#[test]
fn memory_lasts_for_the_fight_and_a_loop_may_have_no_end() {
    let every_third = |attack: &mut dyn Attack| {
        let count = (attack.memory().as_i64().unwrap_or(0) + 1) % 3;
        *attack.memory() = count.into();
        Ok(hit_if(count == 0))
    };
    assert_exact(&run(every_third, &[], "").unwrap(), 0, Metric::HitRate, 0.3);
    let until_decided = |attack: &mut dyn Attack| loop {
        if let face @ 2.. = attack.roll("d4")? {
            return Ok(hit_if(face == 4));
        }
    };
    assert_exact(&run(until_decided, &[], "").unwrap(), 0, Metric::HitRate, 1.0 / 3.0);
}

#[test]
fn soak_is_applied_once_by_tohit_or_by_the_function() {
    let plain = |attack: &mut dyn Attack| attack.deal("10").map(|()| Outcome::Hit);
    let halving = |attack: &mut dyn Attack| {
        let soak = attack.defender("soak")?.as_i64().unwrap();
        attack.deal(&(10 - soak / 2).to_string()).map(|()| Outcome::Hit)
    };
    assert_exact(&run(plain, &["deal"], "defender.soak = 4").unwrap(), 0, Metric::MeanDamage, 6.0);
    assert_exact(&run(halving, &["deal", "soak"], "defender.soak = 4").unwrap(), 0, Metric::MeanDamage, 8.0);
    assert!(run(halving, &["deal"], "defender.soak = 4").unwrap_err().to_string().contains("uses `soak`"));
    assert!(run(plain, &[], "").unwrap_err().to_string().contains("uses `deal`"));
}

#[test]
fn a_function_with_a_mind_of_its_own_is_refused() {
    let counting = |play: fn(u64, &mut dyn Attack) -> Result<bool, Error>| {
        let calls = AtomicU64::new(0);
        run(move |attack| play(calls.fetch_add(1, Relaxed), attack).map(hit_if), &[], "").unwrap_err().to_string()
    };
    let refusals = [
        counting(|call, _| Ok(call % 20 == 19)),
        counting(|call, attack| Ok(attack.pool(3, if call < 40 { "d6" } else { "d2" })?[0] > 1)),
        counting(|call, attack| Ok(call > 40 || attack.roll("d100")? > 1)),
    ];
    for refusal in refusals {
        assert!(refusal.contains("`own` gave different answers to the same throws"), "{refusal}");
    }
}

#[test]
fn faults_name_their_cause() {
    let own = run(|_| Err(Error::other(std::fmt::Error)), &[], "").unwrap_err();
    assert!(own.source().unwrap().is::<std::fmt::Error>() && !own.is_bad_input());
    let misspelt = run(|attack| attack.attacker("bonsu").map(|_| Outcome::Hit), &[], "attacker.bonus = 1");
    assert!(misspelt.unwrap_err().to_string().contains("did you mean `bonus`?"));
    let unread = run(|_| Ok(Outcome::Hit), &[], "attacker.bonus = 1").unwrap();
    assert_eq!(unread.cases[0].notes, ["`own` never read attacker.bonus; is it misspelt?"]);
}

#[test]
fn a_battle_tells_of_a_stat_that_any_of_its_units_has_in_vain() {
    let matchup = "battle = true\ndefender = { bonus = 1, damage = 1, health = 3 }\n\
        attacker = [{ bonus = 1, damage = 1, health = 2 }, { bonus = 1, bonsu = 2, damage = 1, health = 2 }]";
    let results = run(|attack| attack.attacker("bonus").map(|_| Outcome::Hit), &[], matchup).unwrap();
    assert_eq!(results.cases[0].notes, ["`own` never read attacker.bonsu; is it misspelt?"]);
}

#[test]
fn a_cache_tells_two_functions_of_one_name_apart() {
    let (cache, mut options) = (Cache::default(), RunOptions::default());
    options.cache = Some(&cache);
    for p in [0.25, 0.5] {
        let rule = RuleFunction::new("own", move |attack| attack.chance(p).map(hit_if));
        assert_exact(&run_with(rule, "", &options).unwrap(), 0, Metric::HitRate, p);
    }
}
