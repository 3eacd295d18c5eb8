#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tohit_fuzz::try_log(bytes));
