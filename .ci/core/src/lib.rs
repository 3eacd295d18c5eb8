//! Runs a scenario for `same.mjs`, which trades bytes with it through one buffer.

use std::sync::Mutex;

use tohit::{MemoryLoader, Overrides, RunOptions, Scenario, TableKind};

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Sets the buffer's length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Takes names and texts with a zero byte between each two, the scenario's first. Leaves the tables and the report,
/// and gives their length.
#[unsafe(no_mangle)]
pub extern "C" fn run(fights: u32) -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    let parts: Vec<&str> = str::from_utf8(&buffer).unwrap().split('\0').collect();
    let files = parts.chunks(2).fold(MemoryLoader::default(), |files, file| files.with(file[0], file[1]));
    let mut overrides = Overrides::default();
    overrides.fights = Some(fights.into());
    let output = Scenario::load_from(&files, parts[0], &overrides).and_then(|scenario| {
        let results = scenario.run(&RunOptions::default())?;
        let tables = TableKind::ALL.iter().flat_map(|table| results.csv(*table));
        Ok(tables.chain(results.report()?.html.into_bytes()).collect())
    });
    *buffer = output.unwrap_or_else(|error| error.to_string().into_bytes());
    buffer.len()
}
