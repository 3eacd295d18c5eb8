//! Any input must load or be refused with a message. What loads must also run.

use tohit::{Fit, FitOptions, MemoryLoader, Overrides, RunOptions, Scenario};

/// Tries a scenario with some `KEY=VALUE`s and lucks, on very short fights.
pub fn try_scenario(text: &str, set: &[&str], luck: &[&str]) {
    let mut overrides = Overrides::default();
    (overrides.fights, overrides.attacks) = (Some(2), Some(3));
    overrides.set = set.iter().map(ToString::to_string).collect();
    overrides.luck = luck.iter().map(ToString::to_string).collect();
    // Anything that names `attacks` again may have made the fights long.
    let is_small = |scenario: &Scenario| {
        scenario.case_count() < 20
            && ![text].iter().chain(set).any(|text| text.replace("attacks_to_kill", "").contains("attacks"))
    };
    let ran = Scenario::parse(text, &overrides)
        .and_then(|scenario| is_small(&scenario).then(|| scenario.run(&RunOptions::default())).transpose());
    match ran {
        Ok(results) => assert!(results.is_none_or(|results| results.disagreements.is_empty())),
        Err(error) => assert!(error.is_bad_input() && error.to_string().starts_with("error")),
    }
}

/// Tries the bytes as a log, by themselves and under a table's headers.
pub fn try_log(bytes: &[u8]) {
    let mut options = FitOptions::default();
    (options.chance, options.luck) = (Some("50%".to_owned()), vec!["streakbreaker".to_owned()]);
    for headers in ["", "outcome,chance,fight\n"] {
        let files = MemoryLoader::default().with("log.csv", [headers.as_bytes(), bytes].concat());
        match Fit::load_from(&files, "log.csv", &options).and_then(|fit| fit.report()) {
            Ok(report) => assert!(!report.findings[0].sentences.concat().contains("NaN")),
            Err(error) => assert!(error.is_bad_input() && error.to_string().starts_with("error")),
        }
    }
}

pub const MATCHUP: &str =
    "[[matchup]]\nrules = 'flat'\nattacker = { hit_chance = 0.4, damage = 2 }\ndefender.health = 5\n";
