//! `run --watch`: running again at each save.

use std::cell::RefCell;
use std::path::Path;
use std::{io, thread};

use super::args::{RunFlags, Style};
use super::diff::show_diff;
use super::file_watcher::FileWatcher;
use super::{Passed, run, terminal};
use crate::common::error::{Error, Result};
use crate::diff::Snapshot;
use crate::input::{FolderLoader, Loader, listed};
use crate::request::Format;
use crate::run::{Cache, RunOptions};
use crate::scenario::{Overrides, Scenario};

/// Runs until it is interrupted.
pub(super) fn watch(path: &Path, overrides: &Overrides, mut flags: RunFlags) -> Result<Passed> {
    run::folder(&flags, if flags.format.is_empty() { &Format::USUAL } else { &flags.format })?;
    if !path.is_file() {
        // No save can mend a wrong name.
        Scenario::load(path, overrides)?;
    }
    let (mut last, cache) = (None, Cache::default());
    loop {
        let cannot_watch = |error| Error::system(format!("cannot watch {}: {error}", path.display()));
        let (mut watcher, saves) = FileWatcher::new().map_err(cannot_watch)?;
        watcher.watch(path).map_err(cannot_watch)?;
        let loader = WatchingLoader { folder: path.parent().unwrap_or(path), watcher: watcher.into() };
        let scenario = Scenario::load_with(path, &loader, overrides);
        let names = listed(&loader.watcher.borrow().titles(), "and");
        let saved = thread::spawn(move || saves.wait());
        match scenario.and_then(|scenario| run_once(&scenario, &flags, last.as_ref(), &cache, &|| saved.is_finished()))
        {
            Ok(snapshot) => (last, flags.open) = (Some(snapshot), false),
            Err(error) if error.is_cancelled() => {}
            Err(error) => terminal::eprint(&error.to_string()),
        }
        if !flags.quiet && !saved.is_finished() {
            terminal::eprint(&format!("\n{}", terminal::wrapped("", &format!("Watching {names}. Ctrl-C stops."))));
        }
        let saved = saved.join().unwrap_or_default();
        if !flags.quiet {
            terminal::eprint(&format!("\nSaved: {}", listed(&saved, "and")));
        }
    }
}

/// Prints what moved since the `last` run that went well; without one, all that `run` prints.
fn run_once(
    scenario: &Scenario,
    flags: &RunFlags,
    last: Option<&Snapshot>,
    cache: &Cache,
    is_stale: &(dyn Fn() -> bool + Sync),
) -> Result<Snapshot> {
    let folder = run::folder(flags, scenario.formats())?;
    terminal::notices(scenario.notices());
    let mut snapshot = Snapshot::new(scenario.title.clone(), &scenario.inputs.scenario, &[]);
    let options = RunOptions { cancel: Some(is_stale), cache: Some(cache), ..RunOptions::default() };
    let (results, written) = run::play(scenario, folder, flags, options, |batch| snapshot.add_batch(batch))?;
    match last {
        Some(last) => {
            show_diff(&last.compare(&snapshot)?, if folder.is_some() { Style::Text } else { Style::Csv }, flags.quiet)?
        }
        None => run::show_summary(&results, flags)?,
    }
    run::conclude(scenario, &results, folder.zip(written), flags);
    Ok(snapshot)
}

/// Watches each file that a scenario asks for, even a missing one. It does so before reading, so no save is missed.
struct WatchingLoader<'a> {
    folder: &'a Path,
    watcher: RefCell<FileWatcher>,
}

impl Loader for WatchingLoader<'_> {
    fn read(&self, name: &str, most: u64) -> io::Result<Vec<u8>> {
        self.watcher.borrow_mut().watch(&self.folder.join(name)).map_err(io::Error::other)?;
        FolderLoader::new(self.folder).read(name, most)
    }

    fn title(&self, name: &str) -> String {
        FolderLoader::new(self.folder).title(name)
    }
}
