#![no_main]

use tohit_fuzz::{DUEL, try_scenario};

libfuzzer_sys::fuzz_target!(|text: &str| try_scenario(DUEL, &[&format!("attacker.damage={text}")], &[]));
