#![no_main]

use tohit_fuzz::{MATCHUP, try_scenario};

libfuzzer_sys::fuzz_target!(|text: &str| try_scenario(&format!("show = {text:?}\n{MATCHUP}defenders = 2"), &[], &[]));
