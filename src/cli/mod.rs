//! The `tohit` command. This module serves the binary and the Python package alone, and is no part of the library's interface.

mod args;
mod catalogue;
mod diff;
mod explain;
mod file_watcher;
mod fit;
mod overview;
mod progress;
mod run;
mod sample;
mod signals;
mod solve;
mod source;
mod terminal;
mod trace;
mod tune;
mod watch;

use std::ffi::OsString;

use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
pub use explain::explanation;

use crate::common::error::{Error, Result};
use crate::output::AROUND_RENAMES;
use crate::scenario::Scenario;

/// Whether every target was met, every search found a value, and no check found a change.
type Passed = bool;

/// Runs the command line, and gives the exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match perform(Arguments::parse_from(arguments).command) {
        Ok(true) => 0,
        Ok(false) => 1,
        Err(error) => {
            terminal::eprint(&error.to_string());
            if error.is_bad_input() { 2 } else { 3 }
        }
    }
}

fn perform(command: Command) -> Result<Passed> {
    signals::install_handlers().map_err(|error| Error::system(format!("cannot handle Ctrl-C: {error}")))?;
    AROUND_RENAMES.get_or_init(|| signals::defer_during);
    match command {
        Command::Run { scenario, changes, mut flags, watch } => {
            flags.out.get_or_insert_with(|| run::default_folder(&scenario));
            let overrides = flags.with(changes);
            if watch {
                source::check_is_file(&scenario, "--watch")?;
                return watch::watch(&scenario, &overrides, flags);
            }
            return run::run(&source::load(&scenario, &overrides)?, &flags);
        }
        Command::Diff(arguments) => return diff::diff(arguments),
        Command::Try { rules, stats, mut changes, flags } => {
            changes.set.splice(..0, stats);
            return run::run(&Scenario::of_rules(&rules, &flags.with(changes))?, &flags);
        }
        Command::Solve { scenario, vary, until, out, threads, changes } => {
            return solve::solve(&scenario, changes.into(), &vary, &until, out.as_deref(), threads);
        }
        Command::Tune(arguments) => return tune::tune(arguments),
        Command::Explain { scenario, case, changes } => {
            if changes.fights.or(changes.seed).is_some() {
                terminal::notice(
                    "--fights and --seed change nothing here, since `explain` throws no dice; `trace` does",
                );
            }
            let scenario = source::load(&scenario, &changes.into())?;
            terminal::notices(scenario.notices());
            terminal::print(&explanation(&scenario, case)?)?;
        }
        Command::Trace { scenario, case, changes } => {
            let (fights, attacks) = (changes.fights, changes.attacks);
            let scenario = source::load(&scenario, &changes.into())?;
            terminal::notices(scenario.notices());
            trace::trace(&scenario, case, fights, attacks).map_err(|error| scenario.with_bad_rows(error))?;
        }
        Command::Sample(arguments) => sample::sample(arguments)?,
        Command::Fit(flags) => fit::fit(flags)?,
        Command::Rules { name } => terminal::print(&catalogue::describe(name.as_deref())?)?,
        Command::New { rules } => terminal::print_file(&crate::catalogue::starter(&rules)?)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tohit", &mut script);
            terminal::print_file(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(true)
}
